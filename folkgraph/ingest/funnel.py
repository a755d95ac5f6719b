"""The funnel: how many records reached each stage, and why the others did not."""

import json
from dataclasses import dataclass
from typing import Any

from folkgraph.ingest.parts import read_report
from folkgraph.ingest.stage import Run
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True)
class Funnel:
    """Counts for the whole workspace."""

    posts: int  # every record read
    candidates: int  # sentences that name an entity, and imported rows
    statements: int
    mentions: int  # statements that do not assert, and so support no claim
    clusters: int  # claims that several posts make
    claims: int
    dropped: dict[str, int]


@dataclass(frozen=True)
class SourceReport:
    """What came of reading one of the files given."""

    path: str
    posts: int
    problems: list[str]  # where its bad lines are


@dataclass(frozen=True)
class Outcome(Funnel):
    """The funnel, with news of the run that led to it."""

    sources: list[SourceReport]
    gone: list[str]  # registered files that needed reading again, and have gone or changed


def count_funnel(run: Run) -> Funnel:
    """Of a build whose tables were just filled. Publishing takes the hidden claims out."""
    return Funnel(
        posts=sum(read_report(run.ws, source).posts for source in run.sources),
        candidates=run.count("candidates") + run.count("unread") + run.count("imported"),
        statements=run.count("built_statements"),
        mentions=run.count("voiced WHERE claim IS NULL"),
        clusters=run.count("(SELECT 1 FROM built_statements GROUP BY claim HAVING count(DISTINCT post) > 1)"),
        claims=run.count("built_claims"),
        dropped=dict(sorted((+run.dropped).items(), key=lambda item: (-item[1], item[0]))),
    )


def published_funnel(ws: Workspace) -> dict[str, Any]:
    with ws.lock("publish"):  # or another process could replace the graph meanwhile
        folder = ws.graph_folder()
        assert folder
        return dict(json.loads((folder / "provenance.json").read_bytes())["funnel"])
