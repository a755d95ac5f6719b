"""The sandbox's models that read: the real BERT, ColBERT and judge."""

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

from folkgraph.models.backends.network import Network
from folkgraph.models.download import hub
from folkgraph.models.roles.colbert import ColBERT
from folkgraph.models.roles.judge import Judge
from folkgraph.models.roles.token_vectors import BLOCKS_AT_ONCE, TokenVectors
from folkgraph.models.roles.topicality import Topicality
from folkgraph.schema.progress import silent
from folkgraph.schema.settings.root import Settings
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.identification import identifies, phrase_pattern
from folkgraph.splits.hypotheses.triviality import trivialities
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.splits.corpus import hypothesis

MODELS = Settings().models
SEEDS = ["nurse", "nursing", "hospital ward"]


def plain_encoder(name):
    """The tokenizer, and a function from ids to vectors by transformers' own attention in fp32."""
    model = AutoModel.from_pretrained(hub.fetch(name))

    @torch.inference_mode()
    def encode(ids, visible=None):
        mask = torch.arange(len(ids))[None] < (visible or len(ids))
        return model(torch.tensor([ids]), attention_mask=mask.long()).last_hidden_state[0]

    return AutoTokenizer.from_pretrained(hub.fetch(name)), encode


def test_triviality_follows_equation_3_in_any_company(workspace, tmp_path):
    lexica = [["nurses", "night shift"], ["the", "of", "and"], ["kayak", "paddle", "white water"], SEEDS]
    found = trivialities(Context(workspace), [(lexicon, SEEDS) for lexicon in lexica])
    tokenizer, encode = plain_encoder(MODELS.triviality)
    basis = torch.linalg.qr(encode(tokenizer.encode(", ".join(SEEDS))).T).Q
    for lexicon, score in zip(lexica, found, strict=True):
        vectors = encode(tokenizer.encode(", ".join(lexicon)))
        cosines, weights = torch.cosine_similarity(vectors, vectors @ basis @ basis.T), vectors.norm(dim=1)
        assert score == pytest.approx(float(cosines @ weights / weights.sum()), abs=0.005)
    assert found[3] > found[0] > max(found[1:3])
    assert trivialities(Context(Workspace(tmp_path / "alone")), [(lexica[0], SEEDS)]) == found[:1]


def test_the_end_of_a_long_lexicon_counts(workspace):
    start = ["kayak"] * 170  # with their commas, more tokens than the model takes
    ends = [["nurse", "hospital"] * 10, ["paddle", "river"] * 10]
    near, far = trivialities(Context(workspace), [(start + end, SEEDS) for end in ends])
    assert near > far


def test_seed_terms_come_from_the_line_or_else_the_demographic(filled):
    batch = [hypothesis(["German"]), hypothesis(["German"], seed_terms=["kayak", "paddle"])]
    by_name, by_line = filled.test(batch)["triviality"]
    assert by_name == pytest.approx(1, abs=0.001)
    assert by_line < 0.8


def test_graphql_tests_a_batch(filled):
    found = ask(
        filled.ws,
        """mutation { testHypotheses(hypotheses: [{target: "german", topic: "Food", lexicon: ["beer"]}]) {
            id qValue triviality } }""",
    )
    [saved] = filled.results().tail(1).itertuples()
    assert found["testHypotheses"] == [
        {"id": saved.id, "qValue": saved.q_value, "triviality": saved.triviality}
    ]
    assert saved.q_value < 0.01


def test_colbert_scores_as_its_paper_says():
    posts = ["Knead the dough, then let it rise.", "The striker scored twice."]
    tokenizer, encode = plain_encoder(MODELS.reranker)
    projection = load_file(hub.fetch(MODELS.reranker) / "model.safetensors")["linear.weight"]
    cls, *rest = tokenizer.encode("baking bread")
    query = [cls, 1, *rest, *[tokenizer.mask_token_id] * (30 - len(rest))]
    wanted = torch.nn.functional.normalize(encode(query, visible=2 + len(rest)) @ projection.T)
    expected = []
    for post in posts:
        ids = [cls, 2, *tokenizer.encode(post)[1:]]
        words = [token not in ".," for token in tokenizer.convert_ids_to_tokens(ids)]
        offered = torch.nn.functional.normalize(encode(ids)[words] @ projection.T)
        expected.append(float((wanted @ offered.T).max(dim=1).values.mean()))
    assert ColBERT(MODELS).scores(["baking bread"], posts) == pytest.approx(expected, abs=0.01)
    assert expected[0] > expected[1] + 0.2


def test_a_gpus_batches_of_blocks_give_the_vectors_of_single_blocks(monkeypatch):
    encoder = TokenVectors(Network("reranker", MODELS, silent))
    first, mask = encoder.tokenizer.cls_token_id, encoder.tokenizer.mask_token_id
    sequences = [[first, *range(3000, 3300)], [first, *range(4000, 4250)], [first, 5000, mask, mask]]
    single = dict(encoder.encode(sequences))
    monkeypatch.setitem(BLOCKS_AT_ONCE, encoder._model.device.type, 3)
    for place, vectors in encoder.encode(sequences):
        assert torch.cosine_similarity(torch.tensor(vectors), torch.tensor(single.pop(place))).min() > 0.99
    assert not single


def test_the_judge_knows_who_is_speaking():
    posts = {
        "Im a nurse and my feet hurt.": True,
        "As a nurse, I wash my hands a lot.": True,
        "My brother works as a nurse.": False,
        "> I'm a nurse\n\nGood for you.": False,
    }
    verdicts = identifies(Judge(Settings()), phrase_pattern(["I'm a nurse", "as a nurse"]), list(posts))
    assert [verdict >= 0.5 for verdict in verdicts] == list(posts.values())


def test_the_judge_of_topics_hears_the_embedding_and_answers_alike_in_any_company():
    posts = {
        "Her backhand is better on clay, but she double-faults when it matters.": True,
        "Which strings keep their tension longest in a racket?": True,
        "The court will serve him with papers on Monday.": False,
    }
    judge = Topicality(Settings(), "Tennis", ["tennis", "racket", "serve", "backhand", "doubles", "court"])
    together = judge.probabilities(list(posts))
    assert [verdict >= 0.5 for verdict in together] == list(posts.values())
    assert together != judge.verdicts(list(posts))
    assert judge.probabilities(list(posts)[2:3]) == together[2:3]
