"""Write the stored workspace of the present format, until a release has fixed that format.

It is the one of the format before, upgraded, built again and given what only this format can hold.
Run it as `python -m tests.workspace.store_format`.
"""

import shutil
import tarfile
import tempfile
from pathlib import Path

import folkgraph
from folkgraph.workspace.ledger.database import FORMAT_VERSION


def archive(format):
    return Path(__file__).with_name(f"format{format}.tar.xz")


def unpacked(format, folder):
    shutil.unpack_archive(archive(format), folder, filter="data")
    return Path(folder) / "workspace"


def _stored(entry):
    if {"cache", "locks", "graph.lbug"}.isdisjoint(Path(entry.name).parts):
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)
    return None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with folkgraph.open(root := unpacked(FORMAT_VERSION - 1, folder)) as project:
            trait = project.traits.add("love forests", "adore woods")
            [punctual] = project.claims().query("text == 'Germans are punctual.'")["id"]
            project.traits.correct(punctual, trait.id, False)
            for graph in set(project.workspace.written("graphs")) - {project.workspace.graph_folder()}:
                shutil.rmtree(graph)
        with tarfile.open(archive(FORMAT_VERSION), "w:xz") as file:
            file.add(root, "workspace", filter=_stored)
