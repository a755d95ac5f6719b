"""A table of labelled texts, divided as in StereoKG section 5.1."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from folkgraph.english.tokens import words
from folkgraph.extraction.reader import Reader
from folkgraph.ingest.sources.sheets import Row, read_sheet
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.extraction import ExtractionSettings
from folkgraph.schema.settings.root import Settings
from folkgraph.training.options import Table

TEXT_COLUMNS = ("text", "tweet", "sentence", "comment", "test_case")
LABEL_COLUMNS = ("label", "subtask_a", "label_gold", "class")
#: What stands in place of a label: OLID's NULL, and WSF's two ways of not deciding.
NO_LABEL = frozenset({"", "null", "n/a", "#n/a", "nan", "idk/skip"})
MAX_CLASSES = 100
#: A rarer label is more likely a typing mistake than a class, and as a class it would drag macro F1 down.
MIN_ROWS = 5


class Text(NamedTuple):
    text: str
    label: str


@dataclass(frozen=True)
class Labelled:
    name: str
    classes: list[str]
    train: list[Text]
    validation: list[Text]
    test: list[Text]
    stereotype: list[Text]  # the held-out rows that hold a claim
    dropped: dict[str, int]

    def description(self) -> dict[str, Any]:
        parts = {name: getattr(self, name) for name in ("train", "validation", "test", "stereotype")}
        sizes = {name: len(rows) for name, rows in parts.items()}
        return {
            "table": self.name,
            "classes": self.classes,
            "rows": sizes,
            "content": digest(*parts.values()),
        }


def read_labelled(table: Table, settings: Settings, seed: int, progress: Progress = silent) -> Labelled:
    """70% to train, 10% to validate and 20% to test; or 80% and 20% where a test table is given.

    A text's wording decides its part, so a repeated text is in one part only, whatever the rows' order.
    """
    rows, given = _read(table.path, table), _read(table.test, table) if table.test else []
    dropped = Counter("no text" for row in [*rows, *given] if not row.text)
    rows, given = ([row for row in part if row.text] for part in (rows, given))
    classes = _classes([*rows, *given], table)
    dropped.update(f"label {row.label!r}" for row in [*rows, *given] if _key(row.label) not in classes)
    rows, given = (
        [Text(text, classes[_key(label)]) for text, label in part if _key(label) in classes]
        for part in (rows, given)
    )
    tested = {_draw(row.text, seed) for row in given}
    draws = sorted((_draw(row.text, seed), row) for row in rows)
    dropped["also in the test table"] = sum(draw in tested for draw, _ in draws)

    def between(low: float, high: float) -> list[Text]:
        return [row for draw, row in draws if low <= draw < high and draw not in tested]

    train, validation, test = (
        (between(0, 0.8), between(0.8, 1), sorted(given))
        if table.test
        else (between(0, 0.7), between(0.7, 0.8), between(0.8, 1))
    )
    # Claims are so rare that those among the validation rows are taken for testing too, as in the paper.
    held_out = [*validation, *test]
    if settings.extraction.extractor == "llm":  # its server was configured for posts, not for this table
        settings = settings.model_copy(update={"extraction": ExtractionSettings()})
    readings = Reader(settings, progress).read_posts([row.text for row in held_out])
    claiming = {row.text for row, reading in zip(held_out, readings, strict=True) if reading.claims}
    stereotype = [row for row in held_out if row.text in claiming]
    validation = [row for row in validation if row.text not in claiming]
    if table.max_train:
        train, validation = train[: table.max_train], validation[: max(1, table.max_train // 4)]
    if not (validation and test and len({row.label for row in train}) > 1):
        raise FolkgraphError(
            f"{table.path}: {len(rows)} labelled rows are too few to train, validate and test"
        )
    for reason, count in (dropped := +dropped).items():
        progress(f"Left out {count:,} rows: {reason}", 0, 0)
    return Labelled(
        table.path.name, sorted(classes.values()), train, validation, test, stereotype, dict(dropped)
    )


def _read(path: Path, table: Table) -> list[Text]:
    texts = [table.text_column] if table.text_column else TEXT_COLUMNS
    labels = [table.label_column] if table.label_column else LABEL_COLUMNS
    chosen = [name for name in (table.text_column, table.label_column) if name]
    rows = list(read_sheet(path, chosen, [*texts, *labels]))
    text, label = _column(path, rows, texts, "text"), _column(path, rows, labels, "label")
    return [Text(" ".join(row[text].split()), row[label]) for row in rows]


def _column(path: Path, rows: list[Row], names: Sequence[str], role: str) -> str:
    found = next((name for name in names if rows and name in rows[0].cells), None)
    if found is None:
        raise FolkgraphError(
            f"{path} has no rows under a column named {' or '.join(names)}; --{role}-column names another"
        )
    return found


def _classes(rows: list[Text], table: Table) -> dict[str, str]:
    """The labels to learn, each under its commonest spelling."""
    spellings = Counter(sorted(row.label for row in rows))
    classes = {_key(label): label for label, _ in reversed(spellings.most_common())}
    if table.labels:
        if missing := [label for label in table.labels if _key(label) not in classes]:
            raise unknown("label", missing[0], classes)
        kept = set(map(_key, table.labels))
    else:
        # WSF's "relation" marks sentences that are hateful only together with their neighbours.
        kept = classes.keys() - NO_LABEL - ({"relation"} if "nohate" in classes else set())
    if not 2 <= len(kept) <= MAX_CLASSES:
        raise FolkgraphError(f"{table.path} has {len(kept)} labels; a classifier takes 2 to {MAX_CLASSES}")
    counts = Counter(_key(row.label) for row in rows)
    if not table.labels and (rare := sorted(key for key in kept if counts[key] < MIN_ROWS)):
        raise FolkgraphError(
            f"{table.path}: too few rows ({counts[rare[0]]}) have the label {classes[rare[0]]!r}; "
            "correct them, or name the labels to keep with --label"
        )
    return {key: label for key, label in classes.items() if key in kept}


def _key(label: str) -> str:
    """
    >>> _key("NoHate"), _key("1.0"), _key("1,0"), _key("Hai\\u0308") == _key("ha\\u00ef")
    ('nohate', '1', '1', True)
    """
    return re.sub(r"(?<=\d)[.,]0+$", "", unicodedata.normalize("NFKC", label).casefold())


def _draw(text: str, seed: int) -> float:
    """A number between 0 and 1 that is as good as random, and that the wording and the seed decide."""
    return int(digest("row", seed, *(words(text) or [text]))[:13], 16) / 16**13
