"""Drawing claims to rate, as StereoKG does: as many singletons as clusters."""

from collections.abc import Sequence

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import Subject
from folkgraph.workspace.engine import engine
from folkgraph.workspace.workspace import Workspace

# Each claim draws a lot from the seed and its id. The strata take turns, and so do the entities within a
# stratum if asked; one that runs out leaves its turns to the others.
_DRAW = """
    WITH lots AS (
        SELECT id, text, derivation, if($by_entity, entity, '') AS cell, md5($seed || ' ' || id) AS lot
        FROM read_parquet($claims) WHERE $among IS NULL OR id IN (SELECT unnest($among::VARCHAR[]))
    ), turns AS (
        SELECT *, row_number() OVER (PARTITION BY derivation, cell ORDER BY lot) AS turn FROM lots
    )
    SELECT id, text, derivation FROM turns
    ORDER BY row_number() OVER (PARTITION BY derivation ORDER BY turn, md5($seed || ' ' || cell)), derivation
    LIMIT $size
"""


def draw_claims(
    ws: Workspace, size: int, seed: int, by_entity: bool = False, among: Sequence[str] | None = None
) -> list[Subject]:
    """`size` claims, or all that there are. `among` holds the ids to draw from, if not every claim."""
    folder = ws.graph_folder()
    if folder is None:
        raise FolkgraphError("there are no claims to rate: run `folkgraph ingest` first")
    asked = {"size": size, "seed": str(seed), "by_entity": by_entity, "among": among}
    with engine(ws.root) as db:
        rows = db.execute(_DRAW, asked | {"claims": str(folder / "Claim.parquet")}).fetchall()
    return [Subject(*row) for row in rows]
