"""A corpus in memory, and reading one from a file. A bare machine can do so, without a workspace."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from folkgraph.english.tokens import words
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.identifiers import digest

SPLITS = ("train", "validation", "test")
#: By file extension.
MEDIA_TYPES = {
    "jsonl": "application/jsonl",
    "txt": "text/plain; charset=utf-8",
    "parquet": "application/vnd.apache.parquet",
}

#: `text`, `split`, `claim` and `graph`. In a file of the user's own, the last two may be None.
Row = dict[str, Any]
#: Records as a file has them, each with the number of its line.
Numbered = list[tuple[int, dict[str, Any]]]


@dataclass(frozen=True)
class Corpus:
    rows: list[Row]
    origin: dict[str, Any]  # how the rows were chosen, for the model card

    def split(self, name: str) -> list[Row]:
        return [row for row in self.rows if row["split"] == name]

    def texts(self, split: str) -> list[str]:
        return [row["text"] for row in self.split(split)]

    def description(self) -> dict[str, Any]:
        versions = sorted({row["graph"] for row in self.rows if row["graph"]})
        content = digest(*self.texts("train"), "", *self.texts("validation"))
        return {"graph": ", ".join(versions) or None, **self.origin, "content": content}


def origin(kind: str, where: object, seed: int, stances: Iterable[str] = ()) -> dict[str, Any]:
    return {"kind": kind, "filters": where, "stances": sorted({*stances} or {"asserts"}), "split_seed": seed}


def text_key(text: str) -> str:
    """Stands for a sentence, so that a probe knows what was trained on where a file has no claims' ids."""
    return digest(*words(text))


def format_of(path: Path) -> str:
    format = path.suffix.lower().removeprefix(".")
    if format not in MEDIA_TYPES:
        raise FolkgraphError(f"{path}: the name of a corpus must end in .jsonl, .txt or .parquet")
    return format


def read_corpus(path: Path) -> Corpus:
    """What `folkgraph corpus` wrote, or any such file. A row that names no split is for training."""
    match format_of(path):
        case "jsonl":
            records = read_json_lines(path)
        case "txt":
            records = [(number, {"text": line}) for number, line in enumerate(_lines(path), 1)]
        case _:
            records = _parquet_records(path)
    return Corpus(checked_rows(records, path), {"file": path.name})


def read_json_lines(path: Path) -> Numbered:
    return json_lines(_lines(path), path)


def json_lines(lines: Iterable[str], source: object) -> Numbered:
    records = []
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                records.append((number, record := dict(json.loads(line).items())))
                json.dumps(record, ensure_ascii=False).encode()  # half of a surrogate pair is no text
            except UnicodeEncodeError:
                raise FolkgraphError(f"{source}: line {number} holds half of an escaped character") from None
            except (ValueError, AttributeError, RecursionError):
                raise FolkgraphError(f"{source}: line {number} is not a JSON object") from None
    return records


def checked_rows(records: Numbered, source: object) -> list[Row]:
    rows = []
    for number, record in records:
        fields = {name.lower(): value for name, value in record.items()}
        if not isinstance(text := fields.get("text"), str):
            raise FolkgraphError(f"{source}: row {number} has no `text`")
        split = str(fields.get("split") or "train").strip().lower()
        if split not in SPLITS:
            raise FolkgraphError(f"{source}: row {number}: {unknown('split', split, SPLITS)}")
        if text.strip():
            names = {name: str(fields[name]) if fields.get(name) else None for name in ("claim", "graph")}
            rows.append({"text": " ".join(text.split()), "split": split, **names})
    return rows


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise FolkgraphError(f"{path} is not text in UTF-8") from None


def _parquet_records(path: Path) -> Numbered:
    import pyarrow.parquet as pq

    try:
        return list(enumerate(pq.read_table(path).to_pylist(), 1))
    except ValueError as error:
        raise FolkgraphError(f"{path} is not a whole Parquet file ({error})") from None
