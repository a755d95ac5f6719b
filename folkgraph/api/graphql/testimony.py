"""Resolvers for what stands behind a finding. Each keeps to the filter that the finding was reached with."""

from functools import partial
from typing import Any

from graphql import GraphQLResolveInfo

from folkgraph.api.graphql.connections import NESTED_FIRST, Page, list_page, page_of, span_of
from folkgraph.api.graphql.resolvers import field_key, reader_of, resolve_neighbour
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.narrowing import split_finding_filter
from folkgraph.graph.query.node_types import LINKS, PROPERTIES
from folkgraph.graph.query.ordering import order_of
from folkgraph.graph.query.reader import Row

# The modules that count are imported late: most requests need neither DuckDB nor NumPy.


def resolve_opposite(finding: Row, info: GraphQLResolveInfo) -> Row | None:
    def read(ids: list[str]) -> dict[tuple[str, str, bool], Row]:
        rows = finding.batch.graph.nodes("Finding", ids)
        where = {name: {"in": sorted({row[name] for row in rows})} for name in ("entity", "trait")}
        most = 2 * len(where["entity"]["in"]) * len(where["trait"]["in"])
        narrowed = {**where, **split_finding_filter(finding.batch.where)[1]}
        listing = Listing("Finding", narrowed, order_of("Finding"), most, None, list(PROPERTIES["Finding"]))
        found = reader_of("Finding", info, narrowed).find(listing)
        return {(row["entity"], row["trait"], row["holds"]): row for row in found}

    return finding.batch.shared("opposite", read).get(
        (finding["entity"], finding["trait"], not finding["holds"])
    )


def resolve_quotes(
    finding: Row, info: GraphQLResolveInfo, side: Any, first: int | None, after: str | None = None
) -> Page[Row]:
    from folkgraph.graph.summaries.testimony import quotes

    batch, span = finding.batch, span_of(NESTED_FIRST if first is None else first, after)
    read = partial(quotes, batch.graph, batch.where, side.value, span)
    total, rows = batch.shared(field_key(info), read).get(finding["id"], (0, []))
    return page_of(rows, span, total)


def resolve_voices_by(by: Any, finding: Row, info: GraphQLResolveInfo, **paging: Any) -> Page[dict[str, Any]]:
    from folkgraph.graph.summaries.testimony import voices_by

    read = partial(voices_by, finding.batch.graph, finding.batch.where, by)
    return list_page(finding.batch.shared(by, read).get(finding["id"], []), **paging)


def resolve_subgroups(entity: Row, info: GraphQLResolveInfo) -> list[dict[str, Any]]:
    from folkgraph.graph.summaries.testimony import subgroups

    read = partial(subgroups, entity.batch.graph)
    return entity.batch.shared("subgroups", read).get(entity["id"], [])


def resolve_quote_link(name: str, quote: Row, info: GraphQLResolveInfo) -> Row | None:
    """A quote is a statement or a mention, and each has its own link of this name."""
    return resolve_neighbour(LINKS[quote.batch.kind][name], quote, info)


def resolve_quote_harm(quote: Row, info: GraphQLResolveInfo) -> float | None:
    scored = quote if quote.batch.kind == "Mention" else resolve_quote_link("claim", quote, info)
    return scored["harm"] if scored else None
