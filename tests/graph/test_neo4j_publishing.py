"""Publishing to a real Neo4j."""

import shutil
import socket
from contextlib import closing
from dataclasses import replace
from itertools import count

import pytest

from folkgraph.graph.build.publish import publish
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.stores.neo4j import changes, connection, publishing
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.workspace.workspace import Workspace
from tests import sample_graph
from tests.api.client import ask as graphql
from tests.graph.contents import agree, ask, stored, tables
from tests.graphs import table
from tests.neo4j_fixtures import move_to_neo4j, point_at, run_cypher
from tests.sample_graph import CLAIMS, publish_sample

RULES = Triple("german", "Germans", "love", "rules", False).id
WITHOUT_RULES = CLAIMS.replace("german | Germans | love | rules | | love | neutral | 1 |\n", "")
#: Claims come and go, one gains a post, one changes its mood, and a cluster changes its representative.
REVISED = (
    WITHOUT_RULES.replace("beer | | love | positive | 3", "beer | | love | positive | 4")
    .replace("loud | | be | negative", "loud | | be | neutral")
    .replace(
        "punctual | | be | positive | 4 | always on time", "always on time | | be | positive | 4 | punctual"
    )
    + "hindu | Hindus | light | lamps | | light | positive | 2 |"
)


@pytest.fixture
def ws(full_workspace, neo4j_server):
    return move_to_neo4j(full_workspace, neo4j_server)


@pytest.fixture
def user(neo4j_server):
    return lambda cypher, **parameters: run_cypher(neo4j_server, cypher, **parameters)


@pytest.fixture
def sent(monkeypatch):
    """The batches of rows that reach the server."""
    batches, write = [], connection.Connection.write

    def recorded(self, statements, **parameters):
        batches.extend([parameters["rows"]] if "rows" in parameters else [])
        return write(self, statements, **parameters)

    monkeypatch.setattr(connection.Connection, "write", recorded)
    return batches


def cut_off(ws, claims, batches, monkeypatch):
    """Publish other claims, but stop as a cancelled job does after so many batches."""

    def stopping(ws):
        seen = []

        def progress(stage, done, total):
            seen.extend([done] if stage == "Publishing to Neo4j" else [])
            if len(seen) == batches:
                raise KeyboardInterrupt

        publish(ws, progress)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(sample_graph, "publish", stopping)
        publish_sample(ws, claims)


def test_every_label_has_its_constraint_and_every_node_a_caption(ws, user):
    constrained = {row["labelsOrTypes"][0] for row in user("SHOW CONSTRAINTS")}
    assert {row["label"] for row in user("MATCH (n) RETURN DISTINCT labels(n)[0] AS label")} == constrained
    assert user("MATCH (n) WHERE coalesce(n.name, '') = '' RETURN n") == []


def test_only_what_differs_is_written(ws, sent):
    publish(ws, force=True)
    assert sent == []
    publish_sample(ws, CLAIMS.replace("loud | | be | negative", "loud | | be | neutral"))
    loud = Triple("american", "Americans", "are", "loud", False).id
    [rude] = [row["target"] for row in table(ws, "EVIDENCE_FOR") if row["source"] == loud]  # its harm changes
    assert sorted(row[0] for batch in sent for row in batch) == sorted([loud, rude, "american"])
    assert agree(ws)


def test_revisions_in_small_batches(ws, sent, monkeypatch):
    monkeypatch.setattr(publishing, "BATCH_ROWS", 17)
    monkeypatch.setattr(changes, "SLICE_ROWS", 10)
    monkeypatch.setattr(changes, "PAGE_NODES", 20)
    for claims in (REVISED, CLAIMS.strip().splitlines()[0], CLAIMS):
        publish_sample(ws, claims)
        assert agree(ws)
    assert max(map(len, sent)) == 17
    sent.clear()
    publish(ws, force=True)
    assert sent == []


@pytest.mark.parametrize(
    ("batches", "following"), [(1, CLAIMS), (16, WITHOUT_RULES), (5, REVISED)], ids=range(3)
)
def test_a_publish_cut_off_is_pending_and_any_next_one_mends_it(ws, batches, following, monkeypatch):
    before = graphql(ws, EVERY_WAY)
    cut_off(ws, REVISED, batches, monkeypatch)
    with closing(open_store(ws)) as store:
        assert store.pending()
        assert stored(store) == tables(ws)
    assert graphql(ws, EVERY_WAY) == before
    with pytest.raises(FolkgraphError, match="was cut off"):
        ask(ws, "MATCH (c:Claim) RETURN count(*)")
    publish_sample(ws, following)
    assert agree(ws)


@pytest.mark.parametrize("deleted", ["(n)", "(n:Concept)", "(n:Folkgraph)", "()-[n:ABOUT]->()"])
def test_what_was_deleted_by_hand_is_published_again(ws, user, deleted):
    user(f"MATCH {deleted} DETACH DELETE n")
    with closing(open_store(ws)) as store:
        assert store.pending()
    publish(ws)
    assert agree(ws)


EVERY_WAY = """{ claims(sort: [{text: ASC}]) { totalCount nodes {
    text perThousand verbalized { text } timeline { support } about { name } contradictions { nodes { id } }
    similar { totalCount } statements { totalCount nodes { sentence post { url } } } } }
    entities { nodes { sentimentShares { count } predicates { totalCount } claims { nodes { text } } } }
    compare(a: {}, b: {entity: {eq: "german"}}) {
        a { claims(term: "love") { totalCount } } terms { totalCount } }
    communities { nodes { support } } status { counts { claims posts } } }"""


@pytest.mark.parametrize("moment", [1, 2, 7])
def test_a_request_keeps_to_its_graph_though_its_claims_go_between_its_queries(ws, moment, monkeypatch):
    before, asked, run = graphql(ws, EVERY_WAY), count(), Graph.answer

    def interrupted(*arguments):
        if next(asked) == moment:
            publish_sample(ws, REVISED.splitlines()[-1])
        return run(*arguments)

    monkeypatch.setattr(Graph, "answer", interrupted)
    assert graphql(ws, EVERY_WAY)["claims"] == before["claims"]
    assert graphql(ws, EVERY_WAY)["claims"]["totalCount"] == 1


def test_an_answer_is_thrown_away_if_a_publish_wrote_while_it_was_read(ws, monkeypatch):
    read = connection.Connection.read

    def late(*arguments):
        monkeypatch.setattr(connection.Connection, "read", read)
        cut_off(ws, REVISED, 5, monkeypatch)
        return read(*arguments)

    with closing(open_store(ws)) as store:
        snapshot = store.snapshot()
        monkeypatch.setattr(connection.Connection, "read", late)
        assert snapshot.query("MATCH (c:Claim) RETURN count(*) AS n").rows[0][0] == len(tables(ws)["Claim"])
        assert store.pending()


def test_graphql_is_blind_to_the_users_own_data_and_cypher_is_not(ws, user):
    before = graphql(ws, EVERY_WAY)
    user("""MATCH (a:Claim {text: 'Germans love beer.'})-[:ABOUT]->(e),
            (b:Claim {text: 'Americans are loud.'})
        CREATE (a)-[:CONTRADICTS]->(b), (:Statement {id: 'own'})-[:SUPPORTS]->(a), (:Post {community: 'x'}),
            (:Claim {id: 'own', entity: 'german', lemma: 'own', support: 9})-[:ABOUT]->(e)""")
    assert graphql(ws, EVERY_WAY) == before
    assert ask(ws, "MATCH (c:Claim) RETURN count(*) AS n") == [{"n": 25}]


def test_the_users_own_data_is_left_alone(ws, user):
    user("""MATCH (a:Claim {text: 'Germans love beer.'})-[r:ABOUT]->(),
            (b:Claim {text: 'Americans are loud.'})
        SET a.note = 'mine', a:Favourite, r.note = 'mine'
        CREATE (a)-[:CONTRADICTS]->(b), (:Note {name: 'n'})-[:ON]->(a),
            (:Claim {id: 'own'})-[:ABOUT]->(:Entity)""")
    own = """MATCH (:Note)-[:ON]->(a:Favourite:Claim {note: 'mine'})-[:ABOUT {note: 'mine'}]->(),
        (a)-[:CONTRADICTS]->(), (:Claim {id: 'own'})-[:ABOUT]->(:Entity) RETURN a.support AS support"""
    publish_sample(ws, REVISED)
    assert user(own) == [{"support": 4}]
    publish(ws, force=True)
    assert user(own) == [{"support": 4}]


@pytest.mark.parametrize(
    ("addition", "found"),
    [
        ("SET c.note = 'mine'", "(c {note: 'mine'})"),
        ("SET c:Favourite", "(c:Favourite)"),
        ("CREATE (:Note)-[:ON]->(c)", "(:Note)-[:ON]->(c)"),
        ("SET r.note = 'mine'", "(c)-[:WITHDRAWN {note: 'mine', withdrawn_from: 'ABOUT'}]->(:Entity)"),
    ],
)
def test_a_claim_that_goes_keeps_the_users_additions_and_may_return(ws, user, addition, found):
    user(f"MATCH (c:Claim {{id: $id}})-[r:ABOUT]->() {addition}", id=RULES)
    publish_sample(ws, WITHOUT_RULES)
    assert agree(ws)
    [row] = user(f"MATCH {found} WHERE c:Withdrawn RETURN c")
    assert row["c"]["id"] == RULES and "rules" not in str(row)
    assert len(user("MATCH (n:Withdrawn) RETURN n")) == 1
    publish_sample(ws, CLAIMS)
    returned = f"MATCH {found} WHERE c:Claim AND NOT c:Withdrawn REMOVE c.note RETURN c.text AS text"
    assert user(returned) == [{"text": "Germans love rules."}]
    assert agree(ws)


def test_an_own_node_with_one_of_our_ids_is_not_taken_over(sample_workspace, empty_neo4j, user):
    user("CREATE (:Entity {id: 'german', name: 'mine'})")
    with pytest.raises(FolkgraphError, match="a node of your own"):
        publish(point_at(sample_workspace, empty_neo4j))
    assert user("MATCH (e:Entity {id: 'german'}) RETURN e") == [{"e": {"id": "german", "name": "mine"}}]


def test_another_workspaces_database_is_refused_until_it_is_handed_over(ws, workspace, neo4j_server, user):
    other = point_at(workspace, neo4j_server)
    for attempt in (lambda: publish_sample(other, REVISED), lambda: ask(other, "RETURN 1")):
        with pytest.raises(FolkgraphError, match="another workspace"):
            attempt()
    assert agree(ws)
    user("MATCH (m:Folkgraph) DELETE m")
    publish(other)
    assert agree(other)


def test_a_moved_workspace_goes_on_and_a_diverged_copy_is_refused(ws, tmp_path):
    copy = Workspace(shutil.copytree(ws.root, tmp_path / "copy"))
    moved = Workspace(shutil.move(ws.root, tmp_path / "moved"))
    publish_sample(moved, REVISED)
    with pytest.raises(FolkgraphError, match="a copy of this one"):
        publish_sample(copy, WITHOUT_RULES)
    assert agree(moved)


def test_switching_stores_never_serves_a_stale_graph(sample_workspace, empty_neo4j, monkeypatch):
    def refused_until_published():
        monkeypatch.setenv("NEO4J_URI", empty_neo4j.uri)
        with pytest.raises(FolkgraphError, match="run folkgraph build"):
            ask(sample_workspace, "RETURN 1")
        publish(sample_workspace)
        assert agree(sample_workspace)

    monkeypatch.setenv("NEO4J_PASSWORD", empty_neo4j.password)
    refused_until_published()
    publish_sample(sample_workspace, WITHOUT_RULES)
    monkeypatch.delenv("NEO4J_URI")
    assert agree(sample_workspace)
    publish_sample(sample_workspace, REVISED)
    refused_until_published()


def test_a_server_that_cannot_be_used_gets_one_line_without_the_password(neo4j_server, tmp_path, caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        nobody = f"127.0.0.1:{closed.getsockname()[1]}"
        faults = [
            ({"password": "not-the-password"}, "refused the credentials of user 'neo4j'"),
            ({"uri": f"bolt://{nobody}"}, "does not answer"),
            ({"uri": f"neo4j://{nobody}"}, "does not answer"),
            ({"uri": f"bolt://neo4j:{neo4j_server.password}@{nobody}"}, "holds no user or password"),
            ({"uri": nobody}, "starts with bolt://"),
        ]
        for number, (fault, cause) in enumerate(faults):
            address = replace(neo4j_server, **fault)
            with caplog.at_level("DEBUG"), pytest.raises(FolkgraphError, match=cause) as error:
                ask(point_at(Workspace(tmp_path / str(number)), address), "RETURN 1")
            assert "\n" not in str(error.value)
            assert address.password not in f"{error.value} {caplog.text}"
