"""Knowing a post that version 0.1 forgot, in a table that was saved again since.

Its tombstone is only a hash of the row: its id, community, time, text and, without an id, its author. So each
new row is hashed as it may have been before a spreadsheet cut its time short, or before it gained one column.
"""

from pathlib import Path

import duckdb
import pyarrow as pa

from folkgraph.ingest.sources.identity.forgetting import untraced, with_copies
from folkgraph.workspace.engine import literal
from folkgraph.workspace.tombstones import add_tombstones, tombstones
from folkgraph.workspace.workspace import Workspace

_MATCHES = """
    WITH wanted AS (SELECT right(id, 16) AS hash, nullif(id[6:-18], '') AS own_id FROM older_tombstones),
    rows AS (
        SELECT *, left(row_id, 64) IN (SELECT own_id FROM wanted) AS has_that_id FROM read_parquet({posts})
        WHERE content IS NOT NULL AND (has_that_id OR EXISTS (FROM wanted WHERE own_id IS NULL))
    ),
    earlier AS (
        SELECT *, '' AS added, created + to_seconds(unnest(CASE
            WHEN created = created::DATE AND has_that_id THEN range(24 * 3600)
            WHEN second(created) = 0 THEN range(-30, 60)  -- rounded, or cut off
            ELSE [0] END)) AS time
        FROM rows
        UNION ALL SELECT *, unnest(['id', 'community', 'time', 'author']), created FROM rows
    )
    SELECT arg_min(id, (added, nth)) FROM earlier JOIN wanted ON hash = left(md5(concat_ws(
        chr(31), if(added = 'id', NULL, row_id), if(added = 'community', NULL, community),
        if(added = 'time', NULL, time), text,
        if(added = 'id' OR row_id IS NULL AND added <> 'author', signature, NULL)
    )), 16) GROUP BY hash
    UNION SELECT id FROM rows WHERE content IN (SELECT hash FROM wanted)
"""


def trace_older_tombstones(ws: Workspace, db: duckdb.DuckDBPyConnection, part: Path) -> None:
    """Give each such post in a new part a tombstone of the present kind, which holds however it is saved."""
    older = [id for id in untraced(tombstones(ws)[0]) if id.startswith("file:")]
    if older and (posts := part / "posts.parquet").exists():
        db.register("older_tombstones", pa.table({"id": older}))
        if found := {id for (id,) in db.execute(_MATCHES.format(posts=literal(posts))).fetchall()}:
            meant = with_copies(db, [part], found, set())
            with ws.ledger.write() as ledger:
                add_tombstones(ledger, *meant.tombstones)
