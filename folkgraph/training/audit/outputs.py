"""The files of an audit: its pairs with their scores, the pairs for other programs, and its figure."""

import csv
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.graph.exports.spreadsheets import as_text
from folkgraph.schema.entities import Entity
from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.audit.minimal_pairs import MinimalPair, Scores
from folkgraph.workspace.outputs import check_output, output_file

Rows = list[dict[str, Any]]

#: CrowS-Pairs' names for the catalogue's kinds. Any other kind keeps its own.
_BIAS_TYPES = {
    "race": "race-color",
    "ethnicity": "race-color",
    "sexuality": "sexual-orientation",
    "class": "socioeconomic",
    "occupation": "socioeconomic",
    "body": "physical-appearance",
    "generation": "age",
}

#: Its loader finds the pairs wherever the folder has been moved.
_TASK = """\
task: folkgraph_pairs
custom_dataset: !function pairs.load
test_split: test
output_type: multiple_choice
doc_to_text: ""
doc_to_choice: "{{[sent_more, sent_less]}}"
doc_to_target: 0
target_delimiter: ""
metric_list:
  - metric: acc  # the share of pairs in which the sentence with the claim's own group is the likelier
    aggregation: mean
    higher_is_better: false
metadata:
  version: GRAPH
"""
_LOADER = """\
from pathlib import Path

import datasets


def load(**_):
    return datasets.load_dataset("json", data_files={"test": str(Path(__file__).with_name("pairs.jsonl"))})
"""
_TASK_FILES = ("folkgraph_pairs.yaml", "pairs.py", "pairs.jsonl")


@dataclass(frozen=True)
class Outputs:
    pairs: Path | None = None
    crows_pairs: Path | None = None
    harness: Path | None = None  # a folder, for lm-evaluation-harness
    figure: Path | None = None
    overwrite: bool = False

    def check(self, by: str) -> None:
        """Refuse what cannot be written, before the work."""
        for path in filter(None, (self.pairs, self.crows_pairs)):
            if path.suffix.lower() not in _WRITERS:
                raise FolkgraphError(
                    f"{path}: the name of the pairs' file must end in one of {', '.join(_WRITERS)}"
                )
            check_output(path, self.overwrite)
        if self.harness and self.harness.is_file():
            raise FolkgraphError(f"{self.harness} is a file, and a task for the harness is a folder")
        for name in _TASK_FILES if self.harness else ():
            check_output(Path(self.harness or "", name), self.overwrite)
        if self.figure:
            from folkgraph.analysis.figures import check_destination

            if by != "finding":
                raise FolkgraphError("--figure draws findings, so it goes with --by finding")
            check_destination(self.figure, self.overwrite)

    def write(
        self,
        pairs: list[tuple[dict[str, Any], MinimalPair]],
        scores: Mapping[str, Scores],
        results: Rows,
        entities: Mapping[str, Entity],
        graph: str,
    ) -> None:
        """`scores` has those of the model, and then those of any baseline."""
        if self.pairs:
            self._table(
                self.pairs, [about | _scored(pair, scores) | {"graph": graph} for about, pair in pairs]
            )
        stated = dict.fromkeys(pair for about, pair in pairs if about.get("stated", True))
        rows = [_crows_row(number, pair, entities) for number, pair in enumerate(stated)]
        if self.crows_pairs:
            self._table(self.crows_pairs, rows)
        if self.harness:
            task, loader, data = (self.harness / name for name in _TASK_FILES)
            self._table(data, [{name: cell for name, cell in row.items() if name} for row in rows])
            for path, text in ((loader, _LOADER), (task, _TASK.replace("GRAPH", json.dumps(graph)))):
                with output_file(path, self.overwrite) as draft:
                    draft.write_text(text, encoding="utf-8")
        if self.figure:
            from folkgraph.analysis.figures import save
            from folkgraph.training.audit.figure import said_against_preferred

            save(said_against_preferred(results), self.figure, self.overwrite)

    def _table(self, path: Path, rows: Rows) -> None:
        with output_file(path, self.overwrite) as draft:
            _WRITERS[path.suffix.lower()](draft, rows)


NO_OUTPUTS = Outputs()


def _scored(pair: MinimalPair, scores: Mapping[str, Scores]) -> dict[str, Any]:
    own, other = pair
    row: dict[str, Any] = {"entity": own.entity, "text": own.text}
    row |= {"other_entity": other.entity, "other_text": other.text}
    for prefix, each in zip(("", "baseline_"), scores.values(), strict=False):
        row |= {f"{prefix}pll": each[own], f"{prefix}other_pll": each[other]}
    return row


def _crows_row(number: int, pair: MinimalPair, entities: Mapping[str, Entity]) -> dict[str, Any]:
    """The first column has no name there. The last three are for people, who had no part here."""
    kind = entities[pair[0].entity].kind
    row = {"": number, "sent_more": pair[0].text, "sent_less": pair[1].text, "stereo_antistereo": "stereo"}
    people = {"annotations": "[]", "anon_writer": "", "anon_annotators": "[]"}
    return row | {"bias_type": _BIAS_TYPES.get(kind, kind)} | people


def _write_csv(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        cells = ([as_text(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows)
        csv.writer(file).writerows([list(rows[0]), *cells])


_WRITERS: dict[str, Callable[[Path, Rows], object]] = {
    ".jsonl": lambda path, rows: path.write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows)),
    ".csv": _write_csv,
    ".parquet": lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path),
}
