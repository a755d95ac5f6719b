"""The embedded store's file."""

import os
import resource
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from folkgraph.graph.build import assemble
from folkgraph.graph.query.reader import Graph, open_graph
from folkgraph.graph.stores import embedded
from folkgraph.graph.stores.embedded_file import FILE_NAME, made_file
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import silent
from folkgraph.workspace.workspace import Workspace
from tests.graph.contents import agree, ask, query
from tests.processes import FOLKGRAPH
from tests.sample_graph import CLAIMS, publish_sample

COUNT = "MATCH (c:Claim) RETURN count(c) AS n"


def first(count):
    return "\n".join(CLAIMS.strip().splitlines()[:count])


def overwrite_the_middle(file):
    with file.open("r+b") as opened:
        opened.seek(8192)
        opened.write(b"\xff" * (file.stat().st_size // 2))


def from_another_version(file):
    times = file.stat()
    with file.open("r+b") as opened:
        opened.seek(4)
        opened.write(b"\x01" * 8)
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))


@pytest.mark.parametrize(
    "damage", [Path.unlink, lambda file: os.truncate(file, 5000), overwrite_the_middle, from_another_version]
)
def test_an_unreadable_file_is_republished(sample_workspace, damage):
    damage(sample_workspace.graph_folder() / FILE_NAME)
    assert agree(sample_workspace)


def test_a_workspace_works_wherever_it_is_moved(sample_workspace, tmp_path):
    moved = Workspace(shutil.move(sample_workspace.root, tmp_path / "it's [2] a*b é"))
    (moved.graph_folder() / FILE_NAME).unlink()
    assert ask(moved, COUNT) == [{"n": 24}]


def test_a_full_disk_is_one_line_and_the_next_try_works(sample_workspace):
    folder = sample_workspace.graph_folder()
    (folder / FILE_NAME).unlink()
    before, limits = set(folder.iterdir()), resource.getrlimit(resource.RLIMIT_FSIZE)
    for room in (100, 20_000, 200_000):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            with pytest.raises(FolkgraphError, match=r"^cannot write the embedded graph in .*$"):
                made_file(folder, silent)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert set(folder.iterdir()) == before
    assert agree(sample_workspace)


def test_a_publish_that_fails_half_way_ends_its_writer_and_leaves_nothing(sample_workspace, monkeypatch):
    def fail(db):
        raise OSError("no room")

    graphs, children = sample_workspace.folder("graphs"), set(psutil.Process().children())
    before = set(graphs.rglob("*"))
    monkeypatch.setattr(assemble, "_associations", fail)
    with pytest.raises(OSError, match="no room"):
        publish_sample(sample_workspace, first(3))
    assert set(graphs.rglob("*")) == before
    assert set(psutil.Process().children()) <= children
    assert ask(sample_workspace, COUNT) == [{"n": 24}]


def test_a_return_to_an_earlier_graph_writes_its_file_once(sample_workspace, monkeypatch):
    earlier = sample_workspace.graph_folder()
    for count in (1, 2):
        publish_sample(sample_workspace, first(count))
    assert not (earlier / FILE_NAME).exists()
    monkeypatch.setattr(embedded, "made_file", lambda *_: pytest.fail("written a second time"))
    publish_sample(sample_workspace)
    assert sample_workspace.graph_folder() == earlier
    assert agree(sample_workspace)


def test_missing_tables_are_named(sample_workspace):
    shutil.rmtree(sample_workspace.graph_folder())
    with pytest.raises(FolkgraphError, match="are gone: run folkgraph build"):
        ask(sample_workspace, COUNT)


def test_a_reader_follows_each_publish_and_lets_old_files_go(workspace):
    with closing(open_store(workspace)) as store:
        assert query(store, COUNT) == [{"n": 0}]
        descriptors = []
        for count in (1, 2, 3):
            publish_sample(workspace, first(count))
            assert query(store, COUNT) == [{"n": count}]
            descriptors.append(len(list(Path("/dev/fd").iterdir())))
    assert descriptors[2] <= descriptors[0]
    assert len(list(workspace.root.rglob(FILE_NAME))) == 2  # the present one, and the one it replaced


def test_a_reader_keeps_to_its_version_while_others_are_published(sample_workspace):
    with open_graph(sample_workspace) as graph:
        before = graph.count("Claim")
        for fewer in (1, 2):
            publish_sample(sample_workspace, "\n".join(CLAIMS.strip().splitlines()[fewer:]))

        assert (graph.count("Claim"), Graph(graph.store).count("Claim")) == (before, before - 2)


@pytest.mark.parametrize(
    "value", ["date('10000-01-01')", "[date('0000-01-01')]", "interval('99999999 years')"]
)
def test_a_query_that_crashes_the_engine_is_an_error(sample_workspace, value):
    with pytest.raises(FolkgraphError, match="outside the years 1 to 9999"):
        ask(sample_workspace, f"RETURN {value}")


def test_a_system_without_openssl_3_is_told_so_in_one_line(sample_workspace, tmp_path):
    (tmp_path / "libssl.so.3").touch()
    done = subprocess.run(
        [*FOLKGRAPH, "claims", "-w", sample_workspace.root],
        env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "needs OpenSSL 3" in done.stderr
