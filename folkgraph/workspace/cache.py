"""Results, keyed by the text that they came from, so that nothing is computed twice."""

import hashlib
import math
import secrets
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.workspace.engine import engine, literal, rewrite
from folkgraph.workspace.files import atomically, scratch_folder

Row = dict[str, Any]
#: Gives the rows for each of the texts, and None for one that is to be asked again next time. Or, which is
#: faster, a table with one row for each.
Compute = Callable[[list[str]], Sequence[list[Row] | None] | pa.Table]
#: Runs picklable tasks, here or elsewhere.
RunTasks = Callable[[list[Callable[[], None]]], object]


def text_key(text: str) -> str:
    return hashlib.md5(text.encode()).hexdigest()


def _in_turn(tasks: list[Callable[[], None]]) -> None:
    for task in tasks:
        task()


@dataclass(frozen=True)
class Cache:
    """Immutable Parquet parts in a folder that is named by the model and settings behind the results.

    A row's `key` is the MD5 of the input text. An input's rows are all in one part; with no result, it has
    one row of nulls.
    """

    folder: Path
    schema: pa.Schema = field(compare=False)  # of a result, without the key

    def get(
        self, texts: Sequence[str], compute: Compute, shard_size: int, run: RunTasks = _in_turn
    ) -> list[list[Row]]:
        """The rows of each text, computed where they are missing. A result that was not kept has none."""
        keys = list(map(text_key, texts))
        known = defaultdict(list)
        with scratch_folder(self.folder) as spill, engine(spill) as db:
            columns = [pa.array(column, pa.string()) for column in (keys, texts)]
            db.register("asked", pa.table(columns, ["key", "text"]))
            self.fill(db, "asked", compute, shard_size, run)
            self.results(db, "known")
            for row in db.sql("FROM known SEMI JOIN asked USING (key)").to_arrow_table().to_pylist():
                known[row.pop("key")].append(row)
        return [known[key] for key in keys]

    def known(self, texts: Sequence[str]) -> list[list[Row]]:
        """The rows of each text, and none where it is missing."""
        return self.get(texts, lambda _: (), len(texts) + 1, run=lambda _: None)

    def fill(
        self, db: duckdb.DuckDBPyConnection, inputs: str, compute: Compute, shard_size: int, run: RunTasks
    ) -> None:
        """Compute what is missing for the `key` and `text` rows of a table.

        Each shard is stored when it is done, so a kill loses little.
        """
        with scratch_folder(self.folder) as scratch:
            run(self._tasks(db, inputs, compute, shard_size, scratch))

    def _tasks(
        self, db: duckdb.DuckDBPyConnection, inputs: str, compute: Compute, shard_size: int, scratch: Path
    ) -> list[Callable[[], None]]:
        missing = scratch / "missing.parquet"
        # Few texts come twice. The others pass straight to the file, and take no memory.
        db.execute(f"""
            CREATE OR REPLACE TEMP TABLE missing_keys AS
            SELECT key, count(*) > 1 AS is_repeated FROM {inputs} ANTI JOIN {self._parts()} USING (key)
            GROUP BY key
        """)
        if not db.execute("FROM missing_keys LIMIT 1").fetchone():
            return []
        rows = f"key, text FROM {inputs} SEMI JOIN (FROM missing_keys WHERE is_repeated = {{}}) USING (key)"
        db.execute(f"""
            COPY (SELECT {rows.format(False)} UNION ALL SELECT DISTINCT {rows.format(True)})
            TO {literal(missing)} (ROW_GROUP_SIZE {shard_size}, COMPRESSION uncompressed)
        """)
        file = pq.read_metadata(missing)
        return [
            partial(self._compute_shard, compute, missing, group, start, size)
            for group in range(file.num_row_groups)
            for start, size in _shards(file.row_group(group).num_rows, shard_size)
        ]

    def results(self, db: duckdb.DuckDBPyConnection, name: str) -> None:
        """Define the view `name` of all the results."""
        parts = self._parts()
        # Two processes may have computed the same input at once; the first part speaks for it.
        db.execute(f"""
            CREATE OR REPLACE TABLE {name}_twice AS SELECT key AS repeated, min(file_index) AS first
            FROM {parts} GROUP BY key HAVING first < max(file_index);
            CREATE OR REPLACE VIEW {name} AS
            FROM {parts} ANTI JOIN {name}_twice ON key = repeated AND file_index > first
        """)

    def store(self, rows: list[Row]) -> None:
        """Add results, each with its `key`, as one part."""
        self._write(pa.Table.from_pylist(rows, self._keyed))

    def adopt(self, db: duckdb.DuckDBPyConnection, results: str) -> None:
        """Add those of a table's results that are missing, as one part."""
        rows = f"FROM {results} ANTI JOIN {self._parts()} USING (key)"
        with atomically(self._new_part()) as draft:
            db.execute(f"COPY ({rows}) TO {literal(draft)} (COMPRESSION zstd, COMPRESSION_LEVEL 1)")

    def keep_only(self, db: duckdb.DuckDBPyConnection, inputs: str) -> None:
        """Erase the results for every key that is not in a table."""
        unused = f"SELECT key, filename FROM {self._parts()} ANTI JOIN {inputs} USING (key)"
        db.execute(f"CREATE OR REPLACE TABLE unused AS {unused}")
        for (part,) in db.execute("SELECT DISTINCT filename FROM unused").fetchall():
            rewrite(db, Path(part), "key IN (SELECT key FROM unused)")

    def _compute_shard(self, compute: Compute, file: Path, group: int, start: int, size: int) -> None:
        inputs = pq.ParquetFile(file).read_row_group(group).slice(start, size).to_pydict()
        results = compute(inputs["text"])
        if isinstance(results, pa.Table):
            self._write(results.add_column(0, "key", [inputs["key"]]).cast(self._keyed))
        else:
            keyed = zip(inputs["key"], results, strict=True)
            self.store(
                [row | {"key": key} for key, rows in keyed if rows is not None for row in rows or [{}]]
            )

    @property
    def _keyed(self) -> pa.Schema:
        return self.schema.insert(0, pa.field("key", pa.string()))

    def _write(self, results: pa.Table) -> None:
        # Vectors neither repeat nor shrink, and trying would slow every reading of them.
        packed = [each.name for each in results.schema if not pa.types.is_list(each.type)]
        with atomically(self._new_part()) as draft:
            pq.write_table(results, draft, use_dictionary=packed, compression=dict.fromkeys(packed, "zstd"))

    def _new_part(self) -> Path:
        return self.folder / f"{secrets.token_hex(8)}.parquet"

    def _parts(self) -> str:
        if not any(self.folder.glob("*.parquet")):
            self.store([])  # gives the columns their types
        files = ", ".join(map(literal, sorted(self.folder.glob("*.parquet"))))
        return f"read_parquet([{files}])"


def _shards(rows: int, size: int) -> list[tuple[int, int]]:
    """The starts and lengths of even shards of about that size. DuckDB writes rows by the 2,048.

    >>> _shards(2048, 2000), _shards(10, 3)
    ([(0, 2048)], [(0, 4), (4, 4), (8, 4)])
    """
    even = math.ceil(rows / max(1, round(rows / size)))
    return [(start, even) for start in range(0, rows, even)]
