"""Each statement's voice and terms as numbers, which a comparison counts many times faster than words.

It stands beside the graph, in no store, since it tells which statements share a voice.
"""

from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from folkgraph.workspace.engine import literal

TERM_INDEX = "term_index.parquet"


def write_term_index(db: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """Its rows are in the order of the graph's statements, and a term's number is its row among the terms."""
    statements, same_voice = (literal(folder / f"{name}.parquet") for name in ("Statement", "same_voice"))
    voices = db.sql(f"""
        SELECT hash(coalesce(sayer, id)) FROM read_parquet({statements}) s
        LEFT JOIN read_parquet({same_voice}) later USING (id) ORDER BY s.file_row_number
    """).to_arrow_table()[0]
    words = pq.read_table(folder / "Statement.parquet", columns=["terms"])[0].combine_chunks()
    numbers = pc.index_in(words.flatten(), pq.read_table(folder / "Term.parquet", columns=["id"])[0])
    index = {
        "voice": voices.combine_chunks().dictionary_encode().indices,
        "terms": pa.ListArray.from_arrays(words.offsets, numbers),
    }
    pq.write_table(pa.table(index), folder / TERM_INDEX, use_dictionary=False)
