"""Reading lists of nodes and their neighbours, in the Cypher that both stores share.

Neighbours are read for a whole batch of rows in one query, so the number of queries follows the shape of a
request and not the size of its answer.
"""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakSet

from folkgraph.graph.query.evidence import read_with_evidence
from folkgraph.graph.query.filters import Parameters, Where, condition
from folkgraph.graph.query.listings import (
    SHORTLISTED,
    Listing,
    counted,
    each,
    expand,
    from_shortlist,
    is_one_test,
    returned,
    shortlist_holder,
)
from folkgraph.graph.query.memory import Memory
from folkgraph.graph.query.names import Names
from folkgraph.graph.query.narrowing import statement_filter
from folkgraph.graph.query.node_types import EVIDENCE, LINKS, MATCHING, PROPERTIES, REACHED_BY, Link, value_of
from folkgraph.graph.query.ordering import order_by
from folkgraph.graph.stores.select import open_store
from folkgraph.graph.stores.store import TOO_SLOW, Answer, QueryError, Snapshot, Store
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    from folkgraph.graph.query.scans import Scan

T = TypeVar("T")

#: The kinds of node whose lists of neighbours grow with the graph.
_HUBS = ("Entity", "Predicate", "Trait", "ColumnValue")

# By a graph's hash and a query.
_REMEMBERED = Memory[dict[str, Any]](64)


class Row(dict[str, Any]):
    """A node's properties, and the batch that it was read in."""

    __slots__ = ("batch",)
    batch: "Batch"

    def __missing__(self, name: str) -> Any:
        if name in MATCHING:
            if not self.batch.is_narrowed:
                return self[MATCHING[name]]
            counts = self.batch.shared("matching", partial(self.batch.graph.matching, self.batch.where))
            return counts[self["id"]][name]
        if name not in PROPERTIES[self.batch.kind]:
            raise KeyError(name)
        complete = self.batch.shared("properties", partial(self.batch.graph.by_id, self.batch.kind))
        self.update(complete[self["id"]])
        return self[name]


class Batch:
    """Rows that were read together. What is asked of one of them is read for all."""

    def __init__(self, graph: "Graph", kind: str, where: Where | None = None) -> None:
        self.graph, self.kind, self.where = graph, kind, where
        self._ids: dict[str, None] = {}
        self._shared: dict[Hashable, Any] = {}
        graph.batches.add(self)

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether the filter that chose these claims is about only some of their statements."""
        return statement_filter(self.where) is not None

    def add(self, properties: dict[str, Any] | Iterable[tuple[str, Any]]) -> Row:
        row = Row(properties)
        row.batch = self
        self._ids[row["id"]] = None
        return row

    def keep(self, key: Hashable, value: T) -> T:
        """Spare `shared` the reading of what came along with the rows."""
        self._shared[key] = value
        return value

    def came_along(self, link: Link, listing: Listing) -> dict[str, list[Row]] | None:
        """Each row's page of neighbours, if just these pages were read with the rows."""
        kept, pages = self._shared.get(link, (None, None))
        return pages if kept == listing else None

    def shared(self, key: Hashable, read: Callable[[list[str]], T]) -> T:
        """What `read` gives for the ids of all the rows. It runs once for each key."""
        if key not in self._shared:
            self._shared[key] = read(list(self._ids))
        found: T = self._shared[key]
        return found

    def forget(self) -> None:
        self._shared.clear()


@contextmanager
def open_graph(ws: Workspace, seconds: float | None = None) -> Iterator["Graph"]:
    """The workspace's present graph, in the store that it uses."""
    with closing(open_store(ws)) as store, closing(Graph(store, seconds)) as graph:
        yield graph


class Graph:
    """The graph as one request reads it: in one version, so that the parts of an answer agree.

    Its queries may take `seconds` in all. The store is opened by the first, since a request may need none.
    """

    #: From this many nodes of a kind, DuckDB goes through them in place of the store.
    large_table = 50_000

    def __init__(self, store: Store, seconds: float | None = None) -> None:
        self.store = store
        self._snapshot: Snapshot | None = None
        self._seconds, self._spent = seconds, 0.0
        self.batches: WeakSet[Batch] = WeakSet()

    @property
    def snapshot(self) -> Snapshot:
        self._snapshot = self._snapshot or self.store.snapshot()
        return self._snapshot

    def close(self) -> None:
        """Let go of that version, and so of its file. A later query reads whichever is present then."""
        self._snapshot = None
        # Rows and their batches refer to each other, and collecting them later would slow every request.
        for batch in list(self.batches):
            batch.forget()

    @contextmanager
    def timed(self) -> Iterator[float | None]:
        """Work that counts against the time allowed. Yields the seconds that are left."""
        left = None if self._seconds is None else self._seconds - self._spent
        if left is not None and left < 0.001:  # Neo4j counts in milliseconds, and takes 0 for no limit
            raise QueryError(TOO_SLOW)
        start, spent = time.monotonic(), self._spent
        try:
            yield left
        finally:
            self._spent = spent + time.monotonic() - start

    def query(self, cypher: str, parameters: Parameters | None = None) -> list[dict[str, Any]]:
        return self.answer(cypher, parameters).by_name()

    def answer(self, cypher: str, parameters: Parameters | None) -> Answer:
        snapshot = self.snapshot
        with self.timed() as left:
            return snapshot.query(cypher, parameters, left)

    def remembered(self, cypher: str) -> dict[str, Any]:
        """Each row's `value` by its `key`, for a small answer that many requests need."""
        key = self.snapshot.version, cypher
        return _REMEMBERED.recall(key, lambda: {row["key"]: row["value"] for row in self.query(cypher)})

    @property
    def names(self) -> Names:
        return Names(self.remembered)

    def condition(self, kind: str, variable: str, where: Where | None, parameters: Parameters) -> str:
        return condition(self.names, kind, variable, where, parameters)

    def batch(self, kind: str) -> Batch:
        return Batch(self, kind)

    def node(self, kind: str, id: str) -> Row | None:
        return self.by_id(kind, [id]).get(id)

    def nodes(self, kind: str, ids: Sequence[str]) -> list[Row]:
        """The nodes that exist, in the order of their ids."""
        found = self.by_id(kind, ids)
        return [found[id] for id in ids if id in found]

    def by_id(self, kind: str, ids: Sequence[str]) -> dict[str, Row]:
        if not ids:
            return {}
        cypher = f"{each(kind, 'n')} RETURN {returned(kind, PROPERTIES[kind])}"
        return {row["id"]: row for row in self._rows(kind, cypher, {"ids": list(ids)})}

    def claim(self, id: str) -> Row | None:
        """The claim with this id, or else the one that the triple with this id has been clustered into."""
        if found := self.node("Claim", id):
            return found
        cypher = "MATCH (s:Statement)-[:SUPPORTS]->(c:Claim) WHERE s.triple = $id RETURN min(c.id) AS id"
        [holder] = self.query(cypher, {"id": id})
        return self.node("Claim", holder["id"]) if holder["id"] else None

    def ids(self, kind: str, where: Where | None = None, among: Sequence[str] | None = None) -> list[str]:
        """The ids of the nodes that pass a filter, in order: of all of them, or of those `among` some."""
        if among is not None and not among:
            return []
        if among is None and (scan := self._scan(kind)):
            return scan.ids(kind, where)
        parameters: Parameters = {} if among is None else {"ids": list(among)}
        nodes = f"MATCH (n:{kind})" if among is None else each(kind, "n")
        cypher = f"{nodes} WHERE {self.condition(kind, 'n', where, parameters)} RETURN n.id AS id ORDER BY id"
        return [row["id"] for row in self.query(cypher, parameters)]

    def count(self, kind: str, where: Where | None = None) -> int:
        if kind == "Claim" and is_one_test(where) and (holder := shortlist_holder(self.names, where)):
            return sum(node["claim_count"] for node in self.nodes(holder[0], [holder[1]]))
        parameters: Parameters = {}
        passes = self.condition(kind, "n", where, parameters)
        if passes != "true" and (scan := self._scan(kind)):
            few = scan.few_candidates(kind, where)
            return scan.count(kind, where) if few is None else len(self.ids(kind, where, few))
        [row] = self.query(f"MATCH (n:{kind}) WHERE {passes} RETURN count(*) AS total", parameters)
        return int(row["total"])

    def matching(self, where: Where | None, claims: list[str]) -> dict[str, dict[str, Any]]:
        """Some claims' support and voices among the statements that a filter is about."""
        parameters: Parameters = {"ids": claims}
        cypher = f"{each('Claim', 'n')} {counted(self.names, where, parameters, 'i, n')}"
        rows = self.query(f"{cypher} RETURN {returned('Claim', ['id', *MATCHING])}", parameters)
        return {row["id"]: row for row in rows}

    def find(self, listing: Listing) -> list[Row]:
        """A shortlist is the start of the whole list, so a full page from it is the right page."""
        if len(rows := self._shortlisted(listing)) == listing.limit:
            return rows
        if scan := self._scan(listing.kind):
            if (few := scan.few_candidates(listing.kind, listing.where)) is None:
                return scan.find(listing)
            # With no id, a store could not tell the list's type.
            return self._page(each(listing.kind, "n"), {"ids": few or [""]}, listing)
        return self._page(f"MATCH (n:{listing.kind})", {}, listing)

    def neighbour(self, link: Link, properties: Sequence[str], ids: list[str]) -> dict[str, Row]:
        """For each id, the node at the end of a link that leads to at most one."""
        columns = returned(link.target, sorted({"id", *properties}))
        cypher = f"{each(link.source)} {link.follow('p', 'n')} RETURN i AS parent, {columns}"
        return self._linked(link, {row["parent"]: row for row in self.query(cypher, {"ids": ids})})

    def neighbours(self, link: Link, listing: Listing, ids: list[str]) -> dict[str, list[Row]]:
        """For each id, its own page of the nodes that a link leads to."""
        kind = link.source
        if link is EVIDENCE and listing.is_first_statements:
            return read_with_evidence(self, each(kind, "n"), {"ids": ids}, ["id"], listing)[1]
        parameters: Parameters = {}
        passes, pages = listing.condition(self.names, parameters, "i, n"), listing.pages()
        found: dict[str, list[dict[str, Any]]] = {}
        if kind in SHORTLISTED.values() and link is LINKS[kind]["claims"] and listing.shortlist:
            listed = from_shortlist(listing.shortlist, listing.limit if passes == "true" else None)
            rows = self.query(f"{each(kind)} {listed} WHERE {passes} {pages}", parameters | {"ids": ids})
            found = {id: page for id, page in listing.read_pages(rows).items() if len(page) == listing.limit}
        scanned = {}
        if (rest := [id for id in ids if id not in found]) and (scan := self._scan(listing.kind, kind)):
            scanned = scan.neighbours(link, listing, rest)
        elif rest:
            rows = self.query(f"{expand(link, passes)} {pages}", parameters | {"ids": rest})
            found |= listing.read_pages(rows)
        batch = Batch(self, listing.kind, listing.where)
        for joined, ends in listing.read_joined([row for page in found.values() for row in page]):
            batch.keep(joined, self._linked(joined, ends))
        return scanned | {id: [batch.add(row) for row in page if _exists(row)] for id, page in found.items()}

    def count_neighbours(self, link: Link, where: Where | None, ids: list[str]) -> dict[str, int]:
        if scan := self._scan(link.target, link.source):
            return scan.count_neighbours(link, where, ids)
        parameters: Parameters = {"ids": ids}
        expanded = expand(link, self.condition(link.target, "n", where, parameters))
        cypher = f"{expanded} RETURN i AS parent, count({value_of(link.target, 'n', 'id')}) AS total"
        return {row["parent"]: row["total"] for row in self.query(cypher, parameters)}

    def _scan(self, kind: str, parent: str | None = None) -> "Scan | None":
        """What lists all nodes of a kind, or a parent's, if they are too many for the store."""
        if kind in REACHED_BY or parent not in (None, *_HUBS):
            return None
        counts = self.remembered(f"MATCH (n:{kind}) RETURN '{kind}' AS key, count(*) AS value")
        if counts.get(kind, 0) < self.large_table:
            return None
        from folkgraph.graph.query.scans import Scan  # DuckDB is slow to import

        return Scan(self)

    def _shortlisted(self, listing: Listing) -> list[Row]:
        """The rows of a page that an entity's or a predicate's shortlist has."""
        if not ((shortlist := listing.shortlist) and (holder := shortlist_holder(self.names, listing.where))):
            return []
        start, id = f"MATCH (p:{holder[0]} {{id: $id}})", {"id": holder[1]}
        if listing.after or not is_one_test(listing.where):
            return self._page(f"{start} {from_shortlist(shortlist)}", id, listing)
        claims = f"{start} {from_shortlist(shortlist, listing.limit)}"
        if listing.evidence:
            rows = read_with_evidence(self, claims, id, listing.columns, listing.evidence)[0]
        else:
            rows = self._rows("Claim", f"{claims} RETURN {returned('Claim', listing.columns)}", id)
        most = listing.order[0][0]
        return sorted(rows, key=lambda claim: (-claim[most], claim["id"]))  # quicker than the store's sort

    def _page(self, nodes: str, parameters: Parameters, listing: Listing) -> list[Row]:
        parameters = dict(parameters)
        passes, columns = listing.condition(self.names, parameters), returned(listing.kind, listing.columns)
        # As a parameter, the limit has LadybugDB plan the query anew each time.
        cut = f"ORDER BY {order_by(listing.order)} LIMIT {listing.limit:d}"
        return self._rows(
            listing.kind, f"{nodes} WHERE {passes} RETURN {columns} {cut}", parameters, listing.where
        )

    def _linked(self, link: Link, ends: dict[str, dict[str, Any]]) -> dict[str, Row]:
        batch = Batch(self, link.target)
        return {id: batch.add(end) for id, end in ends.items() if _exists(end)}

    def _rows(self, kind: str, cypher: str, parameters: Parameters, where: Where | None = None) -> list[Row]:
        batch, (names, rows) = Batch(self, kind, where), self.answer(cypher, parameters)
        return [batch.add(zip(names, row, strict=True)) for row in rows]


def _exists(row: dict[str, Any]) -> bool:
    """False for the nulls of a link that leads nowhere."""
    return row["id"] is not None
