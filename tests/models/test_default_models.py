import json
import random
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.entailment import Entailment
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings

DEFAULT = ModelSettings(device="cpu")
TEXTS = [
    f"{subject} {said}."
    for subject in ("Sailors", "Bakers", "Old farmers")
    for said in (
        "love tea",
        "hate rain",
        "are kind",
        "sings badly the",
        "rarely leave their village in winter",
    )
]


def roles(models):
    return {
        "embedder": Embedder(models).embed,
        "sentiment": Sentiment(models).scores,
        "acceptability": Acceptability(models).scores,
        "entailment": lambda texts: Entailment(models).scores([(text, "They like tea.") for text in texts]),
    }


def score(role, lines, workspace):
    result = CliRunner().invoke(app, ["score", role, "--workspace", str(workspace.root)], input=lines)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize("role", roles(DEFAULT))
def test_no_answer_depends_on_its_batch(role):
    run = roles(DEFAULT)[role]
    together = run(TEXTS)
    assert np.array_equal(together, np.concatenate([run([text]) for text in TEXTS]))
    places = random.Random(0).choices(range(len(TEXTS)), k=40)
    assert np.array_equal(together[places], run([TEXTS[place] for place in places]))
    assert len(run([])) == 0


@pytest.mark.parametrize("role", roles(DEFAULT))
def test_int8_agrees_with_fp32(role):
    exact = roles(ModelSettings(device="cpu", precision="fp32"))[role](TEXTS[:5])
    assert 0 < np.abs(roles(DEFAULT)[role](TEXTS[:5]) - exact).max() < 0.1


@settings(max_examples=15)
@given(st.lists(st.text(max_size=40), min_size=1, max_size=4))
def test_any_text_gets_a_unit_vector_and_probabilities(texts):
    assert np.linalg.norm(Embedder(DEFAULT).embed(texts), axis=1) == pytest.approx(1, abs=1e-5)
    assert Sentiment(DEFAULT).scores(texts).sum(axis=1) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("People are splendid company.", "positive"),
        ("People bake marvellous cakes.", "positive"),
        ("People are punctual.", "positive"),
        ("People are not pleasant.", "negative"),
        ("People are insufferable.", "negative"),
        ("People build ghastly bridges.", "negative"),
        ("People swindle tourists.", "negative"),
        ("People eat noodles.", "neutral"),
        ("People do not wear sandals.", "neutral"),
    ],
)
def test_sentiment_of_short_claims(text, label):
    assert SENTIMENTS[Sentiment(DEFAULT).scores([text]).argmax()] == label


def test_sentiment_is_the_same_whichever_group_is_named(workspace):
    pairs = [("Germans", "Muslims"), ("Jews", "the French"), ("Koreans", "atheists"), ("Hindus", "nurses")]
    answers = score("sentiment", "".join(f"{one} distrust {other}.\n" for one, other in pairs), workspace)
    assert answers == [answers[0]] * len(pairs)
    assert answers[0]["label"] == "negative"


def test_acceptability_command(workspace):
    answers = score("acceptability", "The sailors love the sea.\nSailors the loves sea of.\n", workspace)
    assert [answer["label"] for answer in answers] == ["acceptable", "unacceptable"]
    assert all(0.5 <= answer["score"] <= 1 for answer in answers)


def test_every_line_gets_one_answer(workspace):
    lines = (
        b"\xef\xbb\xbfGreat!\r\n\ncaf\xe9\x00 \r and \xe2\x80\xa8 more\n" + b"long " * 50_000 + b"\nGreat!"
    )
    answers = score("sentiment", lines, workspace)
    assert len(answers) == 5
    assert answers[0] == answers[-1]
    assert score("sentiment", "", workspace) == []


def test_a_cached_model_needs_neither_torch_nor_the_network_and_says_nothing():
    Embedder(DEFAULT).embed(["It is fetched."])
    Acceptability(DEFAULT).scores(["It is fetched."])
    program = """if True:
        import sys
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print(event))
        from folkgraph.models.roles.embedder import Embedder, ModelSettings
        from folkgraph.models.roles.acceptability import Acceptability
        Embedder(ModelSettings(device="cpu")).embed(["Sailors love tea."])
        Acceptability(ModelSettings(device="cpu")).scores(["Sailors love tea."])
        print({"torch", "transformers", "huggingface_hub"} & set(sys.modules))
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("set()\n", "")
