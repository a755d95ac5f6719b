"""Writing a corpus as JSON lines, text or Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa

from folkgraph.graph.exports.tables import parquet_chunks
from folkgraph.schema.progress import Progress, silent
from folkgraph.training import names
from folkgraph.training.data.corpus import SCHEMA, Choice
from folkgraph.training.data.corpus_file import format_of
from folkgraph.training.runs.recipe import Kind, Split
from folkgraph.training.tasks.wording import word_with
from folkgraph.workspace.outputs import check_output, output_file
from folkgraph.workspace.workspace import Workspace


def chunks(format: str, batches: Iterable[pa.RecordBatch]) -> Iterator[bytes]:
    if format == "parquet":
        yield from parquet_chunks(SCHEMA, batches)
        return
    for batch in batches:
        if format == "txt":
            yield "".join(f"{' '.join(text.split())}\n" for text in batch["text"].to_pylist()).encode()
        else:
            yield b"".join(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in batch.to_pylist())


def write_corpus(
    ws: Workspace,
    path: Path,
    kind: Kind = "sk",
    split: Split = "all",
    *,
    where: dict[str, Any] | None = None,
    stances: Sequence[str] = (),
    seed: int = 0,
    verbalizer: str | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Write the format that the extension names. Returns the rows, the graph and the rejected wordings."""
    format = format_of(path)
    check_output(path, overwrite)
    choice = Choice(ws, where, seed, split, stances)
    batches = choice.batches(kind)
    result: dict[str, Any] = {"rows": 0, "graph": choice.graph.name, "rejected": {}}
    if verbalizer:
        triples = choice.triples(kind)
        wording = word_with(names.any_model(ws, verbalizer), names.machine_of(ws), triples, progress)
        batches = _reworded(batches, (sentence.text for sentence in wording.sentences))
        result["rejected"] = wording.rejected

    def counted() -> Iterator[pa.RecordBatch]:
        for batch in batches:
            result["rows"] += len(batch)
            yield batch

    with output_file(path, overwrite) as draft, draft.open("wb") as file:
        file.writelines(chunks(format, counted()))
    return result


def _reworded(batches: Iterable[pa.RecordBatch], texts: Iterator[str]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        yield batch.set_column(0, "text", pa.array(islice(texts, len(batch)), pa.string()))
