"""WebNLG's single triples, with the sentences that people wrote for them."""

import re
from dataclasses import dataclass
from pathlib import Path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training.corpus_file import read_json_lines


@dataclass(frozen=True)
class Entry:
    triple: Triple
    texts: tuple[str, ...]


def read_webnlg(folder: Path, part: str) -> list[Entry]:
    """The entries of `part`.jsonl, each `{"subject", "predicate", "object", "texts": [...]}`."""
    path = folder / f"{part}.jsonl"
    if not path.is_file():
        raise FolkgraphError(f"{folder} must be a folder that holds train.jsonl and dev.jsonl")
    entries = []
    for number, record in read_json_lines(path):
        match {name.lower(): value for name, value in record.items()}:
            case {
                "subject": str(subject),
                "predicate": str(predicate),
                "object": object,
                "texts": [*texts],
            } if (
                texts
                and isinstance(object, str | int | float)
                and all(isinstance(text, str) for text in texts)
            ):
                triple = Triple("", _name(subject), _property(predicate), _name(str(object)), negated=False)
                entries.append(Entry(triple, tuple(texts)))
            case _:
                raise FolkgraphError(
                    f"{path}: line {number} needs subject, predicate, object and a list of texts"
                )
    if not entries:
        raise FolkgraphError(f"{path} is empty")
    return entries


def _name(text: str) -> str:
    return text.replace("_", " ").strip('" ')


def _property(text: str) -> str:
    """
    >>> _property("cityServed"), _property("LCCN_number")
    ('city served', 'LCCN number')
    """
    return re.sub(r"(?<=[a-z])[A-Z]", lambda capital: f" {capital[0].lower()}", _name(text))
