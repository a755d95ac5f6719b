"""What the report and the datasheet both say of a selection."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

from folkgraph.analysis.intervals import mean_interval
from folkgraph.graph.build.findings import entity_means
from folkgraph.graph.exports.selection import Selection, selected
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.in_sql import parquet
from folkgraph.graph.summaries.portrayal import scored_voices
from folkgraph.ingest.parts import read_report
from folkgraph.ingest.registry import registered_sources
from folkgraph.report.funnel import Funnel, funnel_of
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.dataset import DatasetSettings
from folkgraph.workspace.workspace import Workspace

Row = dict[str, Any]

#: What raters judge, with the top of each scale.
_SCALES = {
    "coh": ("Coherence", 2),
    "com": ("Completeness", 2),
    "dom": ("Fit to the domain", 2),
    "cr1": ("Heard before", 1),
    "cr2": ("Believed to be true", 4),
}


@dataclass(frozen=True)
class Facts:
    about: DatasetSettings
    graph: str  # its content hash
    where: Where | None
    provenance: Row  # the version, settings and models of the whole build
    funnel: Funnel | None
    posts_scanned: int
    counts: Row  # of the selection's claims, statements and posts, with its first and last time
    sources: list[Row]
    communities: list[Row]
    groups: list[Row]  # the entities that the selection is about, with their means in it; most posts first
    ratings: list[Row]
    error_rates: list[Row]

    @property
    def citation(self) -> str:
        parts = [
            self.about.creator,
            self.about.title,
            f"folkgraph graph {self.graph}",
            str(date.today().year),
        ]
        return ". ".join(filter(None, parts)) + "."


def facts_of(ws: Workspace, where: Where | None) -> Facts:
    with selected(ws, where, "statements") as selection:
        selection.db.execute(f"""
            CREATE VIEW claims AS FROM Claim WHERE {selection.is_chosen("Claim", "id")};
            CREATE TABLE said AS
            SELECT made.source AS statement, made.target AS claim, Post.id AS post, Post.source, community,
                created
            FROM SUPPORTS made JOIN FOUND_IN found USING (source) JOIN Post ON Post.id = found.target
            WHERE made.target IN (SELECT id FROM claims) AND {selection.is_chosen("Statement", "made.source")}
        """)
        (counts,) = _rows(
            selection,
            """SELECT count(DISTINCT claim) AS claims, count(*) AS statements, count(DISTINCT post) AS posts,
                min(created)::DATE AS first, max(created)::DATE AS last FROM said""",
        )
        communities = "SELECT community AS name, count(DISTINCT post) AS posts FROM said WHERE name NOTNULL"
        (scanned,) = _rows(selection, "SELECT coalesce(max(posts_scanned), 0) AS posts FROM Entity")
        return Facts(
            ws.settings.dataset,
            selection.hash,
            where,
            selection.provenance,
            funnel_of(selection.provenance.get("funnel")),
            scanned["posts"],
            counts,
            _sources(ws, selection),
            _rows(selection, f"{communities} GROUP BY name ORDER BY posts DESC, name"),
            _groups(selection),
            _ratings(selection),
            _error_rates(selection.provenance),
        )


def check_unchanged(ws: Workspace, facts: Facts) -> None:
    """The parts of a report are read one after another, and must be of one graph."""
    if (folder := ws.graph_folder()) and folder.name != facts.graph:
        raise FolkgraphError("another graph was published meanwhile: run the command again")


def _rows(selection: Selection, sql: str) -> list[Row]:
    return list(selection.db.sql(sql).to_arrow_table().to_pylist())


def _groups(selection: Selection) -> list[Row]:
    table, chosen = partial(parquet, selection.folder), "s.id IN (SELECT statement FROM said)"
    selection.db.execute(f"CREATE VIEW scored_voices AS {scored_voices(table, chosen, 'entity, sayer')}")
    selection.db.register("means", entity_means(selection.db))
    return _rows(
        selection,
        """SELECT name, posts, means.* FROM (
            SELECT entity AS id, count(DISTINCT post) AS posts FROM said JOIN claims ON id = claim GROUP BY 1
        ) JOIN Entity USING (id) LEFT JOIN means USING (id) ORDER BY posts DESC, name""",
    )


def _sources(ws: Workspace, selection: Selection) -> list[Row]:
    """By name alone, since a path may hold its owner's."""
    records = Counter[str]()
    for source in registered_sources(ws):
        records[source.columns.source_name or Path(source.path).name] += read_report(ws, source).posts
    posts = dict(selection.db.execute("SELECT source, count(DISTINCT post) FROM said GROUP BY 1").fetchall())
    names = sorted(filter(None, {*records, *posts}))
    return [{"name": name, "records": records.get(name), "posts": posts.get(name, 0)} for name in names]


def _ratings(selection: Selection) -> list[Row]:
    """Each scale's mean over the claims rated, with people and models apart."""
    rated = "Rating JOIN RATES ON source = id WHERE target IN (SELECT id FROM claims)"
    summaries = []
    for scale, (name, top) in _SCALES.items():
        means = f"SELECT kind, avg({scale}) AS mean, list(rater) AS raters FROM {rated} AND {scale} NOTNULL"
        for kind, scores, raters in selection.db.execute(f"""
            SELECT kind, list(mean ORDER BY mean), list_unique(flatten(list(raters)))
            FROM ({means} GROUP BY kind, target) GROUP BY kind ORDER BY kind DESC
        """).fetchall():
            low, high = mean_interval(scores, 0, top)
            summary = {"scale": name, "top": top, "kind": kind, "claims": len(scores), "raters": raters}
            summaries.append(summary | {"mean": sum(scores) / len(scores), "low": low, "high": high})
    return summaries


def _error_rates(provenance: Row) -> list[Row]:
    """Each was measured with the default of a setting, and says nothing of another choice."""
    declared = tomllib.loads((Path(__file__).parent / "error_rates.toml").read_text(encoding="utf-8"))
    settings = provenance["settings"]
    return [
        rate
        for rate in declared["rate"]
        if all(
            settings.get(table, {}).get(name) == value
            for table, values in rate.get("settings", {}).items()
            for name, value in values.items()
        )
    ]
