"""Chat models: a real one here, and behind a real OpenAI-compatible server."""

import json
import socket
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import httpx2
import pytest

from folkgraph.models.download import hub
from folkgraph.models.roles import chat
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


@contextmanager
def unsteady(server, troubles):
    """A gateway to the server that first has some troubles: a status and its headers, or None to hang up."""

    class Gateway(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            answer, body = (200, {}), b"sk-secret is over its limit"
            if troubles:
                answer = troubles.pop(0)
            else:
                body = httpx2.post(f"{server['server']}/chat/completions", json=request, timeout=120).content
            if answer:
                self.send_response(answer[0])
                for name, value in answer[1].items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Gateway) as gateway:
        threading.Thread(target=gateway.serve_forever, args=[0.01]).start()
        try:
            yield generator(Settings(splits=server | {"server": f"http://127.0.0.1:{gateway.server_port}"}))
        finally:
            gateway.shutdown()


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(chat, "time", SimpleNamespace(sleep=slept.append))
    return slept


def test_a_busy_server_is_asked_again_after_the_wait_that_it_asks_for(server, waits):
    troubles = [(429, {"Retry-After": "1.5"}), (503, {}), None, (429, {"Retry-After": "86400"})]
    with unsteady(server, troubles) as model:
        assert "Paris" in model.replies(["What is the capital of France?"], 12)[0]
    assert waits == [1.5, 4, 8, 60]


@pytest.mark.parametrize(
    ("trouble", "attempts", "cause"),
    [
        ((500, {}), 6, "it answered 500"),
        (None, 6, "RemoteProtocolError"),
        ((401, {}), 1, "set FOLKGRAPH_LLM_KEY"),
        ((200, {}), 1, "not a chat completion"),
    ],
)
def test_a_server_that_keeps_failing_is_given_up(server, waits, trouble, attempts, cause):
    troubles = [trouble] * 10
    with unsteady(server, troubles) as model, pytest.raises(FolkgraphError, match=cause) as error:
        model.replies(["Hello"], 1)
    assert (len(troubles), len(waits)) == (10 - attempts, attempts - 1)
    assert "sk-secret" not in str(error.value)
