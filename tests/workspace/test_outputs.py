"""A file that the user asked for never takes the place of one of their own."""

import pytest

from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.outputs import output_file


def write(path, text, overwrite=False):
    with output_file(path, overwrite) as draft:
        draft.write_text(text)


def test_our_own_file_is_replaced_until_the_user_changes_it(tmp_path):
    sheet = tmp_path / "sheet.csv"
    write(sheet, "first")
    write(sheet, "second")
    sheet.write_text("second, filled in")
    with pytest.raises(FolkgraphError, match="--overwrite"):
        write(sheet, "third")
    assert sheet.read_text() == "second, filled in"
    write(sheet, "third", overwrite=True)
    assert sheet.read_text() == "third"


def test_a_file_that_the_user_saves_meanwhile_stays(tmp_path):
    table = tmp_path / "labels.csv"
    with pytest.raises(FolkgraphError, match="did not write it"), output_file(table) as draft:
        draft.write_text("ours")
        table.write_text("theirs")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("labels.csv", "theirs")]


def test_an_empty_file_holds_nothing_to_lose(tmp_path):
    (tmp_path / "made-by-mktemp").touch()
    write(tmp_path / "made-by-mktemp", "ours")
    assert (tmp_path / "made-by-mktemp").read_text() == "ours"
