"""Lists of nodes, and the pieces of Cypher that read them. In all of it, `n` is the node listed.

Nodes are looked up with `UNWIND` and expanded with `OPTIONAL MATCH`: LadybugDB scans whole tables for `IN`
and for a plain `MATCH` there.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

from folkgraph.graph.query.filters import Parameters, Where, all_of, condition
from folkgraph.graph.query.names import Names
from folkgraph.graph.query.narrowing import statement_filter
from folkgraph.graph.query.node_types import MATCHING, SHORTLISTS, Link, Order, value_of
from folkgraph.graph.query.ordering import beyond, order_by
from folkgraph.graph.stores.store import Row
from folkgraph.schema.graph import FIRST_STATEMENTS

#: The filters that name a node with a shortlist of claims, and that node's kind.
SHORTLISTED = {"predicate": "Predicate", "lemma": "Predicate", "entity": "Entity"}

_EVERYTHING = 2**31 - 1  # LadybugDB sorts in the middle of a query only with a limit


@dataclass
class Listing:
    """The first `limit` rows of a kind that pass `where` and come after the cursor `after`."""

    kind: str
    where: Where | None
    order: Order
    limit: int
    after: str | None = None
    properties: Sequence[str] = ()  # to read at once; any other is read when first used
    joined: Mapping[Link, Sequence[str]] = field(default_factory=dict)  # the same for links to one node
    evidence: "Listing | None" = None  # of each claim's statements, if `is_first_statements`

    def __post_init__(self) -> None:
        # Where every statement matches, the stored counts serve, and so do the shortlists.
        if self.is_counted and not statement_filter(self.where):
            self.order = tuple({MATCHING.get(name, name): down for name, down in self.order}.items())

    @cached_property
    def columns(self) -> list[str]:
        return sorted({*(MATCHING.get(name, name) for name in self.properties), *dict(self.order)})

    @property
    def is_counted(self) -> bool:
        """Whether its order needs the counts under its filter."""
        return any(name in MATCHING for name, _ in self.order)

    @property
    def joins(self) -> Mapping[Link, Sequence[str]]:
        """Counts do not outlast the cut that joining needs, so with them links are read afterwards."""
        return {} if self.is_counted else self.joined

    @property
    def shortlist(self) -> str | None:
        """The property that holds the first claims in its order, if there is one."""
        return SHORTLISTS.get(self.order) if self.kind == "Claim" else None

    @property
    def is_first_statements(self) -> bool:
        """Whether a claim's `first_statements` has the whole page."""
        is_usual = self.order == (("id", False),) and not (self.where or self.after)
        return self.kind == "Statement" and is_usual and 0 < self.limit <= FIRST_STATEMENTS

    def condition(self, names: Names, parameters: Parameters, carried: str = "n") -> str:
        """What follows the WHERE on its nodes. `carried` are the variables that the query still needs."""
        passes = condition(names, self.kind, "n", self.where, parameters)
        later = beyond(self.kind, "n", self.order, self.after, parameters)
        if self.is_counted:
            return f"{passes} {counted(names, self.where, parameters, carried)} WHERE {later}"
        return all_of([passes, later])

    def pages(self) -> str:
        """The end of a query that has matched nodes `n` for each id `i`. `read_pages` takes its rows."""
        cut = f"ORDER BY {order_by(self.order)} LIMIT {_EVERYTHING}"
        if not self.joins:
            packed = ", ".join(f"{name}: {name}" for name in self.columns)
            return (
                f"WITH i, {returned(self.kind, self.columns)} {cut} "
                f"RETURN i AS parent, collect({{{packed}}})[0..{self.limit:d}] AS page"
            )
        # Pages are cut first, so that links are followed from their rows alone. A row's place spares a
        # second sort. It counts from the end, since the stores disagree on where a list starts.
        links = " ".join(link.follow("n", end) for link, end, _ in self.ends)
        ends = ", ".join(f"{end}.{name} AS {end}_{name}" for _, end, names in self.ends for name in names)
        return (
            f"WITH i, {returned(self.kind, dict(self.order))} {cut} "
            f"WITH i, collect(id)[0..{self.limit:d}] AS ids "
            "UNWIND range(1, size(ids)) AS from_end WITH i, from_end, ids[-from_end] AS kept "
            f"MATCH (n:{self.kind} {{id: kept}}) {links} "
            f"RETURN i AS parent, from_end, {returned(self.kind, self.columns)}, {ends}"
        )

    def read_pages(self, rows: list[Row]) -> dict[str, list[Row]]:
        """The page of each id."""
        if not self.joins:
            return {row["parent"]: row["page"] for row in rows}
        pages: dict[str, list[Row]] = {}
        for row in sorted(rows, key=itemgetter("from_end"), reverse=True):
            pages.setdefault(row["parent"], []).append(row)
        return pages

    def read_joined(self, rows: list[Row]) -> Iterator[tuple[Link, dict[str, Row]]]:
        """Each joined link, with the properties at its end for each of the pages' rows."""
        for link, end, names in self.ends:
            columns = [(name, f"{end}_{name}") for name in names]
            yield link, {row["id"]: {name: row[column] for name, column in columns} for row in rows}

    @cached_property
    def ends(self) -> list[tuple[Link, str, list[str]]]:
        """Each joined link, with the variable for its end and the properties to read there."""
        joins = enumerate(self.joins.items())
        return [(link, f"end{number}", sorted({"id", *names})) for number, (link, names) in joins]


def returned(kind: str, properties: Iterable[str]) -> str:
    return ", ".join(f"{value_of(kind, 'n', name)} AS {name}" for name in properties)


def each(kind: str, variable: str = "p") -> str:
    """A node for each id `i` in `$ids`."""
    return f"UNWIND $ids AS i MATCH ({variable}:{kind} {{id: i}})"


def expand(link: Link, passes: str) -> str:
    return f"{each(link.source)} OPTIONAL MATCH {link.pattern('p', 'n')} WHERE {passes}"


def counted(names: Names, where: Where | None, parameters: Parameters, carried: str) -> str:
    """Goes on from claims `n` to their matching support and voices."""
    matches = condition(names, "Statement", "s", statement_filter(where), parameters)
    return (
        f"WITH {carried} OPTIONAL MATCH (n)<-[:SUPPORTS]-(s:Statement)-[:FOUND_IN]->(post:Post) "
        f"WHERE {matches} WITH {carried}, "
        "count(DISTINCT post.id) AS matching_support, count(DISTINCT s.voice) AS matching_voices"
    )


def from_shortlist(shortlist: str, first: int | None = None) -> str:
    """The claims on the shortlist of `p`, or its first few."""
    listed = f"p.{shortlist}" if first is None else f"p.{shortlist}[0..{first:d}]"
    return f"UNWIND {listed} AS listed MATCH (n:Claim {{id: listed}})"


def shortlist_holder(names: Names, where: Where | None) -> tuple[str, str] | None:
    """The kind and id of a node to which all the claims that pass the filter belong."""
    for name, kind in SHORTLISTED.items():
        if value := ((where or {}).get(name) or {}).get("eq"):
            return kind, names.stored("Claim", name, value)
    return None


def is_one_test(where: Where | None) -> bool:
    return where is not None and len(where) == 1 and all(len(tests) == 1 for tests in where.values())
