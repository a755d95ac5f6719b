"""What models have said, kept so that none is asked the same thing twice.

An answer is stored by the hash of the text that it is about; the text itself is not.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar, cast

import pyarrow as pa

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.splits.context import Context
from folkgraph.workspace.cache import Cache, Row

T = TypeVar("T", bound=float | str | None)


def cached_answers(
    context: Context,
    stage: str,
    question: Sequence[object],
    texts: Sequence[str],
    compute: Callable[[list[str]], Sequence[T]],
    kind: type[float | str],
    shard_size: int,
) -> list[T]:
    """`compute` for each text. `question` is all else that an answer depends on, the model included.

    None is no answer, so it is not kept.
    """
    schema = pa.schema({"answer": pa.string() if kind is str else pa.float64()})
    cache = Cache(context.ws.root / "splits" / "answers" / digest(*question), schema)
    run = partial(context.run, stage, parallel=False)  # one process loads the model once, and uses every core
    found = cache.get(texts, partial(_rows, compute), shard_size, run)
    return cast(list[T], [rows[0]["answer"] if rows else None for rows in found])


def require_verdicts(clear: int, asked: int) -> None:
    """A few posts without a verdict are left out and counted. Without most, no figure can be trusted."""
    if 2 * clear < asked:
        raise FolkgraphError(
            f"the judge answered yes or no for only {clear:,} of {asked:,} posts: "
            "name another model as `splits.server_judge` or `models.judge`"
        )


def _rows(compute: Callable[[list[str]], Sequence[T]], texts: list[str]) -> list[list[Row] | None]:
    return [None if answer is None else [{"answer": answer}] for answer in compute(texts)]
