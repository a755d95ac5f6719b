"""What both stores promise."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime

import pytest

from folkgraph.graph.stores.select import open_store
from folkgraph.graph.stores.store import READ_ONLY, TOO_SLOW, QueryError
from tests.graph.contents import query, stored, tables
from tests.sample_graph import CLAIMS, publish_sample

COUNT = "MATCH (c:Claim) RETURN count(c) AS claims"


@pytest.fixture
def ws(on_each_store, full_workspace):
    return on_each_store(full_workspace)


@pytest.fixture
def store(ws):
    with closing(open_store(ws)) as store:
        yield store


def test_holds_every_row_of_every_table(ws, store):
    assert stored(store) == tables(ws)
    assert not store.pending()


def test_an_empty_workspace_answers_with_no_rows(on_each_store, workspace):
    with closing(open_store(on_each_store(workspace))) as store:
        assert query(store, "MATCH (c:Claim)-[:ABOUT]->(e:Entity) RETURN c.text AS text") == []
        assert not store.pending()


def test_values_are_plain_and_the_same(store):
    [row] = query(
        store,
        """MATCH path = (c:Claim {text: $text})-[r:ABOUT]->(e:Entity) WHERE c.first_seen > $after
        RETURN path, c, r, e, c.first_seen AS seen, {ids: [e.id]} AS map, sum(c.support) AS total""",
        {"text": "Germans love bread.", "after": datetime(2000, 1, 1)},
    )
    assert row["path"] == [row["c"], {"type": "ABOUT"}, row["e"]]
    assert row["r"] == {"type": "ABOUT"}
    assert row["c"]["first_seen"] == row["seen"] and type(row["seen"]) is datetime and not row["seen"].tzinfo
    assert None not in row["c"].values() and "folkgraph" not in row["c"]
    assert row["map"] == {"ids": ["german"]}
    assert row["total"] == 5 and type(row["total"]) is int
    chain = "MATCH (c:Claim {text: 'Americans hate ice.'})-[r:CONTRADICTS*1..1]->() RETURN r"
    assert query(store, chain) == [{"r": [{"type": "CONTRADICTS"}]}]


def test_a_query_cannot_change_the_graph(ws, store):
    before = stored(store)
    for cypher in (
        "MATCH (c:Claim) DETACH DELETE c",
        "MATCH (c:Claim) SET c.text = ''",
        "CREATE (:Term {id: 'x'})",
    ):
        with pytest.raises(QueryError, match=READ_ONLY):
            query(store, cypher)
    for cypher in (
        f"/* a comment */ COPY (RETURN 1) TO '{ws.root / 'written.csv'}'",
        "RETURN 1; MATCH (c:Claim) DETACH DELETE c",
        "MATCH (c:Claim) CALL { WITH c DETACH DELETE c } IN TRANSACTIONS",
        "CREATE INDEX mine FOR (c:Claim) ON (c.text)",
        "CREATE USER somebody SET PASSWORD 'long enough'",
        "CHECKPOINT",
    ):
        with pytest.raises(QueryError):
            query(store, cypher)
    assert stored(store) == before
    assert not (ws.root / "written.csv").exists()
    assert query(store, "RETURN 'a; COPY' AS text;") == [{"text": "a; COPY"}]


def test_a_bad_query_is_one_line(store):
    for cypher in ("MATC (c) RETURN c", "MATCH (c:Claim) RETURN d", "RETURN 1 / 0", " ", ""):
        with pytest.raises(QueryError) as error:
            query(store, cypher)
        assert "\n" not in str(error.value) and str(error.value).startswith("Cypher: ")


def test_a_value_that_the_store_cannot_take_is_one_line(store):
    for cypher, value in ("RETURN $x", 2**63), ("RETURN $x", "\udcff"), ("RETURN $x, '\udcff'", 1):
        with pytest.raises(QueryError, match=r"^Cypher: .*$"):
            query(store, cypher, {"x": value})


def test_a_slow_query_is_stopped(store):
    slow = "MATCH " + ", ".join(f"(s{n}:Statement)" for n in range(6))
    slow += f" WHERE {' + '.join(f'size(s{n}.text)' for n in range(6))} = 7 RETURN count(*) AS n"
    with pytest.raises(QueryError, match=re.escape(TOO_SLOW)):
        query(store, slow, timeout=0.2)
    assert query(store, COUNT) == [{"claims": 24}]


def test_threads_are_answered_throughout_a_publish(ws, store):
    publishing = True

    def ask():
        counts = {query(store, COUNT)[0]["claims"]}
        while publishing:
            counts.add(query(store, COUNT)[0]["claims"])
        return counts

    with ThreadPoolExecutor(2) as pool:
        answers = [pool.submit(ask) for _ in range(2)]
        try:
            publish_sample(ws, CLAIMS + "french | French people | love | cheese | | love | positive | 1 |")
        finally:
            publishing = False
    assert set.union(*(answer.result() for answer in answers)) <= {24, 25}
    assert stored(store) == tables(ws)


def test_long_and_strange_text_is_kept(ws, store):
    text = "ü\\ ' \" $rows {} \x00 😀 " + "very " * 4000 + "long"
    publish_sample(ws, f"german | Germans | say | {text} | | say | neutral | 1 |")
    assert query(store, "MATCH (c:Claim) RETURN c.object AS object") == [{"object": text}]
    assert stored(store) == tables(ws)
