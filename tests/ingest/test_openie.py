"""With the real CoreNLP, which is fetched on first use."""

import socket
from urllib.parse import urlparse

import httpx2
import psutil
import pytest

from folkgraph.extraction.openie.client import OpenIE, PrivateServer
from folkgraph.extraction.reader import Reader
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.root import Settings


@pytest.fixture(scope="module")
def server():
    running = PrivateServer()
    yield running
    running.close()
    assert running.process.returncode is not None


def paper(url):
    return Settings(preset="paper", extraction={"corenlp_url": url})


def test_each_statement_gets_its_own_triples(server):
    statements = ["Sailors love tea.", "", "\u200b", "Bakers\nhate rain.", *["Yes."] * 50, "Cats chase mice."]
    assert OpenIE(paper(server.url)).triples(statements) == [
        [("Sailors", "love", "tea")],
        [],
        [],
        [("Bakers", "hate", "rain")],
        *[[]] * 50,
        [("Cats", "chase", "mice")],
    ]


def test_the_preset_keeps_the_papers_templates_and_their_negation(server):
    sentences = ["Why don't Germans eat spicy food?", "Germans bake good bread."]
    asked, asserted = Reader(paper(server.url)).read_posts(sentences)
    assert [(claim.triple.object, claim.triple.negated) for claim in asked.claims] == [("spicy food", True)]
    assert not asserted.claims


def test_the_private_server_answers_only_on_loopback_and_under_its_path(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]
    root = f"http://{urlparse(server.url).netloc}/"
    assert httpx2.post(root, content="Cats chase mice.", trust_env=False).status_code == 404


def test_the_private_server_ends_when_its_parent_lets_go():
    running = PrivateServer()
    running.process.stdin.close()  # as the parent's death does
    assert running.process.wait(30) == 0


def test_a_server_that_is_down_is_an_error_that_names_the_setting():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(FolkgraphError, match="corenlp_url") as raised:
            OpenIE(paper(url)).triples(["Cats chase mice."])
    assert "secret" not in str(raised.value)


def test_written_settings_win_over_the_preset():
    models = Settings(preset="paper", models={"sentiment": "./mine"}).models
    assert (models.sentiment, models.acceptability) == ("./mine", "textattack/distilbert-base-uncased-CoLA")


def test_more_text_than_a_pipe_holds_does_not_stall_the_server(server):
    statements = [f"Cats chase {'m' * 200}ice."] * 400
    assert len(OpenIE(paper(server.url)).triples(statements)) == 400
