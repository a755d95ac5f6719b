"""Ratings and hiding, through publishing, rebuilds and re-clustering."""

from contextlib import closing

import pytest

from folkgraph.api.service import Service
from folkgraph.graph.build.publish import publish
from folkgraph.rating.curation import restore
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from tests.api.client import ask, client, respond
from tests.rating.sheets import run, run_json
from tests.sample_graph import CLAIMS, publish_sample

PUNCTUAL = Triple("german", "Germans", "are", "punctual", False).id
ON_TIME = Triple("german", "Germans", "are", "always on time", False).id
OLD_ROW = "punctual | | be | positive | 4 | always on time"
#: The cluster's other wording comes to represent it.
REWORDED = CLAIMS.replace(OLD_ROW, "always on time | | be | positive | 4 | punctual")
#: The cluster falls apart.
SPLIT = CLAIMS.replace(
    OLD_ROW,
    "punctual | | be | positive | 3 |\ngerman | Germans | are | always on time | | be | positive | 1 |",
)

RATE = """mutation ($id: ID!, $rater: String!, $kind: RaterKind, $coh: Int!) {
    rateClaim(id: $id, rater: $rater, kind: $kind, coh: $coh, com: 2, dom: 1, cr1: 0, cr2: 3) { id rater }
}"""
CLAIM = "query ($id: ID!) { claim(id: $id) { text ratingCount cohMean ratings { nodes { id rater text } } } }"


def rate(ws, rater, coh, kind="PERSON"):
    return ask(ws, RATE, id=PUNCTUAL, rater=rater, coh=coh, kind=kind)["rateClaim"]


def test_means_count_each_person_once_and_no_model(on_each_store, sample_workspace):
    sample_workspace = on_each_store(sample_workspace)
    for rating in [("Ann", 0), ("Ann", 1), ("Bo", 2), ("a model", 0, "MODEL")]:
        rate(sample_workspace, *rating)
    publish(sample_workspace)
    claim = ask(sample_workspace, CLAIM, id=PUNCTUAL)["claim"]
    assert (claim["ratingCount"], claim["cohMean"], len(claim["ratings"]["nodes"])) == (2, 1.5, 3)
    query = '{ ratings(where: {kind: {eq: "person"}}, sort: [{coh: DESC}]) { nodes { coh } } }'
    assert ask(sample_workspace, query)["ratings"]["nodes"] == [{"coh": 2}, {"coh": 1}]


def test_a_rating_is_in_cypher_and_rdf_under_a_pseudonym(on_each_store, sample_workspace, tmp_path):
    sample_workspace = on_each_store(sample_workspace)
    saved = rate(sample_workspace, "Annabel", 2)
    publish(sample_workspace)
    cypher = run(sample_workspace, "cypher", "MATCH (r:Rating)-[:RATES]->(c:Claim) RETURN r, c.id").stdout
    run(sample_workspace, "export", tmp_path / "graph.ttl")
    for text in (cypher, (tmp_path / "graph.ttl").read_text()):
        assert saved["id"] in text
        assert saved["rater"] in text
        assert "annabel" not in text.lower()


def test_a_rating_stays_with_its_wording(sample_workspace):
    saved = rate(sample_workspace, "Ann", 2)
    claim = ask(publish_sample(sample_workspace, REWORDED), CLAIM, id=PUNCTUAL)["claim"]
    assert (claim["text"], claim["ratingCount"], claim["cohMean"]) == ("Germans are always on time.", 0, None)
    assert claim["ratings"]["nodes"] == [saved | {"text": "Germans are punctual."}]
    assert ask(publish_sample(sample_workspace), CLAIM, id=PUNCTUAL)["claim"]["cohMean"] == 2


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"coh": 3}, "COH must be 0 to 2"), ({"id": "x"}, "no claim 'x'"), ({"rater": " "}, "a rater's name")],
)
def test_a_wrong_rating_is_refused(sample_workspace, change, cause):
    with closing(Service(sample_workspace)) as service:
        response = respond(service, RATE, **{"id": PUNCTUAL, "rater": "Ann", "coh": 1} | change)
    assert cause in response["errors"][0]["message"]
    assert not sample_workspace.pending()


@pytest.mark.parametrize("rebuilt", [REWORDED, SPLIT], ids=["reworded", "split"])
def test_a_hidden_claim_stays_out_until_restored(sample_workspace, tmp_path, rebuilt):
    def written():
        run(sample_workspace, "export", tmp_path / "claims.ttl")
        run(sample_workspace, "corpus", tmp_path / "corpus.txt", "--kind", "uk", "--split", "all")
        texts = [(tmp_path / name).read_text() for name in ("claims.ttl", "corpus.txt")]
        return {wording in text for text in texts for wording in ("Germans are punctual", "always on time")}

    run(sample_workspace, "hide", ON_TIME, "--reason", "misread")
    publish_sample(sample_workspace, rebuilt)
    assert written() == {False}
    assert [(one["id"], one["reason"]) for one in run_json(sample_workspace, "hidden")] == [
        (PUNCTUAL, "misread")
    ]
    run(sample_workspace, "restore", PUNCTUAL)
    assert written() == {True}


def test_a_mention_of_no_claim_is_hidden_by_its_own_id(sample_workspace):
    def mentions():
        found = ask(sample_workspace, "{ mentions { nodes { id stance } } }")["mentions"]["nodes"]
        return {mention["stance"]: mention["id"] for mention in found}

    before = mentions()
    with pytest.raises(FolkgraphError, match="voices the claim"):
        run(sample_workspace, "hide", before["rejects"], "--reason", "misread")
    run(sample_workspace, "hide", before["reports"], "--reason", "misread")
    assert set(mentions()) == {"rejects", "asks"}
    run(sample_workspace, "restore", before["reports"])
    assert mentions() == before


def test_only_what_exists_can_be_hidden_or_restored(sample_workspace):
    with pytest.raises(FolkgraphError, match="there is no claim"):
        run(sample_workspace, "hide", "x", "--reason", "misread")
    with pytest.raises(FolkgraphError, match="give a reason"):
        run(sample_workspace, "hide", PUNCTUAL, "--reason", " ")
    with pytest.raises(FolkgraphError, match="is not hidden"):
        run(sample_workspace, "restore", PUNCTUAL)


def test_only_the_owner_sees_what_is_hidden(sample_workspace):
    ask(sample_workspace, f'mutation {{ hideClaim(id: "{PUNCTUAL}", reason: "misread") {{ id }} }}')
    asked = {"query": "{ hiddenClaims { nodes { reason } } }"}
    answers = [client(sample_workspace, owner).post("/graphql", json=asked).text for owner in (True, False)]
    assert ["misread" in answer for answer in answers] == [True, False]


def test_a_rerun_publishes_what_a_killed_restore_left_pending(sample_workspace):
    run(sample_workspace, "hide", PUNCTUAL, "--reason", "misread")
    restore(sample_workspace, PUNCTUAL)
    with pytest.raises(FolkgraphError, match="is not hidden"):
        run(sample_workspace, "restore", PUNCTUAL)
    assert ask(sample_workspace, CLAIM, id=PUNCTUAL)["claim"]["text"] == "Germans are punctual."
