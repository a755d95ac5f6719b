"""What models have said, kept so that none is asked the same thing twice.

An answer is stored by the hash of the text that it is about; the text itself is not.
"""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import pyarrow as pa

from folkgraph.schema.identifiers import digest
from folkgraph.splits.context import Context
from folkgraph.workspace.cache import Cache, Row
from folkgraph.workspace.engine import engine
from folkgraph.workspace.files import UNFINISHED

T = TypeVar("T", float, str)


def answers(
    context: Context,
    stage: str,
    question: Sequence[object],
    texts: Sequence[str],
    compute: Callable[[list[str]], Sequence[T]],
    kind: type[T],
    shard_size: int,
) -> list[T]:
    """`compute` for each text. `question` is all else that an answer depends on, the model included."""
    schema = pa.schema({"answer": pa.string() if kind is str else pa.float64()})
    cache = Cache(context.ws.root / "splits" / "answers" / digest(*question), schema)
    keys = [hashlib.md5(text.encode()).hexdigest() for text in texts]
    root = context.ws.root
    with engine(root) as db, tempfile.TemporaryDirectory(prefix=UNFINISHED, dir=root) as scratch:
        db.register(
            "asked", pa.table([pa.array(each, pa.string()) for each in (keys, texts)], ["key", "text"])
        )
        tasks = cache.tasks(db, "asked", partial(_rows, compute), shard_size, Path(scratch))
        context.run(stage, tasks, parallel=False)  # one process loads the model once, and uses every core
        cache.results(db, "known")
        known = dict(db.execute("SELECT key, answer FROM known SEMI JOIN asked USING (key)").fetchall())
    return [known[key] for key in keys]


def _rows(compute: Callable[[list[str]], Sequence[T]], texts: list[str]) -> list[list[Row]]:
    return [[{"answer": answer}] for answer in compute(texts)]
