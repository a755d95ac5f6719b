import sqlite3
from contextlib import closing

import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.forget import forget
from folkgraph.graph.query.reader import open_graph
from folkgraph.ingest.pipeline import build, ingest
from folkgraph.jobs.queue import submit_upload
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import pseudonym
from folkgraph.workspace.workspace import Workspace
from tests.api.client import ask
from tests.conftest import copy_of
from tests.faults.trials import rating
from tests.graphs import POSTS, post, supports, table, write_posts

CLAIM = "French people collect xylophones."


def holders(ws, word):
    """Every file that holds a word, in its bytes or in any cell of its tables."""
    found = set()
    for file in filter(lambda path: path.is_file(), ws.root.rglob("*")):
        text = file.read_bytes().decode("latin-1")
        if file.suffix == ".parquet":
            text += str(pq.read_table(file).to_pylist())
        elif file.suffix == ".sqlite":
            with closing(sqlite3.connect(file)) as db:
                text += "".join(db.iterdump())
        if word in text.lower():
            found.add(file.relative_to(ws.root).parts[0])
    return found


@pytest.fixture
def ws(posts_original, tmp_path):
    return copy_of(posts_original, tmp_path)


def test_nothing_holds_a_forgotten_authors_text(ws, tmp_path, on_each_store):
    ws = on_each_store(ws)
    [claim] = [claim for claim in table(ws, "Claim") if claim["text"] == CLAIM]
    ask(ws, rating(claim["id"], "rater"))
    submit_upload(
        ws, "more.ndjson", lambda path: write_posts(path, [POSTS[-1], post("c1", "Germans love cars.")]), {}
    )
    rows = ["text,demographic,topic,author", f"{CLAIM},a,music,zelda_quux", "We like drums.,b,music,bob"]
    (tmp_path / "splits.csv").write_text("\n".join(rows))
    assert (
        CliRunner()
        .invoke(app, ["splits", "import", str(tmp_path / "splits.csv"), "-w", str(ws.root)])
        .exit_code
        == 0
    )
    build(ws)
    assert holders(ws, "xylophone") >= {
        "parts",
        "cache",
        "builds",
        "graphs",
        "uploads",
        "splits",
        "ledger.sqlite",
    }

    erased = forget(ws, authors=["u/Zelda_Quux"])

    assert erased.statements == 1
    assert holders(ws, "xylophone") == holders(ws, "zelda") == set()
    assert holders(ws, pseudonym(ws.key, "zelda_quux")) == {"ledger.sqlite"}  # the tombstone
    assert "Germans love cars." in supports(ws)  # the rest of the upload is not lost
    with open_graph(ws) as graph:
        stored = [
            graph.query(f"MATCH (n:{label}) RETURN n", {})
            for label in ("Claim", "Statement", "Term", "Concept", "Rating")
        ]
    assert "bread" in str(stored)
    assert "xylophone" not in str(stored)


@pytest.mark.parametrize(
    "name", ["a2", "t1_a2", "reddit:t1_a2", "reddit.com/r/travel/comments/x1/comment/a2/"]
)
def test_what_depended_on_a_post_is_recomputed(ws, name):
    before = max(supports(ws).values())
    assert forget(ws, posts=[name]).posts == 1
    assert max(supports(ws).values()) == before - 1
    assert holders(ws, "last year") == set()
    assert build(ws).dropped["forgotten"] == 1


def test_forgotten_posts_stay_out_of_later_ingests_and_rescans(ws, tmp_path):
    forget(ws, posts=["reddit:t1_c2"], authors=["zelda_quux"])
    later = [
        POSTS[-1],
        post("c1", "Germans play xylophones.", "zelda_quux"),
        post("c2", "Americans buy xylophones."),
    ]
    ingest(ws, [write_posts(tmp_path / "later.ndjson", later)])
    ws.settings_file.write_text('[entities]\nadd = ["korean"]\n')
    build(Workspace(ws.root))

    assert holders(ws, "xylophone") == set()


def test_an_unknown_post_is_an_error_and_changes_nothing(ws):
    before = ws.graph_folder()
    with pytest.raises(FolkgraphError, match="no post has the id or link 'zzz'"):
        forget(ws, posts=["a2", "zzz"])
    build(ws)
    assert ws.graph_folder() == before


def test_the_sandboxs_posts_are_counted_and_one_that_is_in_the_graph_too_counts_once(ws, tmp_path):
    own = POSTS[-1]["id"]
    rows = [
        "id,text,demographic,topic,author",
        f"{own},{CLAIM},a,music,zelda_quux",
        "z9,Harps!,a,music,zelda_quux",
    ]
    (tmp_path / "splits.csv").write_text("\n".join([*rows, "y7,We like drums.,b,music,yuri"]))
    CliRunner().invoke(app, ["splits", "import", str(tmp_path / "splits.csv"), "-w", str(ws.root)])

    assert forget(ws, authors=["zelda_quux"]).posts == 2
    assert forget(ws, authors=["yuri"]).posts == 1
