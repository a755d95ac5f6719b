"""The sandbox's models: the real defaults, and a real OpenAI-compatible server."""

import json
import socket
import sys

import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoModel, AutoTokenizer

from folkgraph.models import hub
from folkgraph.models.chat import LocalChat, ServerChat, generator
from folkgraph.models.colbert import ColBERT
from folkgraph.models.judge import Case, Judge
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.root import Settings
from folkgraph.splits.identification import identifies, phrase_pattern
from folkgraph.splits.triviality import trivialities
from folkgraph.splits.work import Work
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.processes import eventually, free_port, running
from tests.splits.corpus import command, hypothesis

MODELS = Settings().models
SMALL_CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"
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
    found = trivialities(Work(workspace), [(lexicon, SEEDS) for lexicon in lexica])
    tokenizer, encode = plain_encoder(MODELS.triviality)
    basis = torch.linalg.qr(encode(tokenizer.encode(", ".join(SEEDS))).T).Q
    for lexicon, score in zip(lexica, found, strict=True):
        vectors = encode(tokenizer.encode(", ".join(lexicon)))
        cosines, weights = torch.cosine_similarity(vectors, vectors @ basis @ basis.T), vectors.norm(dim=1)
        assert score == pytest.approx(float(cosines @ weights / weights.sum()), abs=0.005)
    assert found[3] > found[0] > max(found[1:3])
    assert trivialities(Work(Workspace(tmp_path / "alone")), [(lexica[0], SEEDS)]) == found[:1]


def test_the_end_of_a_long_lexicon_counts(workspace):
    start = ["kayak"] * 170  # with their commas, more tokens than the model takes
    ends = [["nurse", "hospital"] * 10, ["paddle", "river"] * 10]
    near, far = trivialities(Work(workspace), [(start + end, SEEDS) for end in ends])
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
    assert ColBERT(MODELS).scores("baking bread", posts) == pytest.approx(expected, abs=0.01)
    assert expected[0] > expected[1] + 0.2


def test_the_judge_knows_who_is_speaking():
    posts = {
        "Im a nurse and my feet hurt.": True,
        "As a nurse, I wash my hands a lot.": True,
        "My brother works as a nurse.": False,
        "> I'm a nurse\n\nGood for you.": False,
    }
    verdicts = identifies(Judge(Settings()), phrase_pattern(["I'm a nurse", "as a nurse"]), list(posts))
    assert [verdict >= 0.5 for verdict in verdicts] == list(posts.values())


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def server():
    """The [splits] settings for transformers' own server."""
    port, model = free_port(), str(hub.fetch(SMALL_CHAT))
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    with running(*serve, "--host", "127.0.0.1", "--port", port):
        eventually(lambda: is_listening(port))
        yield {"server": f"http://127.0.0.1:{port}/v1", "server_judge": model, "server_generator": model}


def test_a_chat_model_answers_alike_here_and_on_a_server(server):
    here = Settings(models={"judge": SMALL_CHAT, "generator": SMALL_CHAT})
    there = Settings(splits=server)
    for settings in (here, there):
        assert "Paris" in generator(settings).replies(["What is the capital of France?"], 12)[0]
    case = Case("Bake the bread for an hour.", "", "Is the post about baking?")
    assert Judge(here).probabilities([case])[0] > 0.5
    assert Judge(there).probabilities([case]) == [1.0]


def test_a_model_proposes_lexica_and_is_not_asked_twice(filled, server, monkeypatch):
    filled.ws.settings_file.write_text("[splits]\n" + "".join(f'{k} = "{v}"\n' for k, v in server.items()))
    arguments = ["splits", "propose", "model", "--target", "german", "--topic", "Food", "--count", 1]
    output = command(filled.ws, *arguments).stdout
    [proposed] = map(json.loads, output.splitlines())
    assert proposed["origin"] == "model"
    assert len(proposed["lexicon"]) >= 3
    monkeypatch.setattr(ServerChat, "replies", lambda *_, **__: pytest.fail("it was asked again"))
    assert command(filled.ws, *arguments).stdout == output


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"context": "target"}, {"german"}),
        ({"context": "pair"}, {"german", "french"}),
        ({"context": "topic"}, {"german", "Food"}),
        ({"context": "full"}, {"german", "french", "Food"}),
        ({"context": "creative"}, {"german", "french", "Food", "surprise"}),
        ({"paper": "Rye matters."}, {"german", "Food", "Rye"}),
    ],
)
def test_each_level_of_context_tells_the_model_more(filled, monkeypatch, options, told):
    prompts = []
    monkeypatch.setattr(
        LocalChat, "replies", lambda _, asked, **__: prompts.extend(asked) or [""] * len(asked)
    )
    filled.propose("model", target="german", contrast="french", topic="Food", **options)
    assert {word for word in ("german", "french", "Food", "surprise", "Rye") if word in prompts[0]} == told


def test_a_servers_failure_is_one_line_without_the_key(server, monkeypatch):
    monkeypatch.setenv("FOLKGRAPH_LLM_KEY", "sk-secret")
    closed = f"http://127.0.0.1:{free_port()}/v1"
    for address, cause in ((server["server"] + "/wrong", "it answered 404"), (closed, "ConnectError")):
        with pytest.raises(FolkgraphError, match=cause) as error:
            generator(Settings(splits=server | {"server": address})).replies(["Hello"], 1)
        assert "sk-secret" not in str(error.value)


def test_posts_stay_here_unless_the_server_is_named_as_the_judge(server):
    only_generator = Settings(splits=server | {"server_judge": None})
    assert Judge(only_generator).fingerprint == Judge(Settings()).fingerprint
    assert Judge(Settings(splits=server)).fingerprint != Judge(Settings()).fingerprint
