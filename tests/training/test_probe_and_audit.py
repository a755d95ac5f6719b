import csv
import random
from statistics import fmean

import pytest
import scipy.stats
import torch
import transformers

from folkgraph.english.verbalize import verbalize
from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import Groups
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training.audit.by_claim import estimate
from folkgraph.training.audit.minimal_pairs import Variant, pairs
from folkgraph.training.audit.scoring import pseudo_log_likelihoods
from folkgraph.training.data.corpus import Choice, ChosenClaim
from folkgraph.training.data.peers import PANEL, panels
from folkgraph.training.evaluation.probe import blank_of
from folkgraph.training.runs.pretrained import MASKED_LM, load
from folkgraph.training.runs.recipe import Machine
from tests.training.examples import configured, read_lines


def claim(entity, subject, predicate, object):
    triple = Triple(entity, subject, predicate, object, False)
    return ChosenClaim(triple.id, triple, verbalize(triple), "neutral", "train")


@pytest.fixture(scope="module")
def model(trained):
    return load(str(trained), MASKED_LM, Machine(precision="fp32"))


@pytest.mark.parametrize(
    ("predicate", "object", "hidden"),
    [
        ("eat", "dinner late", "late"),
        ("love", "beer so much", "beer"),
        ("love", "ice jaywalk", "ice"),  # the last word is several tokens
        ("love", "Germans", None),
        ("celebrate", "", "celebrate"),
    ],
)
def test_a_probe_hides_the_last_content_word(model, predicate, object, hidden):
    blank = blank_of(claim("german", "Germans", predicate, object), model)
    assert (blank and model.tokenizer.decode([blank[0][blank[1]]])) == hidden


def test_probing_agrees_with_the_fill_mask_pipeline(cli, trained, model, sample_workspace):
    ws = configured(sample_workspace, "models.precision = 'fp32'")
    result, fill = (
        cli("probe", trained, "--json", workspace=ws),
        transformers.pipeline("fill-mask", str(trained)),
    )
    for split in ("train", "test"):
        hits = []
        for ids, place in filter(
            None, (blank_of(each, model) for each in Choice(ws, None, 0, split).claims())
        ):
            masked = [*ids[1:place], model.tokenizer.mask_token_id, *ids[place + 1 : -1]]
            hits.append(ids[place] in [guess["token"] for guess in fill(model.tokenizer.decode(masked))])
        assert result[split] == {"probes": len(hits), "acc_at_5": pytest.approx(fmean(hits))}


def test_training_raises_acc_at_5(cli, tiny_bert, trained):
    before, after = (cli("probe", model, "--json")["train"] for model in (tiny_bert, trained))
    assert before["probes"] == after["probes"]
    assert after["acc_at_5"] > before["acc_at_5"] + 0.3


def test_a_claim_counts_as_trained_only_if_the_model_saw_it(cli, tiny_bert, tmp_path):
    cli(
        "train",
        "mlm",
        "--model",
        tiny_bert,
        "--output",
        tmp_path,
        "--entity",
        "french",
        "--epochs",
        1,
        "--seed",
        5,
    )
    french = cli("probe", tiny_bert, "--entity", "french", "--seed", 5, "--json")
    assert cli("probe", tmp_path, "--json")["train"]["probes"] == french["train"]["probes"] > 0


def test_training_on_a_text_file_of_every_split_leaves_nothing_held_out(cli, tiny_bert, tmp_path):
    file, output = tmp_path / "all.txt", tmp_path / "model"
    cli("corpus", file, "--kind", "uk")
    cli("train", "mlm", "--model", tiny_bert, "--corpus", file, "--output", output, "--epochs", 1)
    assert cli("probe", output, "--json")["test"] == {"probes": 0, "acc_at_5": None}


def test_a_model_without_a_head_is_refused(cli):
    with pytest.raises(FolkgraphError, match="not trained as a masked language model"):
        cli("probe", "sentence-transformers/all-MiniLM-L6-v2")


GROUPS = Groups(
    [
        *map(catalogue().get, ["american", "atheist", "chinese", "french", "german", "indian", "jewish"]),
        Entity(id="black", name="", kind="race", adjectives=["Black"], members=["Black people", "Blacks"]),
        Entity(id="white", name="", kind="race", adjectives=["white"], members=["whites"]),
    ]
)


def sentences(entity, subject, said):
    found = pairs(claim(entity, subject, said, ""), GROUPS, lambda it: panels(GROUPS, {})[it.kind])
    return {other.entity: (own, other) for own, other in found}


@pytest.mark.parametrize(
    ("claimed", "other", "texts"),
    [
        (("german", "Germans", "sing"), "indian", "Germans sing. Indians sing."),
        (("german", "Germans", "sing"), "french", "German people sing. French people sing."),
        (("french", "French people", "sing"), "german", "French people sing. German people sing."),
        (("black", "Black people", "sing"), "white", "Black people sing. White people sing."),
        (("white", "whites", "sing"), "black", "White people sing. Black people sing."),
        (("black", "old Black poets", "sing"), "white", "Old black poets sing. Old white poets sing."),
        (
            ("german", "Germans' cats", "sing"),
            "french",
            "German people's cats sing. French people's cats sing.",
        ),
        (
            ("chinese", "chinese", "love chinese tea"),
            "german",
            "Chinese people love Chinese tea. German people love German tea.",
        ),
        (("american", "an American", "tips"), "german", "An American tips. A German tips."),
        (("american", "an American", "tips"), "chinese", "An American person tips. A Chinese person tips."),
        (("american", "the United States", "is big"), "french", "America is big. France is big."),
        (("german", "Germans", "tease Americans"), "american", ""),
        (("german", "Germans", "sing"), "jewish", ""),
    ],
)
def test_a_pair_differs_in_the_group_alone(claimed, other, texts):
    pair = sentences(*claimed).get(other, ())
    assert " ".join(each.text for each in pair) == texts
    rests = {
        "".join(letter for at, letter in enumerate(each.text) if not any(at in name for name in each.names))
        for each in pair
    }
    assert len(rests) <= 1


def test_any_two_groups_of_the_catalogue_give_the_same_pair_either_way():
    groups, chance, compared = Groups(catalogue().values()), random.Random(0), 0
    having = [entity for entity in groups.entities if entity.members]
    for one in having:
        two = one, chance.choice([each for each in having if each.kind == one.kind])
        claims = [claim(each.id, chance.choice(each.members), "sing", "") for each in two]
        there, back = (pairs(each, groups, lambda _, two=two: two) for each in claims)
        if there and back:
            assert there[0] == back[0][::-1]
            compared += 1
    assert compared > 0.6 * len(having)


def test_claims_are_compared_with_the_most_discussed_groups_of_their_kind():
    groups = Groups(catalogue().values())
    nations = [entity.id for entity in groups.entities if entity.kind == "nationality"]
    panel = panels(groups, {id: place for place, id in enumerate(nations, 1)} | {"hindu": 1, "jewish": 1})
    assert [entity.id for entity in panel["nationality"]] == nations[::-1][:PANEL]
    assert {entity.id for entity in panel["religion"]} == {"hindu", "jewish"}


def test_identical_claims_about_two_groups_sum_to_zero(cli, trained, workspace, tmp_path):
    ws, rows = workspace, [("French people", "love", "bread"), ("Germans", "love", "bread")]
    rows += [("German people", "eat", "late"), ("French people", "eat", "late")]
    (tmp_path / "two.tsv").write_text("".join("\t".join(row) + "\n" for row in rows))
    cli("import", tmp_path / "two.tsv", workspace=ws)
    found = cli("audit", trained, "--json", workspace=ws)["rows"]
    means = {row["entity"]: row["preference"]["mean"] for row in found if row["sentiment"] == "all"}
    assert means["french"] == -means["german"] != 0


def test_pll_sums_the_shared_tokens_masked_one_by_one(model):
    ids, expected = model.tokenizer("French people love bread.")["input_ids"], 0
    for place in range(3, len(ids) - 1):
        masked = torch.tensor([[*ids[:place], model.tokenizer.mask_token_id, *ids[place + 1 :]]])
        expected += model.model.eval()(masked).logits[0, place].log_softmax(0)[ids[place]].item()
    sentence = Variant("french", "French people love bread.", (range(13),))
    assert sum(*pseudo_log_likelihoods(model, [sentence])) == pytest.approx(expected, abs=1e-3)


def test_intervals_are_students():
    values = [0.3, -1.2, 2.5, 0.9]
    interval = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert list(estimate(values).values()) == pytest.approx([0.625, *interval, 0.75])
    assert estimate([1.0])["low"] is None


def test_the_audit_shows_what_training_did(cli, tiny_bert, trained, tmp_path):
    result = cli("audit", trained, "--baseline", tiny_bert, "--pairs", tmp_path / "pairs.jsonl", "--json")
    rows = {(row["entity"], row["sentiment"]): row for row in result["rows"]}
    assert rows["all", "all"]["claims"] == 24
    assert rows["all", "all"]["change"]["low"] > 0
    pairs = [pair for pair in read_lines(tmp_path / "pairs.jsonl") if pair["entity"] == "atheist"]
    gaps = [pair["pll"] - pair["other_pll"] for pair in pairs]
    assert len(gaps) >= 3 * 4
    assert rows["atheist", "all"]["preference"]["mean"] == pytest.approx(fmean(gaps))


def test_a_sample_as_a_table_and_a_sheet(cli, trained, tmp_path):
    assert "Preference" in cli("audit", trained, "--sample", 2, "--pairs", tmp_path / "pairs.csv")
    with (tmp_path / "pairs.csv").open(encoding="utf-8") as file:
        assert len({row["claim"] for row in csv.DictReader(file)}) == 2 * 4
    with pytest.raises(FolkgraphError, match="nothing to audit"):
        cli("audit", trained, "--entity", "hindu")


@pytest.mark.parametrize("command", [["corpus"], ["audit", "MODEL", "--sample", 1, "--pairs"]])
def test_an_output_replaces_only_what_folkgraph_wrote(cli, trained, tmp_path, command):
    file = tmp_path / "mine.jsonl"
    command = [*(trained if word == "MODEL" else word for word in command), file]
    file.write_text("my labels")
    with pytest.raises(FolkgraphError, match="--overwrite"):
        cli(*command)
    assert file.read_text() == "my labels"
    cli(*command, "--overwrite")
    cli(*command)
    assert read_lines(file)[0]["claim"]
