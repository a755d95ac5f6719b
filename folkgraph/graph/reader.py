"""Reading lists of nodes and their neighbours, in the Cypher that both stores share.

Neighbours are read for a whole batch of rows in one query, so the number of queries follows the shape of a
request and not the size of its answer. The queries look nodes up with `UNWIND` and expand them with
`OPTIONAL MATCH`: LadybugDB scans whole tables for `IN` and for a plain `MATCH` there.
"""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar, cast

from folkgraph.graph.filters import Parameters, Where, all_of, condition, stored_value
from folkgraph.graph.kinds import LINKS, PROPERTIES, SHORTLIST, Link, Order, value_of
from folkgraph.graph.ordering import beyond, order_by, order_of
from folkgraph.graph.stores.store import Query, QueryError, Store

T = TypeVar("T")

#: The filters that name a node with a shortlist of claims.
_SHORTLISTED = {"predicate": "Predicate", "lemma": "Predicate", "entity": "Entity"}
_EVERYTHING = 2**31 - 1


@dataclass(frozen=True, slots=True)
class Listing:
    """The first `limit` rows of a kind that pass `where` and come after the cursor `after`."""

    kind: str
    where: Where | None
    order: Order
    limit: int
    after: str | None = None
    properties: Sequence[str] = ()  # to read at once; any other is read when first used

    @property
    def columns(self) -> list[str]:
        return sorted({*self.properties, *dict(self.order)})

    def condition(self, parameters: Parameters) -> str:
        passes = condition(self.kind, "n", self.where, parameters)
        return all_of([passes, beyond(self.kind, "n", self.order, self.after, parameters)])


class Row(dict[str, Any]):
    """A node's properties, and the batch that it was read in."""

    __slots__ = ("batch",)
    batch: "Batch"

    def __missing__(self, name: str) -> Any:
        if name not in PROPERTIES[self.batch.kind]:
            raise KeyError(name)
        complete = self.batch.shared("properties", partial(self.batch.graph.by_id, self.batch.kind))
        self.update(complete.get(self["id"], {}))
        return self.get(name)


class Batch:
    """Rows that were read together. What is asked of one of them is read for all."""

    def __init__(self, graph: "Graph", kind: str) -> None:
        self.graph, self.kind = graph, kind
        self._ids: dict[str, None] = {}
        self._shared: dict[Hashable, Any] = {}

    def add(self, properties: dict[str, Any]) -> Row:
        row = Row(properties)
        row.batch = self
        self._ids[row["id"]] = None
        return row

    def shared(self, key: Hashable, read: Callable[[list[str]], T]) -> T:
        """What `read` gives for the ids of all the rows. It runs once for each key."""
        if key not in self._shared:
            self._shared[key] = read(list(self._ids))
        return cast(T, self._shared[key])


class Graph:
    """The graph as one request reads it. Its queries may take `seconds` in all."""

    def __init__(self, store: Store, seconds: float | None = None) -> None:
        self.store = store
        self._pinned: Query | None = None
        self._seconds, self._spent = seconds, 0.0

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """Meanwhile, answer from one version of the graph, so that the parts of a response agree."""
        self._pinned = self.store.pinned()
        try:
            yield
        finally:
            self._pinned = None  # rows and batches form cycles, which would keep an old file open

    def query(self, cypher: str, parameters: Parameters | None = None) -> list[dict[str, Any]]:
        left = None if self._seconds is None else self._seconds - self._spent
        if left is not None and left < 0.001:  # the stores count in milliseconds, and take 0 for no limit
            raise QueryError(f"the request took longer than {self._seconds:g} seconds")
        start = time.monotonic()
        try:
            return (self._pinned or self.store.query)(cypher, parameters, left)
        finally:
            self._spent += time.monotonic() - start

    def node(self, kind: str, id: str) -> Row | None:
        return self.by_id(kind, [id]).get(id)

    def nodes(self, kind: str, ids: Sequence[str]) -> list[Row]:
        """The nodes that exist, in the order of their ids."""
        found = self.by_id(kind, ids)
        return [found[id] for id in ids if id in found]

    def by_id(self, kind: str, ids: Sequence[str]) -> dict[str, Row]:
        if not ids:
            return {}
        cypher = f"UNWIND $ids AS i MATCH (n:{kind} {{id: i}}) RETURN {_returned(kind, PROPERTIES[kind])}"
        return {row["id"]: row for row in self._rows(kind, cypher, {"ids": list(ids)})}

    def claim(self, id: str) -> Row | None:
        """The claim with this id, or else the one that the triple with this id has been clustered into."""
        if found := self.node("Claim", id):
            return found
        cypher = "MATCH (s:Statement)-[:SUPPORTS]->(c:Claim) WHERE s.triple = $id RETURN min(c.id) AS id"
        [holder] = self.query(cypher, {"id": id})
        return self.node("Claim", holder["id"]) if holder["id"] else None

    def ids(self, kind: str, where: Where | None = None) -> list[str]:
        parameters: Parameters = {}
        cypher = (
            f"MATCH (n:{kind}) WHERE {condition(kind, 'n', where, parameters)} RETURN n.id AS id ORDER BY id"
        )
        return [row["id"] for row in self.query(cypher, parameters)]

    def count(self, kind: str, where: Where | None = None) -> int:
        if kind == "Claim" and (holder := _shortlist_holder(where)) and _is_one_test(where):
            return sum(node["claim_count"] for node in self.nodes(holder[0], [holder[1]]))
        parameters: Parameters = {}
        cypher = f"MATCH (n:{kind}) WHERE {condition(kind, 'n', where, parameters)} RETURN count(*) AS total"
        return int(self.query(cypher, parameters)[0]["total"])

    def find(self, listing: Listing) -> list[Row]:
        parameters: Parameters = {}
        kind, passes = listing.kind, listing.condition(parameters)
        ordered = (
            f"WHERE {passes} RETURN {_returned(kind, listing.columns)} ORDER BY {order_by(listing.order)}"
        )
        limit = f"LIMIT {listing.limit:d}"  # as a parameter, it has LadybugDB plan the query anew each time
        if _in_usual_claim_order(listing) and (holder := _shortlist_holder(listing.where)):
            # A shortlist is the start of the whole list, so a full page from it is the right page.
            if _is_one_test(listing.where) and not listing.after:
                page = f"{_from_shortlist(listing.limit)} {ordered}"
            else:
                page = f"{_from_shortlist()} {ordered} {limit}"
            rows = self._rows(
                kind, f"MATCH (p:{holder[0]} {{id: $id}}) {page}", parameters | {"id": holder[1]}
            )
            if len(rows) == listing.limit:
                return rows
        return self._rows(kind, f"MATCH (n:{kind}) {ordered} {limit}", parameters)

    def neighbour(self, kind: str, link: Link, properties: Sequence[str], ids: list[str]) -> dict[str, Row]:
        """For each id, the node at the end of a link that leads to at most one."""
        returned = _returned(link.target, sorted({"id", *properties}))
        cypher = f"{_expand(kind, link, 'true')} RETURN i AS parent, {returned}"
        batch = Batch(self, link.target)
        return {
            row["parent"]: batch.add(row) for row in self.query(cypher, {"ids": ids}) if row["id"] is not None
        }

    def neighbours(self, kind: str, link: Link, listing: Listing, ids: list[str]) -> dict[str, list[Row]]:
        """For each id, its own page of the nodes that a link leads to."""
        parameters: Parameters = {}
        passes = listing.condition(parameters)
        packed = ", ".join(f"{name}: {name}" for name in listing.columns)
        pages = (
            f"WITH i AS parent, {_returned(listing.kind, listing.columns)} "
            f"ORDER BY {order_by(listing.order)} LIMIT {_EVERYTHING} "
            f"RETURN parent, collect({{{packed}}})[0..{listing.limit:d}] AS page"
        )
        found: dict[str, list[dict[str, Any]]] = {}
        if kind in _SHORTLISTED.values() and link is LINKS[kind]["claims"] and _in_usual_claim_order(listing):
            listed = _from_shortlist(listing.limit if passes == "true" else None)
            rows = self.query(f"{_each(kind)} {listed} WHERE {passes} {pages}", parameters | {"ids": ids})
            found = {row["parent"]: row["page"] for row in rows if len(row["page"]) == listing.limit}
        if rest := [id for id in ids if id not in found]:
            rows = self.query(f"{_expand(kind, link, passes)} {pages}", parameters | {"ids": rest})
            found |= {row["parent"]: row["page"] for row in rows}
        batch = Batch(self, listing.kind)
        return {id: [batch.add(row) for row in page if row["id"] is not None] for id, page in found.items()}

    def count_neighbours(self, kind: str, link: Link, where: Where | None, ids: list[str]) -> dict[str, int]:
        parameters: Parameters = {"ids": ids}
        expanded = _expand(kind, link, condition(link.target, "n", where, parameters))
        cypher = f"{expanded} RETURN i AS parent, count({value_of(link.target, 'n', 'id')}) AS total"
        return {row["parent"]: row["total"] for row in self.query(cypher, parameters)}

    def _rows(self, kind: str, cypher: str, parameters: Parameters) -> list[Row]:
        return list(map(Batch(self, kind).add, self.query(cypher, parameters)))


def _returned(kind: str, properties: Iterable[str]) -> str:
    return ", ".join(f"{value_of(kind, 'n', name)} AS {name}" for name in properties)


def _each(kind: str) -> str:
    return f"UNWIND $ids AS i MATCH (p:{kind} {{id: i}})"


def _expand(kind: str, link: Link, passes: str) -> str:
    return f"{_each(kind)} OPTIONAL MATCH {link.pattern('p', 'n')} WHERE {passes}"


def _from_shortlist(first: int | None = None) -> str:
    listed = f"p.{SHORTLIST}" if first is None else f"p.{SHORTLIST}[0..{first:d}]"
    return f"UNWIND {listed} AS listed MATCH (n:Claim {{id: listed}})"


def _in_usual_claim_order(listing: Listing) -> bool:
    return listing.kind == "Claim" and listing.order == order_of("Claim")


def _shortlist_holder(where: Where | None) -> tuple[str, str] | None:
    """The kind and id of a node to which all the claims that pass the filter belong."""
    for name, kind in _SHORTLISTED.items():
        if value := ((where or {}).get(name) or {}).get("eq"):
            return kind, stored_value(name, value)
    return None


def _is_one_test(where: Where | None) -> bool:
    return where is not None and len(where) == 1 and all(len(tests) == 1 for tests in where.values())
