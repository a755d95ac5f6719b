"""The report: one page with no script, which asks no server for anything."""

from dataclasses import dataclass
from pathlib import Path

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import finding_filter
from folkgraph.graph.query.reader import open_graph
from folkgraph.graph.summaries.findings import chosen_findings
from folkgraph.graph.summaries.trends import UncountedError, list_trends
from folkgraph.report.facts import check_unchanged, facts_of
from folkgraph.report.group_map import group_map
from folkgraph.report.rendering import render
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.outputs import check_output, output_file
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True)
class Reported:
    findings: int  # in the selection, of which the page shows the first
    graph: str


def write_report(
    ws: Workspace,
    path: Path,
    where: Where | None = None,
    *,
    limit: int = 50,
    quotes: bool = False,
    overwrite: bool = False,
) -> Reported:
    """`limit` is the most findings, and the most trends, that are shown."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise FolkgraphError(f"{path}: the name of a report ends in .html")
    check_output(path, overwrite)
    facts, of_findings = facts_of(ws, where), finding_filter(where or {})
    with open_graph(ws) as graph:
        findings = chosen_findings(ws, graph, of_findings).sort_by(
            [("voices", "descending"), ("id", "ascending")]
        )
        try:
            trends = list_trends(ws, graph, of_findings)
        except UncountedError:
            trends = None
    page = render(
        "report.html",
        facts,
        findings=findings.slice(0, limit).to_pylist(),
        finding_count=len(findings),
        trends=trends,
        limit=limit,
        map=group_map(facts.groups),
        quotes=quotes,
    )
    check_unchanged(ws, facts)
    with output_file(path, overwrite) as draft:
        draft.write_text(page, encoding="utf-8")
    return Reported(len(findings), facts.graph)
