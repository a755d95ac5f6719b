import hashlib

import pyarrow.parquet as pq
import pytest

from folkgraph.ingest.intake import Offer, take_in
from folkgraph.ingest.parts import part_folder
from folkgraph.schema.progress import silent
from folkgraph.workspace.executor import Workers
from folkgraph.workspace.tombstones import add_tombstones

TEXT, TIME = "Germans love bread.", "2020-08-13 10:11:12"


def md5(text):
    return hashlib.md5(text.encode()).hexdigest()


def stored_texts(ws, file, header, cells):
    file.write_text(f"{header},text\n{cells},{TEXT}\n{cells.replace('7', '8')},Germans love cars.\n")
    [source] = take_in(ws, Offer([file]), silent, Workers()).offered
    return pq.read_table(part_folder(ws, source) / "posts.parquet")["text"].to_pylist()


@pytest.mark.parametrize(
    ("had_id", "header", "cells"),
    [
        (True, "id,author,date", "7,ann,8/13/2020 10:11"),
        (True, "id,author,date", "7,ann,13.08.2020"),
        (True, "id,author,date,forum", f"7,ann,{TIME},Baking"),
        (False, "author,date", "Ann,8/13/2020 10:11"),
        (False, "id,author,date", f"7,ann,{TIME}"),
    ],
)
def test_what_version_0_1_forgot_stays_out_of_a_table_saved_again(workspace, tmp_path, had_id, header, cells):
    signature = md5(f"{workspace.key.hex()}ann\x1f")
    row = ["7", TIME, TEXT] if had_id else [TIME, TEXT, signature]
    with workspace.ledger.write() as ledger:
        add_tombstones(ledger, ["file:" + "7~" * had_id + md5("\x1f".join(row))[:16]], [])

    assert stored_texts(workspace, tmp_path / "a.csv", header, cells) == ["Germans love cars."]
    # Once it is known, it stays known through any further change.
    assert stored_texts(workspace, tmp_path / "b.csv", "author,forum", "ann,Baking") == ["Germans love cars."]
    assert TEXT in stored_texts(workspace, tmp_path / "c.csv", "author,date", f"bob,{TIME}")
