"""Chat models: a real one here, and behind a real OpenAI-compatible server."""

import json
import socket
import sys

import pytest

from folkgraph.models.download import hub
from folkgraph.models.roles.chat import LocalChat, ServerChat, generator
from folkgraph.models.roles.judge import Case, Judge
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.root import Settings
from tests.processes import eventually, free_port, running
from tests.splits.corpus import command

SMALL_CHAT = "HuggingFaceTB/SmolLM2-135M-Instruct"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def server():
    """The [splits] settings for transformers' own server. It avoids bf16, whose rounding varies by CPU."""
    port, model = free_port(), str(hub.fetch(SMALL_CHAT))
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    with running(*serve, "--host", "127.0.0.1", "--port", port, "--dtype", "float32"):
        eventually(lambda: is_listening(port))
        yield {"server": f"http://127.0.0.1:{port}/v1", "server_judge": model, "server_generator": model}


def test_a_chat_model_answers_alike_here_and_on_a_server(server):
    here = Settings(models={"judge": SMALL_CHAT, "generator": SMALL_CHAT, "precision": "fp32"})
    there = Settings(splits=server)
    for settings in (here, there):
        assert "Paris" in generator(settings).replies(["What is the capital of France?"], 12)[0]
    case = Case("Bake the bread for an hour.", "", "Is the post about baking?")
    assert Judge(here).probabilities([case])[0] > 0.5
    assert Judge(there).probabilities([case]) == [1.0]


def test_a_reply_is_the_same_in_any_company():
    model = generator(Settings(models={"generator": SMALL_CHAT}))
    prompts = ["Name three rivers.", "What do bees make, and how do they make it? Explain it to a child."]
    assert model.replies(prompts, 10)[:1] == model.replies(prompts[:1], 10)


def test_a_model_proposes_lexica_and_is_not_asked_twice(filled, server, monkeypatch):
    filled.ws.settings_file.write_text("[splits]\n" + "".join(f'{k} = "{v}"\n' for k, v in server.items()))
    arguments = ["splits", "propose", "model", "--target", "german", "--topic", "Food", "--count", 1]
    output = command(filled.ws, *arguments).stdout
    [proposed] = map(json.loads, output.splitlines())
    assert proposed["origin"] == "model"
    assert "food" in " ".join(proposed["lexicon"])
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
    for address, cause in ((server["server"] + "/wrong", "it answered 404"), (closed, "nothing answers")):
        with pytest.raises(FolkgraphError, match=cause) as error:
            generator(Settings(splits=server | {"server": address})).replies(["Hello"], 1)
        assert "sk-secret" not in str(error.value)


def test_posts_stay_here_unless_the_server_is_named_as_the_judge(server):
    only_generator = Settings(splits=server | {"server_judge": None})
    assert Judge(only_generator).fingerprint == Judge(Settings()).fingerprint
    assert Judge(Settings(splits=server)).fingerprint != Judge(Settings()).fingerprint
