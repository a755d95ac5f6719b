"""Counting findings from testimony. Publishing counts all of it, and a query what its filter names."""

import duckdb
import numpy as np
import pyarrow as pa

from folkgraph.analysis.associations import MOST_TERMS, log_odds_score
from folkgraph.analysis.distinctiveness import LEAST_VOICES, excess_q
from folkgraph.analysis.intervals import student_margins, wilson
from folkgraph.schema.graph import MEASURES, columns

QUOTATIONS = 3
_LOWEST = {"warmth": -1, "competence": -1, "harm": 0}
_MARGINS = ("voices", "overall", "own", "total")
#: A sum's last digits depend on its order. Rounding to this many first keeps them from deciding a tie.
_SURE = 10


def count_findings(
    db: duckdb.DuckDBPyConnection, described: str, testimony: str, scanned: int | None, subgroup: str = "true"
) -> pa.Table:
    """The rows of Finding that have a voice. `described` and `testimony` are tables in SQL.

    Only testimony that meets the condition `subgroup` is counted, but all of it is what that is set against.
    """
    means = ", ".join(f"avg({measure}) FILTER (counted) AS {measure}" for measure in MEASURES)
    rounded = ", ".join(f"round(round(avg({name}), {_SURE}), 4) AS {name}" for name in MEASURES)
    db.execute(f"""
        CREATE OR REPLACE TEMP VIEW heard AS SELECT *, {subgroup} AS counted FROM {testimony} t;
        CREATE OR REPLACE TEMP TABLE by_voice AS
        SELECT finding, sayer, entity, trait, holds, min(rank) FILTER (counted) AS best, {means}
        FROM heard WHERE role = 'for' GROUP BY ALL;
        CREATE OR REPLACE TEMP TABLE sizes AS
        SELECT entity, sum(least(said, {MOST_TERMS})) AS whole, sum(least(counted, {MOST_TERMS})) AS own
        FROM (SELECT entity, count(*) AS said, count(best) AS counted FROM by_voice GROUP BY entity, sayer)
        GROUP BY entity;
        CREATE OR REPLACE TEMP TABLE sides AS
        SELECT trait, holds, count(*) AS everywhere FROM by_voice GROUP BY ALL;
        CREATE OR REPLACE TEMP TABLE tallies AS
        SELECT finding, count(best) AS voices, count(*) AS said,
               min(best, {2 * QUOTATIONS}) AS ranks, {rounded}
        FROM by_voice GROUP BY finding HAVING voices > 0;
    """)
    rows = db.sql(f"""
        WITH others AS (
            SELECT finding, count(DISTINCT id) FILTER (role = 'for') AS posts,
                   count(DISTINCT sayer) FILTER (role = 'against') AS against,
                   count(*) FILTER (role = 'mention') AS mentions
            FROM heard WHERE counted GROUP BY finding
        ), sentences AS (
            SELECT finding, sentence, min(rank) AS rank
            FROM heard SEMI JOIN (SELECT unnest(ranks) AS rank FROM tallies) USING (rank)
            WHERE role = 'for' GROUP BY ALL
        ), quoted AS (
            SELECT finding, arg_min(sentence, rank, {QUOTATIONS}) AS quotations
            FROM sentences GROUP BY finding
        )
        SELECT f.id, f.text AS name, f.entity, f.kind, f.trait, f.facet, f.holds, f.text, t.voices,
               others.* EXCLUDE (finding), t.warmth, t.competence, t.harm, quoted.quotations,
               everywhere - said + t.voices AS overall, own::INT64 AS own,
               ((SELECT sum(whole) FROM sizes) - whole + own)::INT64 AS total
        FROM tallies t JOIN {described} f ON f.id = t.finding JOIN sizes USING (entity)
        JOIN sides USING (trait, holds) JOIN others USING (finding) JOIN quoted USING (finding)
    """).to_arrow_table()
    [(tests,)] = db.execute(f"""
        SELECT (SELECT count(*) FROM sizes WHERE own >= {LEAST_VOICES})
             * (SELECT count(*) FROM sides WHERE everywhere >= {LEAST_VOICES})
    """).fetchall()
    voices, overall, own, total = (rows[name].to_numpy().astype(float) for name in _MARGINS)
    scores = {
        "z": log_odds_score(voices, overall, own, total).round(4),
        "q": _significant_digits(excess_q(voices, overall, own, total, tests)) if len(rows) else voices,
        **_rates(rows["voices"].to_pylist(), scanned),
    }
    for name, values in scores.items():
        rows = rows.append_column(name, pa.array(values, pa.float64()))
    return rows.select(list(columns("Finding")))


def entity_means(db: duckdb.DuckDBPyConnection) -> pa.Table:
    """Each entity's mean of each measure over its voices, with Student's interval cut to the scale."""
    moments = ", ".join(f"avg({name}) AS {name}, stddev({name}) AS {name}_deviation" for name in MEASURES)
    rows = db.sql(f"SELECT entity AS id, count(*) AS scored, {moments} FROM scored_voices GROUP BY entity")
    found = rows.to_arrow_table()
    means = {"id": found["id"], "scored": found["scored"]}
    for name in MEASURES:
        mean, deviation = (found[column].to_numpy() for column in (name, f"{name}_deviation"))
        margin = student_margins(found["scored"].to_numpy(), deviation) if len(found) else mean
        ends = {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}
        means |= {column: end.clip(_LOWEST[name], 1).round(_SURE).round(4) for column, end in ends.items()}
    return pa.table(means)


def _rates(voices: list[int], scanned: int | None) -> dict[str, list[float | None]]:
    """An imported graph has voices, and no posts scanned."""
    rates = {
        count: [1000 * share for share in (count / scanned, *wilson(count, scanned))]
        for count in set(voices)
        if scanned and count <= scanned
    }
    return {
        name: [rates[count][place] if count in rates else None for count in voices]
        for place, name in enumerate(("per_thousand", "low", "high"))
    }


def _significant_digits(values: np.ndarray) -> list[float]:
    """Four, so that the graph's hash does not depend on a library's last bits."""
    return [float(f"{value:.4g}") for value in values.tolist()]
