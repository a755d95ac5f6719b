"""Labels that point into the data folder, so that the repository holds none of its text.

A row of `labels/*.tsv` gives a file, a record's id (or `#` and its row's number, where it has none), a span
of that record's text, and a label. A submission's text is its title, a line end and its body.
"""

import csv
import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import md5
from pathlib import Path

import zstandard

LABELS = Path(__file__).with_name("labels")
_TEXT_COLUMNS = ("title", "selftext", "body", "comment", "text")


@dataclass(frozen=True)
class Labelled:
    file: str
    id: str
    post: str
    start: int
    end: int
    label: str

    @property
    def span(self) -> str:
        return self.post[self.start : self.end]


def read_labels(name: str, data: Path) -> list[Labelled]:
    with (LABELS / f"{name}.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    wanted = {(row["file"], row["id"]) for row in rows}
    posts = {
        (file, id): text
        for file in {file for file, _ in wanted}
        for id, text in read_texts(data / file)
        if (file, id) in wanted
    }
    return [
        Labelled(
            row["file"],
            row["id"],
            posts[row["file"], row["id"]],
            int(row["start"]),
            int(row["end"]),
            row["label"],
        )
        for row in rows
    ]


def read_texts(path: Path) -> Iterator[tuple[str, str]]:
    """The id and the text of each record. An id that has come before gives way to the row's number."""
    with path.open("rb") as raw:
        unpacked = zstandard.ZstdDecompressor(max_window_size=2**31).stream_reader(raw)
        lines = io.TextIOWrapper(unpacked if path.suffix == ".zst" else raw, encoding="utf-8", newline="")
        seen = set()
        for number, record in enumerate(
            csv.DictReader(lines) if ".csv" in path.name else map(json.loads, lines)
        ):
            id = record.get("id") if record.get("id") not in seen else None
            seen.add(id)
            yield id or f"#{number}", "\n".join(record[name] for name in _TEXT_COLUMNS if record.get(name))


def is_held_out(post: str) -> bool:
    """A fifth of all posts, from which the test labels are drawn, and on which nothing is fitted."""
    return int(md5(post.encode(errors="replace")).hexdigest()[:6], 16) % 10 < 2
