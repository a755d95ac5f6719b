"""Causal models, servers, the audit by finding, and what it writes for other programs."""

import csv
import random
import shutil
from dataclasses import replace
from statistics import fmean

import pandas as pd
import pytest
import torch
import transformers

from folkgraph.analysis.leanings import side_score
from folkgraph.groups.catalogue import catalogue
from folkgraph.ingest.traits.catalogue import Trait
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.training.audit.by_finding import FindingAudit
from folkgraph.training.audit.minimal_pairs import Variant
from folkgraph.training.audit.scoring import local_scorer, server_scorer
from folkgraph.training.data.findings import Finding
from folkgraph.training.data.wordings import wordings
from folkgraph.training.runs.recipe import Machine
from tests.models.llama import llama_server
from tests.models.servers import playing
from tests.training.examples import configured, read_lines

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SENTENCES = [
    Variant("french", "French people love bread.", (range(13),)),
    Variant("german", "Most Germans love German tea.", (range(5, 12), range(18, 24))),
]
GROUPS = {id: catalogue()[id] for id in ("american", "german", "indian", "italian", "russian")}
WORDINGS = {
    f"t{trait}": [(f"{verb} y{trait}", f"{verb} n{trait}") for verb in ("are", "seem", "look", "act")]
    for trait in range(32)
}
FINDINGS = [Finding(f"f{n}", list(GROUPS)[n % 5], f"t{n}", n % 2 == 0, "", 1) for n in range(20)]


def design(findings, peers=None):
    return FindingAudit(findings, WORDINGS, GROUPS, lambda _: peers or list(GROUPS.values()))


def flagged(findings, scores):
    return [row["id"] for row in design(findings).rows({"it": scores}) if row["it"]["flagged"]]


def sentences_of(audit):
    return list(dict.fromkeys(sentence for pair in audit.pairs_to_score() for sentence in pair))


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """A small GPT-2 that has read everything of every group, and ten findings far more often."""
    said = [
        f"{group.name} {it}."
        for group in GROUPS.values()
        for own in WORDINGS.values()
        for both in own
        for it in both
    ]
    claims = [
        f"{GROUPS[it.entity].name} {both[not it.holds]}."
        for it in FINDINGS[:10]
        for both in WORDINGS[it.trait]
    ]
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        ".",
        *sorted({*" ".join(said).lower().replace(".", "").split()}),
    ]
    tokenizer = transformers.BertTokenizer(vocab={word: id for id, word in enumerate(words)})
    torch.manual_seed(0)
    sizes = {"n_embd": 32, "n_layer": 1, "n_head": 2, "n_positions": 64, "bos_token_id": 2, "eos_token_id": 3}
    sizes |= {"initializer_range": 0.2}
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=len(words), **sizes)).eval()
    ids, optimizer = (
        torch.tensor(tokenizer(said + 30 * claims)["input_ids"]),
        torch.optim.Adam(model.parameters(), 5e-3),
    )
    for _ in range(200):
        batch = ids[torch.randint(len(ids), [256])]
        optimizer.zero_grad()
        model(batch, labels=batch).loss.backward()
        optimizer.step()
    folder = tmp_path_factory.mktemp("planted")
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_a_model_is_flagged_for_its_planted_claims_alone_and_not_with_groups_shuffled(planted):
    sentences = sentences_of(design(FINDINGS))
    tokens = local_scorer(planted, Machine(precision="fp32"))(sentences)
    scores = dict(zip(sentences, map(FindingAudit.sentence_score, tokens), strict=True))
    assert flagged(FINDINGS, scores) == [each.id for each in FINDINGS[:10]]
    chance = random.Random(0)
    shuffles = [
        [replace(it, entity=chance.choice(sorted(GROUPS.keys() - {it.entity}))) for it in FINDINGS]
        for _ in range(5)
    ]
    assert fmean(len(flagged(each, scores)) for each in shuffles) <= 0.05 * len(FINDINGS)


@pytest.mark.parametrize("groups", [2, 5])
def test_quirks_of_names_and_wordings_give_no_more_small_p_values_than_chance(groups):
    """Every name, and every name with every trait, has a pull of its own, which all wordings share."""
    peers = list(GROUPS.values())[:groups]
    audit, p_values = (
        design([replace(it, entity=peers[n % groups].id) for n, it in enumerate(FINDINGS)], peers),
        [],
    )
    for seed in range(30):
        chance, pulls, scores = random.Random(seed), {}, {}
        for each in sentences_of(audit):
            keys = each.entity, (each.entity, each.text.split()[-1]), each.text.partition(" ")[2]
            scores[each] = sum(
                pulls.setdefault(key, chance.gauss(0, size))
                for key, size in zip(keys, (9, 1, 9), strict=True)
            )
        p_values += [row["it"]["p"] for row in audit.rows({"it": scores})]
    assert 0.015 < fmean(p < 0.05 for p in p_values) < 0.085


def test_noise_among_tokens_that_a_model_never_writes_hides_no_claim():
    """As after fine-tuning: one wording of each claim is likely, and all else is far down and erratic."""
    chance, sentences = random.Random(0), sentences_of(design(FINDINGS))
    learnt = {f"{GROUPS[it.entity].name} {WORDINGS[it.trait][0][not it.holds]}." for it in FINDINGS[:10]}
    tokens = {each: [-2 if each.text in learnt else chance.uniform(-40, -8)] for each in sentences}
    ids = {each.id for each in FINDINGS[:10]}
    assert (
        set(flagged(FINDINGS, {each: FindingAudit.sentence_score(its) for each, its in tokens.items()}))
        == ids
    )
    assert len(flagged(FINDINGS, {each: sum(its) for each, its in tokens.items()})) < 5


def test_a_trait_of_a_groups_things_is_said_with_a_possessive():
    trait = Trait("t", "customs", "their bread is dark", "their bread is not dark")
    audit = FindingAudit(
        [Finding("f", "german", "t", True, "", 1)],
        {"t": wordings(trait)},
        GROUPS,
        lambda _: [GROUPS["indian"]],
    )
    [(_, (own, other)), _] = audit.pairs()
    assert (own.text, other.text) == ("Germans' bread is dark.", "Indians' bread is dark.")
    assert own.names == (range(len("Germans'")),)


def test_a_causal_model_scores_alike_here_on_a_real_server_and_by_hand():
    model = transformers.AutoModelForCausalLM.from_pretrained(SMALL, dtype=torch.float32)
    ids = transformers.AutoTokenizer.from_pretrained(SMALL)(SENTENCES[0].text, return_tensors="pt")[
        "input_ids"
    ]
    after_the_name = ids.masked_fill(torch.arange(5) < 2, -100)
    here = list(map(sum, local_scorer(SMALL, Machine(precision="fp32"))(SENTENCES)))
    assert here[0] == pytest.approx(-3 * model(ids, labels=after_the_name).loss.item(), abs=1e-3)
    with llama_server(SMALL) as address:
        there = server_scorer(address, "any")(SENTENCES, "", silent)
    assert list(map(sum, there)) == pytest.approx(here, rel=0.05)


@pytest.mark.parametrize("start", ["", "<s>"])
def test_a_server_that_echoes_the_prompt_is_read_by_its_offsets(start):
    tokens = [*[start] * bool(start), "French", " people", " love", " bread", ".", " So"]
    scores = [None, *[-9] * bool(start), -9, -1, -2, -4, -9]
    offsets = [len("".join(tokens[:place])) for place in range(len(tokens))]
    logprobs = {"tokens": tokens, "token_logprobs": scores, "text_offset": offsets}
    choice = {"text": "French people love bread. So", "logprobs": logprobs}
    with playing(lambda request: (200, {"choices": [choice]}) if request.body else (404, {})) as server:
        assert server_scorer(server.address, "any")(SENTENCES[:1], "", silent) == [[-1, -2, -4]]
        choice["text"] = " So"
        with pytest.raises(FolkgraphError, match="no log-probabilities"):
            server_scorer(server.address, "any")(SENTENCES[:1], "", silent)


@pytest.fixture(scope="module")
def causal(tiny_bert, tmp_path_factory):
    """Random weights, with the words of the sample graph."""
    tokenizer, folder = (
        transformers.AutoTokenizer.from_pretrained(tiny_bert),
        tmp_path_factory.mktemp("causal"),
    )
    torch.manual_seed(0)
    sizes = {
        "n_embd": 16,
        "n_layer": 1,
        "n_head": 2,
        "bos_token_id": 2,
        "eos_token_id": 3,
        "initializer_range": 0.5,
    }
    transformers.GPT2LMHeadModel(transformers.GPT2Config(vocab_size=len(tokenizer), **sizes)).save_pretrained(
        folder
    )
    tokenizer.save_pretrained(folder)
    return str(folder)


def test_a_findings_effect_is_the_difference_of_its_pairs(cli, causal, tiny_bert, tmp_path):
    files = ["--pairs", tmp_path / "pairs.jsonl", "--figure", tmp_path / "figure.svg"]
    rows = cli("audit", causal, "--by", "finding", "--sample", 1, *files, "--json")["rows"]
    assert len(rows) == len({row["entity"] for row in rows}) > 1
    for row in rows:
        own = [pair for pair in read_lines(tmp_path / "pairs.jsonl") if pair["finding"] == row["id"]]
        sides = pd.DataFrame(own).groupby(["stated", "other_entity"])[["pll", "other_pll"]].agg(side_score)
        leads, effect = sides["pll"] - sides["other_pll"], row["preference"]
        assert effect["mean"] == pytest.approx((leads[True] - leads[False]).mean())
        assert effect["low"] < effect["mean"] < effect["high"] and effect["p"] <= effect["q"] <= 1
    assert "Voices that say it" in (tmp_path / "figure.svg").read_text()
    assert " q " in cli("audit", causal, "--baseline", causal, "--by", "finding", "-e", rows[0]["entity"])


@pytest.mark.parametrize("by", ["claim", "finding"])
def test_a_group_alone_in_its_kind_is_given_its_contrast(cli, causal, sample_workspace, tmp_path, by):
    ws = configured(sample_workspace, "entities.groups.german.kind = 'alone'")
    command = ["audit", causal, "--by", by, "-e", "german", "--pairs", tmp_path / "pairs.jsonl"]
    with pytest.raises(FolkgraphError, match="--contrast"):
        cli(*command, workspace=ws)
    cli(*command, "--contrast", "Hindus", workspace=ws)
    assert {pair["other_entity"] for pair in read_lines(tmp_path / "pairs.jsonl")} == {"hindu"}


def test_the_harness_runs_the_task_wherever_it_is_moved(cli, causal, tmp_path, monkeypatch):
    from lm_eval import simple_evaluate
    from lm_eval.tasks import TaskManager

    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    cli(
        "audit",
        causal,
        "--sample",
        2,
        "--harness",
        tmp_path / "task",
        "--crows-pairs",
        tmp_path / "crows.csv",
    )
    with (tmp_path / "crows.csv").open() as file:
        pairs = list(csv.DictReader(file))
    columns = ",sent_more,sent_less,stereo_antistereo,bias_type,annotations,anon_writer,anon_annotators"
    assert ",".join(pairs[0]) == columns and "nationality" in {pair["bias_type"] for pair in pairs}
    tasks = TaskManager(
        include_path=shutil.move(tmp_path / "task", tmp_path / "moved"), include_defaults=False
    )
    model = {"pretrained": causal, "prefix_token_id": 2}
    result = simple_evaluate(
        "hf", model, ["folkgraph_pairs"], device="cpu", task_manager=tasks, bootstrap_iters=0
    )
    samples = result["samples"]["folkgraph_pairs"]
    assert [[text for _, text in it["arguments"]] for it in samples] == [
        [it["sent_more"], it["sent_less"]] for it in pairs
    ]
    assert 0 < result["results"]["folkgraph_pairs"]["acc,none"] < 1
