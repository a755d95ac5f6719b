import csv
import io
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from folkgraph.ingest.sources import streams
from folkgraph.ingest.sources.sheets import read_sheet
from folkgraph.schema.errors import FolkgraphError
from tests.sources.test_formats import workbook

CELLS = st.text(st.sampled_from('ab é,;\t|"\r\n\ufeff'), max_size=8)


def rows(path, content, *arguments, **options):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return [(row.number, *row.cells.values()) for row in read_sheet(path, *arguments, **options)]


@given(st.lists(st.tuples(CELLS, CELLS), max_size=12), st.sampled_from(",;\t|"), st.integers(4, 80))
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, written, separator, block):
    csv.writer(text := io.StringIO(), delimiter=separator).writerows([("item", "text"), *written])
    with mock.patch.object(streams, "BLOCK_BYTES", block):
        read = rows(tmp_path_factory.mktemp("sheet") / "a.csv", text.getvalue(), ["item", "text"])
    stripped = [(number, a.strip(), b.strip()) for number, (a, b) in enumerate(written, 2)]
    assert read == [row for row in stripped if any(row[1:])]


@pytest.mark.parametrize(
    "content",
    [
        "My ratings\n\n ITEM ;Extra;Co_H\n;;\n7;x;2\n8\n",
        "sep=,\r\ritem,coh\r\r7,2\r8,\r",
        workbook([["My ratings"], [], ["Item", "COH"], [], [7.0, 2], [8]]),
    ],
    ids=["semicolons", "carriage returns", "xlsx"],
)
def test_rows_keep_the_numbers_that_a_spreadsheet_shows(tmp_path, content):
    assert rows(tmp_path / "sheet", content, ["item"], ["COH", "DOM"]) == [(5, "7", "2"), (6, "8", "")]


def test_a_file_without_a_header_may_have_trailing_separators_and_a_stray_nul(tmp_path):
    content = "Germans love bread, they say\0\t1\t\nrye\t2\t\n"
    assert [row[2] for row in rows(tmp_path / "a.tsv", content, ["text", "n"], headerless=True)] == ["1", "2"]


def test_quotes_in_tsv_may_be_text(tmp_path):
    content = '"Rye" she said\t1\n5" loaves\t2\n"unclosed\t3\nlast\t4\n'
    texts = [row[1] for row in rows(tmp_path / "a.tsv", content, ["text", "n"], headerless=True)]
    assert texts == ['"Rye" she said', '5" loaves', '"unclosed', "last"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("item,word\n1,a\n", "no column is named 'text'; the columns are item, word"),
        ("item,text,Text\n1,a,b\n", "two columns are named 'text'"),
        ("item,text\n1,a\n2,b,c\n", "row 3: it has 3 cells"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(tmp_path, content, cause):
    with pytest.raises(FolkgraphError, match=cause):
        rows(tmp_path / "a.csv", content, ["item", "text"])
