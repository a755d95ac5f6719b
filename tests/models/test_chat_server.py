"""What hosted services and reasoning models answer instead of yes or no."""

import pytest

from folkgraph.models.roles.chat import ServerChat
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.splits import SplitsSettings
from tests.models.servers import completion, playing, prompt_of, rejection


def chat(server):
    return ServerChat(SplitsSettings(server=server.address, server_judge="judge"), "judge")


@pytest.mark.parametrize(
    ("answer", "verdict", "reply"),
    [
        (completion("Yes."), 1, "Yes."),
        (completion("<think>Maybe yes.</think>\n\nNo"), 0, "No"),
        (completion("It could be yes.</think>no"), 0, "no"),
        (completion("No, the post is about", "length"), 0, "No, the post is about"),
        (completion("<think>Yes, the user asks", "length"), None, None),
        (completion("If the answer is yes, then", "length"), None, "If the answer is yes, then"),
        (completion("There is no way to say yes."), None, "There is no way to say yes."),
        (completion(""), None, None),
        (completion(None, "length", reasoning_content="yes"), None, None),
        (completion(None, refusal="No, I cannot help."), None, None),
        (completion("Yes", "content_filter"), None, None),
    ],
)
def test_only_a_clear_answer_counts(answer, verdict, reply):
    with playing(lambda _: answer) as server:
        model = chat(server)
        assert (model.affirms(["Is it?"]), model.replies(["Is it?"], 16)) == ([verdict], [reply])


def test_a_reasoning_model_gets_its_own_options_and_room_to_think():
    def answer(request):
        for name in ("max_tokens", "temperature"):
            if name in request.body:
                return rejection(f"Unsupported parameter: '{name}' is not supported with this model.")
        has_room = request.body["max_completion_tokens"] > 1000
        return completion("<think>No?</think>Yes") if has_room else completion("<think>No?", "length")

    with playing(answer) as server:
        assert chat(server).affirms(["Is it?"] * 12) == [1] * 12


@pytest.mark.parametrize("status", [400, 403])
def test_a_rejected_post_has_no_verdict_and_the_others_do(status):
    def answer(request):
        return rejection("It was filtered.", status) if "vile" in prompt_of(request) else completion("yes")

    with playing(answer) as server:
        assert chat(server).affirms(["vile"] * 10 + ["kind"]) == [None] * 10 + [1]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            lambda request: rejection(f"No such model for sk-secret: {prompt_of(request)}"),
            "400.*No such model",
        ),
        (lambda _: rejection("sk-secret is wrong", 401), "set FOLKGRAPH_LLM_KEY"),
        (lambda _: rejection("sk-secret is over its limit", 500), "it answered 500"),
        (lambda _: (200, b"<html>"), "not a chat completion"),
        (lambda _: (307, b"", {"Location": "/elsewhere"}), "it answered 307"),
        (lambda _: completion("Perhaps."), "none of its answers"),
    ],
)
def test_a_failure_is_explained_without_the_key_or_a_post(monkeypatch, answer, cause):
    monkeypatch.setenv("FOLKGRAPH_LLM_KEY", "sk-secret")
    with playing(answer) as server, pytest.raises(FolkgraphError, match=cause) as error:
        chat(server).affirms(["private words"] * 10)
    assert "sk-secret" not in str(error.value) and "private" not in str(error.value)
    assert {request.path for request in server.requests} == {"/chat/completions"}


def test_a_busy_server_is_asked_again():
    answers = [rejection("Slow down", 429), rejection("Busy", 503), completion("Paris")]
    with playing(lambda _: answers.pop(0)) as server:
        assert chat(server).replies(["Which city?"], 5) == ["Paris"]


@pytest.mark.parametrize(("key", "sent"), [("", None), ("own", "Bearer own")])
def test_the_environments_secrets_for_openai_stay_here(monkeypatch, key, sent):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "hidden")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: hidden\nauthorization: hidden")
    monkeypatch.setenv("FOLKGRAPH_LLM_KEY", key)
    with playing(lambda _: completion("yes")) as server:
        chat(server).affirms(["Is it?"])
    assert server.requests[0].headers["Authorization"] == sent
    assert "hidden" not in str(server.requests[0].headers)
