"""The report: one page with no script, which asks no server for anything."""

from dataclasses import dataclass
from pathlib import Path

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.narrowing import finding_filter
from folkgraph.graph.query.reader import open_graph
from folkgraph.graph.summaries.findings import open_findings
from folkgraph.graph.summaries.trends import courses, list_trends
from folkgraph.report.facts import Row, check_unchanged, facts_of
from folkgraph.report.group_map import group_map
from folkgraph.report.rendering import render
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.outputs import check_output, output_file
from folkgraph.workspace.workspace import Workspace

_CLEAR = 0.05  # the q at or below which a finding is called distinctive, or a trend clear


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
    if path.suffix.lower() not in (".html", ".htm"):
        raise FolkgraphError(f"{path}: the name of a report ends in .html")
    check_output(path, overwrite)
    page, reported = report_page(ws, where, limit, quotes)
    with output_file(path, overwrite) as draft:
        draft.write_text(page, encoding="utf-8")
    return reported


def report_page(
    ws: Workspace, where: Where | None, limit: int = 50, quotes: bool = False
) -> tuple[str, Reported]:
    """`limit` is the most findings, and the most trends, that are shown."""
    facts, of_findings = facts_of(ws, where), finding_filter(where or {})
    with open_graph(ws) as graph:
        with open_findings(graph, of_findings) as counted:
            findings = counted.rows(f"FROM {counted.chosen} ORDER BY voices DESC, id")
            read = counted.census and counted.rows(f"SELECT sum(posts)::INT64 AS posts FROM {counted.census}")
        tested = list_trends(graph, of_findings) if read else None
        clear = [trend for trend in tested or () if trend.q <= _CLEAR]
        by_year = courses(graph, of_findings, "year", [trend.id for trend in clear[:limit]]) if clear else {}
    page = render(
        "report.html",
        facts,
        posts_read=read[0]["posts"] if read else None,
        findings=findings,
        highlights=_highlights(findings),
        clear=_CLEAR,
        tested=tested,
        trends=clear,
        courses=by_year,
        map=group_map(facts.groups),
        limit=limit,
        quotes=quotes,
    )
    check_unchanged(ws, facts)
    return page, Reported(len(findings), facts.graph)


def _highlights(findings: list[Row]) -> list[tuple[Row, list[str]]]:
    """The findings that lead in something, each with all that it leads in."""
    disputed = sorted(findings, key=lambda finding: -min(finding["voices"], finding["against"]))
    by_z = sorted(findings, key=lambda finding: -finding["z"])
    rankings = {
        "most said": findings,
        "most disputed": [finding for finding in disputed if finding["against"]],
        "most distinctive of its group": [finding for finding in by_z if finding["q"] <= _CLEAR],
    }
    leaders: dict[str, tuple[Row, list[str]]] = {}
    for name, ranking in rankings.items():
        if ranking:
            leaders.setdefault(ranking[0]["id"], (ranking[0], []))[1].append(name)
    return list(leaders.values())
