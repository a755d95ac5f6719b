"""Drawing claims to rate, as StereoKG does: as many singletons as clusters.

A cluster has several voices. A claim that one author or one copied text repeats is a singleton.
"""

from dataclasses import dataclass
from pathlib import Path

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.selection import selected_claims
from folkgraph.rating.sheets import check_sheet, write_sheet
from folkgraph.rating.studies import create_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import CLAIM_RUBRIC, Subject
from folkgraph.workspace.engine import engine
from folkgraph.workspace.workspace import Workspace

# Claims are shuffled by a hash of the seed and their id. The strata alternate, and so do the entities within
# a stratum if asked; where one runs out, the others give more.
_DRAW = """
    WITH shuffled AS (
        SELECT id, text, if(voices > 1, 'cluster', 'singleton') AS stratum,
               if($by_entity, entity, '') AS cell, md5($seed || ' ' || id) AS chance
        FROM read_parquet($claims) WHERE $among IS NULL OR id IN (SELECT unnest($among::VARCHAR[]))
    ), turns AS (
        SELECT *, row_number() OVER (PARTITION BY stratum, cell ORDER BY chance) AS turn FROM shuffled
    )
    SELECT id, text, stratum FROM turns
    ORDER BY row_number() OVER (PARTITION BY stratum ORDER BY turn, md5($seed || ' ' || cell)), stratum
    LIMIT $size
"""


@dataclass(frozen=True, slots=True)
class Sample:
    """A study's number, and how many of its items are of each kind."""

    study: int
    items: int
    singleton: int
    cluster: int
    repeats: int


def sample_claims(
    ws: Workspace,
    where: Where | None,
    size: int,
    seed: int = 0,
    repeats: int | None = None,
    by_entity: bool = False,
    sheet: Path | None = None,
    overwrite: bool = False,
) -> Sample:
    """Draw a study of `size` claims that pass the filter, or of all that there are, and write its sheet."""
    if sheet:
        check_sheet(sheet, overwrite)
    claims = draw_claims(ws, size, seed, by_entity, where)
    study = create_study(ws, CLAIM_RUBRIC, claims, seed, repeats)
    if sheet:
        write_sheet(study, sheet, overwrite)
    items, clusters = len(study.items), sum(claim.stratum == "cluster" for claim in claims)
    return Sample(study.number, items, len(claims) - clusters, clusters, items - len(claims))


def draw_claims(
    ws: Workspace, size: int, seed: int, by_entity: bool, where: Where | None = None
) -> list[Subject]:
    folder = ws.graph_folder()
    if folder is None:
        raise FolkgraphError("there are no claims to rate: run `folkgraph ingest` first")
    asked = {"size": size, "seed": str(seed), "by_entity": by_entity, "among": selected_claims(ws, where)}
    with engine(ws.root) as db:
        rows = db.execute(_DRAW, asked | {"claims": str(folder / "Claim.parquet")}).fetchall()
    return [Subject(*row) for row in rows]
