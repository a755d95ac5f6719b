"""A stage's results, keyed by the text they came from, so that nothing is computed twice."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.workspace.engine import literal, rewrite
from folkgraph.workspace.files import atomically

Row = dict[str, object]
#: Gives the rows for each of the texts.
Compute = Callable[[list[str]], list[list[Row]]]


@dataclass(frozen=True)
class Cache:
    """Immutable Parquet parts in a folder that is named by the stage's model and settings.

    A row's `key` is the MD5 of the input text. An input's rows are all in one part; with no result, it has
    one row of nulls.
    """

    folder: Path
    schema: pa.Schema  # of a result, without the key

    def tasks(
        self,
        db: duckdb.DuckDBPyConnection,
        inputs: str,
        compute: Compute,
        shard_size: int,
        scratch: Path,
    ) -> list[Callable[[], None]]:
        """Tasks that fill in what is missing for the `key` and `text` rows of a table.

        Each task stores its own part, so a kill loses little.
        """
        missing = scratch / "missing.parquet"
        rows = f"SELECT DISTINCT key, text FROM {inputs} ANTI JOIN {self._parts()} USING (key)"
        db.execute(f"COPY ({rows}) TO {literal(missing)}")
        tasks: list[Callable[[], None]] = []
        for batch in pq.ParquetFile(missing, pre_buffer=False).iter_batches(shard_size):
            shard = scratch / f"{secrets.token_hex(8)}.parquet"
            pq.write_table(pa.table(batch), shard)
            tasks.append(partial(self._fill, compute, shard))
        return tasks

    def results(self, db: duckdb.DuckDBPyConnection, name: str) -> None:
        """Define the view `name` of all the results."""
        # Two processes may have computed the same input at once; the first part speaks for it.
        db.execute(f"""
            CREATE OR REPLACE VIEW {name} AS SELECT * EXCLUDE (filename) FROM {self._parts()}
            SEMI JOIN (SELECT key, min(filename) AS filename FROM {self._parts()} GROUP BY key)
            USING (key, filename)
        """)

    def store(self, rows: list[Row]) -> None:
        """Add results, each with its `key`, as one part."""
        table = pa.Table.from_pylist(rows, self.schema.insert(0, pa.field("key", pa.string())))
        with atomically(self.folder / f"{secrets.token_hex(8)}.parquet") as draft:
            pq.write_table(table, draft, compression="zstd")

    def keep_only(self, db: duckdb.DuckDBPyConnection, inputs: str) -> None:
        """Erase the results for every key that is not in a table."""
        unused = f"SELECT key, filename FROM {self._parts()} ANTI JOIN {inputs} USING (key)"
        db.execute(f"CREATE OR REPLACE TABLE unused AS {unused}")
        for (part,) in db.execute("SELECT DISTINCT filename FROM unused").fetchall():
            rewrite(db, Path(part), "key IN (SELECT key FROM unused)")

    def _fill(self, compute: Compute, shard: Path) -> None:
        inputs = pq.read_table(shard).to_pydict()
        results = zip(inputs["key"], compute(inputs["text"]), strict=True)
        self.store([row | {"key": key} for key, rows in results for row in rows or [{}]])

    def _parts(self) -> str:
        if not any(self.folder.glob("*.parquet")):
            self.store([])  # gives the columns their types
        files = ", ".join(map(literal, sorted(self.folder.glob("*.parquet"))))
        return f"read_parquet([{files}], filename = true)"
