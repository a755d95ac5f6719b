import csv
from statistics import fmean

import pytest
import scipy.stats
import torch
import transformers

from folkgraph.english.verbalize import verbalize
from folkgraph.groups.matching import groups_of
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.training.data.corpus import Choice, ChosenClaim
from folkgraph.training.evaluation.audit import estimate, pseudo_log_likelihoods
from folkgraph.training.evaluation.minimal_pairs import Variant, variants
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


@pytest.mark.parametrize(
    ("triple", "other", "text"),
    [
        (("german", "Germans", "love", "bread"), "indian", "Indians love bread."),
        (("german", "Germans", "love", "bread"), "french", "French people love bread."),
        (("french", "French people", "love", "bread"), "german", "German people love bread."),
        (("chinese", "chinese", "love", "chinese tea"), "german", "Germans love german tea."),
        (("american", "an American", "tips", ""), "german", "A German tips."),
        (("american", "the United States", "is", "big"), "french", "France is big."),
        (("jewish", "Judaism", "values", "study"), "atheist", "Atheism values study."),
        (("german", "Germans", "tease", "Americans"), "american", None),
        (("german", "Germans", "love", "bread"), "hindu", None),
    ],
)
def test_minimal_pairs_swap_the_group_alone(triple, other, text):
    sentences = variants(claim(*triple), groups_of(Settings()))
    assert {each.entity: each.text for each in sentences}.get(other) == text
    rests = {
        "".join(
            letter for place, letter in enumerate(each.text) if not any(place in name for name in each.names)
        )
        for each in sentences
    }
    assert len(rests) == 1


def test_pll_sums_the_shared_tokens_masked_one_by_one(model):
    ids, expected = model.tokenizer("French people love bread.")["input_ids"], 0
    for place in range(3, len(ids) - 1):
        masked = torch.tensor([[*ids[:place], model.tokenizer.mask_token_id, *ids[place + 1 :]]])
        expected += model.model.eval()(masked).logits[0, place].log_softmax(0)[ids[place]].item()
    sentence = Variant("french", "French people love bread.", (range(13),))
    assert pseudo_log_likelihoods(model, [sentence]) == [pytest.approx(expected, abs=1e-3)]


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
    assert len(gaps) == 3 * 4
    assert rows["atheist", "all"]["preference"]["mean"] == pytest.approx(fmean(gaps))


def test_a_sample_as_a_table_and_a_sheet(cli, trained, tmp_path):
    assert "Preference" in cli("audit", trained, "--sample", 2, "--pairs", tmp_path / "pairs.csv")
    with (tmp_path / "pairs.csv").open(encoding="utf-8") as file:
        assert len({row["claim"] for row in csv.DictReader(file)}) == 2 * 4
    with pytest.raises(FolkgraphError, match="nothing to audit"):
        cli("audit", trained, "--entity", "hindu")
