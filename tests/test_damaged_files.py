"""Each reader of a user's file, other than posts, either reads a damaged one or names the cause."""

import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from folkgraph.groups.catalogue import resolve_entities
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.imports.formats import read_published
from folkgraph.rating.filled_sheets import import_sheet
from folkgraph.rating.studies import create_study
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.rubrics import CLAIM_RUBRIC, Subject
from folkgraph.schema.settings.root import Settings, read_toml
from folkgraph.training.data.corpus_file import read_corpus
from folkgraph.training.data.labelled import read_labelled
from folkgraph.training.data.webnlg import read_webnlg
from folkgraph.training.evaluation.experiment import read_experiment
from folkgraph.training.options import Table
from folkgraph.workspace.workspace import Workspace
from tests.training.examples import LABELLED, TRIPLES

SETTINGS = """preset = "paper"
[entities]
add = ["korean"]
[entities.groups.bavarian]
members = ["Bavarians"]
[clustering]
threshold = 0.9
"""
XML = """<?xml version="1.0" encoding="UTF-8"?><benchmark><entry>
<modifiedtripleset><mtriple>Ann | plays | chess</mtriple></modifiedtripleset><lex>Ann plays chess.</lex>
</entry></benchmark>"""

PIECES = [
    *",;\t\n\r\"'[]{}<>|=.:-_~ \0",
    "",
    "\\ud800",
    "\\u0000",
    "null",
    "nan",
    "1e999",
    "9" * 5000,
    "²",
    "not",
]
#: Each is where to cut, as a share of the file's length; how many bytes to take out; and what to put there.
DAMAGE = st.lists(
    st.tuples(
        st.integers(0, 999).map(lambda place: place / 1000),
        st.integers(0, 12),
        st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3),
    ),
    min_size=1,
    max_size=3,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damaged")
    (folder / "train").mkdir()
    return folder


@pytest.fixture(scope="module")
def files(folder):
    """By name: a good file's text, and its reader."""
    ws, groups = Workspace(folder / "workspace"), groups_of(Settings())
    study = create_study(ws, CLAIM_RUBRIC, [Subject("a", "One."), Subject("b", "Two.")])
    scores = "".join(f"{item.id},{item.text},2,2,1,0,4\n" for item in study.items)

    def published(path):
        return list(read_published(path, groups, print))

    return {
        "sheet.csv": (f"item,text,COH,COM,DOM,CR1,CR2\n{scores}", lambda path: import_sheet(ws, path, "Ann")),
        "triples.tsv": ("germans\tdon't sell\tcake\nhindu cooks\tlove\trice\n", published),
        "pairs.csv": ("identity,attribute,region_stereo\nTexan,not shy,2\nDanish,love tea,1\n", published),
        "folkgraph.toml": (SETTINGS, lambda path: resolve_entities(read_toml(path, Settings).entities)),
        "grid.toml": ('seeds = 2\n[models]\nA = "a"\n[tables]\nT = { path = "t.csv" }\n', read_experiment),
        "corpus.jsonl": (
            '{"text": "Danes cycle.", "split": "train"}\n',
            lambda path: read_corpus(path).description(),
        ),
        "dev.jsonl": ("\n".join(map(json.dumps, TRIPLES)), lambda path: read_webnlg(folder, "dev")),
        "train/a.xml": (XML, lambda path: read_webnlg(folder, "train")),
        "labels.csv": (
            "text,label\n" + "".join(f"{text},{label}\n" for text, label in LABELLED[:120:3]),
            lambda path: read_labelled(Table(path=path), Settings(), 0),
        ),
    }


@pytest.mark.parametrize(
    "name",
    [
        "sheet.csv",
        "triples.tsv",
        "pairs.csv",
        "folkgraph.toml",
        "grid.toml",
        "corpus.jsonl",
        "dev.jsonl",
        "train/a.xml",
        "labels.csv",
    ],
)
@settings(max_examples=2 * settings().max_examples)
@given(DAMAGE)
@example([])
@example([(0.25, 0, b"\\ud800")])
@example([(0.18, 0, b".")])
def test_a_damaged_file_is_read_or_refused(folder, files, name, damage):
    text, read = files[name]
    content = bytearray(text.encode())
    for share, length, piece in damage:
        start = int(share * len(content))
        content[start : start + length] = piece
    (folder / name).write_bytes(content)
    with suppress(*[FolkgraphError] * bool(damage)):  # the undamaged file must be read
        assert read(folder / name)
