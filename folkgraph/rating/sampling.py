"""Drawing what is to be rated: claims, or their assignments to findings.

As in StereoKG, there are as many singletons as clusters among claims. A cluster has several voices:
a claim that one author or one copied text repeats is a singleton.
"""

from dataclasses import dataclass
from pathlib import Path

from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.selection import selected_claims
from folkgraph.rating.report import STRATA
from folkgraph.rating.sheets import check_sheet, write_sheet
from folkgraph.rating.studies import create_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import ASSIGNMENT_RUBRIC, CLAIM_RUBRIC, Rubric, Subject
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
_DRAW_ASSIGNMENTS = """
    WITH shuffled AS (
        SELECT Claim.id, Claim.text || ' → ' || Finding.text AS text, origin,
               if($by_entity, Claim.entity, '') AS cell, md5(concat_ws(' ', $seed, source, target)) AS chance
        FROM read_parquet($claims) Claim
        JOIN read_parquet($folder || '/EVIDENCE_FOR.parquet') ON source = Claim.id
        JOIN read_parquet($folder || '/Finding.parquet') Finding ON Finding.id = target
        JOIN read_parquet($folder || '/Trait.parquet') Trait ON Trait.id = Finding.trait
        WHERE Finding.voices >= $least AND ($among IS NULL OR Claim.id IN (SELECT unnest($among::VARCHAR[])))
    )
    SELECT id, text, origin FROM shuffled
    ORDER BY row_number() OVER (PARTITION BY cell ORDER BY chance), chance LIMIT $size
"""


@dataclass(frozen=True, slots=True)
class Sample:
    study: int  # its number
    rubric: Rubric
    strata: dict[str, int]  # how many distinct items are of each kind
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
    finding_voices: int | None = None,
) -> Sample:
    """Draw a study of `size` claims that pass the filter, or of all that there are, and write its sheet.

    With `finding_voices`, it is a study of their assignments to findings of at least so many voices.
    """
    if sheet:
        check_sheet(sheet, overwrite)
    if finding_voices is None:
        rubric, subjects = CLAIM_RUBRIC, draw_claims(ws, size, seed, by_entity, where)
    else:
        asked = {"size": size, "seed": str(seed), "by_entity": by_entity, "least": finding_voices}
        rubric = ASSIGNMENT_RUBRIC
        subjects = _draw(ws, _DRAW_ASSIGNMENTS, where, folder=str(ws.graph_folder()), **asked)
    study = create_study(ws, rubric, subjects, seed, repeats)
    if sheet:
        write_sheet(study, sheet, overwrite)
    strata = {name: sum(each.stratum == name for each in subjects) for name in STRATA[rubric.name]}
    return Sample(study.number, rubric, strata, len(study.items) - len(subjects))


def draw_claims(
    ws: Workspace, size: int, seed: int, by_entity: bool, where: Where | None = None
) -> list[Subject]:
    return _draw(ws, _DRAW, where, size=size, seed=str(seed), by_entity=by_entity)


def _draw(ws: Workspace, query: str, where: Where | None, **asked: object) -> list[Subject]:
    folder = ws.graph_folder()
    if folder is None:
        raise FolkgraphError("there are no claims to rate: run `folkgraph ingest` first")
    asked |= {"among": selected_claims(ws, where), "claims": str(folder / "Claim.parquet")}
    with engine(ws.root) as db:
        return [Subject(*row) for row in db.execute(query, asked).fetchall()]
