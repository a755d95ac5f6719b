"""Giving the parts of a workspace of format 1 what identity needs, without their source files."""

from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from folkgraph.ingest.sources.query import define_macros
from folkgraph.ingest.sources.stored import POSTS, numbered_posts
from folkgraph.workspace.engine import literal
from folkgraph.workspace.files import atomically

_POSTS = r"""
    SELECT * REPLACE (
        CASE WHEN NOT is_personal(community) THEN community END AS community,
        CASE WHEN is_native THEN url END AS url,
        CASE WHEN is_personal(own_id) THEN 'file:' || content ELSE id END AS id
    ),
        CASE
            WHEN starts_with(id, 'reddit:') THEN reddit_key(id[9], own_id)
            WHEN is_native THEN x_key(own_id)
            ELSE md5_number_lower(id)
        END AS key,
        if(is_native, 'native', if(is_scientific(own_id), 'rounded', 'table')) AS id_kind,
        wording(text) AS wording,
        CASE WHEN id_kind <> 'rounded' THEN row_mark(own_id) END AS row_mark,
        CASE WHEN NOT is_native THEN md5_number_lower(url) END AS link_mark,
        CASE WHEN NOT is_native THEN url END AS own_url,
        CASE WHEN NOT is_personal(own_id) THEN own_id END AS row_id,
        NULL::VARCHAR AS name,
        MAP {}::MAP(VARCHAR, VARCHAR) AS columns
    FROM (
        SELECT *, NOT starts_with(id, 'file:') AS is_native,
            CASE WHEN NOT is_native THEN right(id, 16) END AS content,
            nullif(if(is_native, regexp_replace(id, '^(x:|reddit:t\d_)', ''), id[6:-18]), '') AS own_id
        FROM earlier_posts
    )
"""


def upgrade_part(db: duckdb.DuckDBPyConnection, part: Path, source: str) -> None:
    """It can be repeated. The census stays as it is, but for communities that name a person."""
    posts, census = part / "posts.parquet", part / "census.parquet"
    if "wording" in pq.read_schema(posts).names:
        return
    define_macros(db)
    rows = f"FROM read_parquet({literal(census)})"
    if db.execute(f"FROM (SELECT DISTINCT community {rows}) WHERE is_personal(community)").fetchone():
        with atomically(census) as draft:
            unnamed = "CASE WHEN NOT is_personal(community) THEN community END AS community"
            db.execute(f"COPY (SELECT * REPLACE ({unnamed}) {rows}) TO {literal(draft)} (FORMAT parquet)")
    with db.cursor() as own, atomically(posts) as draft, pq.ParquetWriter(draft, POSTS) as writer:
        for batch in pq.ParquetFile(posts).iter_batches():
            db.register("earlier_posts", batch)
            writer.write_table(numbered_posts(own, db.sql(_POSTS).to_arrow_table(), source))
