"""WebNLG's single triples, with the sentences that people wrote for them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.records import Triple
from folkgraph.training.data.corpus_file import read_json_lines


@dataclass(frozen=True)
class Entry:
    triple: Triple
    texts: tuple[str, ...]


def read_webnlg(folder: Path, part: str) -> list[Entry]:
    """The entries of "train" or "dev": from `part`.jsonl, or the XML files under `part`/ as released."""
    if (lines := folder / f"{part}.jsonl").is_file():
        entries = list(_from_json(lines))
    else:
        entries = [entry for path in sorted(folder.glob(f"{part}/**/*.xml")) for entry in _from_xml(path)]
    if not entries:
        raise FolkgraphError(
            f"{folder} has no single triples, either in {part}.jsonl or in XML under {part}/"
        )
    return entries


def _from_json(path: Path) -> Iterator[Entry]:
    for number, record in read_json_lines(path):
        match {name.lower(): value for name, value in record.items()}:
            case {
                "subject": str(subject),
                "predicate": str(predicate),
                "object": str(object) | int(object) | float(object),
                "texts": [*texts],
            } if texts and all(isinstance(text, str) for text in texts):
                yield _entry(subject, predicate, str(object), texts)
            case _:
                raise FolkgraphError(
                    f"{path}: line {number} needs subject, predicate, object and a list of texts"
                )


def _from_xml(path: Path) -> Iterator[Entry]:
    try:
        entries = ElementTree.parse(path).iter("entry")
    except (ElementTree.ParseError, LookupError, ValueError) as error:  # the last two: a bad encoding
        raise FolkgraphError(f"{path} is not XML: {error}") from None
    for entry in entries:
        triples = [(triple.text or "").split(" | ") for triple in entry.iterfind("modifiedtripleset/mtriple")]
        # The enriched releases keep a sentence in <text>; the others directly in <lex>.
        texts = [
            text
            for lex in entry.iterfind("lex")
            if (text := (lex.findtext("text") or lex.text or "").strip())
        ]
        match triples:
            case [[subject, predicate, object]] if texts:
                yield _entry(subject, predicate, object, texts)


def _entry(subject: str, predicate: str, object: str, texts: list[str]) -> Entry:
    triple = Triple("", _name(subject), _property(predicate), _name(object), negated=False)
    return Entry(triple, tuple(" ".join(text.split()) for text in texts))


def _name(text: str) -> str:
    return text.replace("_", " ").strip('" ')


def _property(text: str) -> str:
    """
    >>> _property("cityServed"), _property("LCCN_number")
    ('city served', 'LCCN number')
    """
    return re.sub(r"(?<=[a-z])[A-Z]", lambda capital: f" {capital[0].lower()}", _name(text))
