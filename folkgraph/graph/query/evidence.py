"""Claims with their first statements and those statements' posts, in one query: the commonest request."""

from collections.abc import Sequence
from operator import itemgetter
from typing import TYPE_CHECKING

from folkgraph.graph.query.filters import Parameters
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.node_types import EVIDENCE

if TYPE_CHECKING:
    from folkgraph.graph.query.reader import Batch, Graph, Row


def read_with_evidence(
    graph: "Graph", claims: str, parameters: Parameters, columns: Sequence[str], evidence: Listing
) -> "tuple[list[Row], dict[str, list[Row]]]":
    """The claims `n` that some Cypher matches, in no order, and the page of statements of each."""
    answer = graph.answer(f"{claims} {_cypher(columns, evidence)}", parameters)
    batch, statements = graph.batch("Claim"), graph.batch("Statement")
    ends: list[tuple[list[str], Batch, dict[str, Row]]] = [
        (names, graph.batch(link.target), statements.keep(link, {})) for link, _, names in evidence.ends
    ]
    rows: list[Row] = []
    pages: dict[str, list[Row]] = {}
    claim_id, start = columns.index("id"), len(columns)
    for values in sorted(answer.rows, key=itemgetter(start + evidence.columns.index("id"))):
        if (page := pages.get(values[claim_id])) is None:
            rows.append(batch.add(zip(columns, values, strict=False)))
            page = pages[values[claim_id]] = []
        rest = iter(values[start:])  # of which each node takes as many as it has names
        page.append(statement := statements.add(zip(evidence.columns, rest, strict=False)))
        for names, end, by_statement in ends:
            by_statement[statement["id"]] = end.add(zip(names, rest, strict=False))
    batch.keep(EVIDENCE, (evidence, pages))
    return rows, pages


def _cypher(columns: Sequence[str], evidence: Listing) -> str:
    links = " ".join(link.follow("s", end) for link, end, _ in evidence.ends)
    nodes = [("n", columns), ("s", evidence.columns), *(end[1:] for end in evidence.ends)]
    return (
        f"UNWIND n.first_statements[0..{evidence.limit:d}] AS said MATCH (s:Statement {{id: said}}) {links} "
        f"RETURN {', '.join(f'{variable}.{name}' for variable, names in nodes for name in names)}"
    )
