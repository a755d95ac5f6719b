import gc
import os
import shutil

import pytest
from hypothesis import settings

from folkgraph.workspace.workspace import Workspace

pytest_plugins = ["tests.neo4j_fixtures"]

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.register_profile("long", max_examples=400, deadline=None, database=None)  # --hypothesis-profile long
settings.load_profile("seeded")

gc.set_threshold(50_000)  # as the commands have it; torch and spaCy make a million lasting objects

for name in [name for name in os.environ if name.startswith(("FOLKGRAPH_", "NEO4J_"))]:
    del os.environ[name]


@pytest.fixture(scope="session", autouse=True)
def receipts(tmp_path_factory):
    """Outputs leave their receipts here, and not in the state folder of whoever runs the tests."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def copy_of(original, tmp_path):
    return Workspace(shutil.copytree(original.root, tmp_path / original.root.name))


@pytest.fixture(scope="session")
def sample_original(tmp_path_factory):
    """The graph of tests/sample_graph.py, for tests that only read."""
    from tests.sample_graph import publish_sample

    return publish_sample(Workspace(tmp_path_factory.mktemp("original") / "sample"))


@pytest.fixture
def sample_workspace(sample_original, tmp_path):
    return copy_of(sample_original, tmp_path)


@pytest.fixture(scope="session")
def demo_original(tmp_path_factory):
    """The demo's posts through the real pipeline, for tests that only read."""
    from folkgraph.ingest.pipeline import DEMO_POSTS, ingest

    ws = Workspace(tmp_path_factory.mktemp("original") / "demo")
    ingest(ws, [DEMO_POSTS])
    return ws


@pytest.fixture
def demo_workspace(demo_original, tmp_path):
    return copy_of(demo_original, tmp_path)


@pytest.fixture(scope="session")
def posts_original(tmp_path_factory):
    """The ten posts of tests/graphs.py through the real pipeline, for tests that only read."""
    from folkgraph.ingest.pipeline import ingest
    from tests.graphs import write_posts

    folder = tmp_path_factory.mktemp("original")
    ws = Workspace(folder / "posts")
    ingest(ws, [write_posts(folder / "posts.ndjson")])
    return ws


@pytest.fixture
def warm_workspace(workspace, posts_original):
    """Empty, but with the models' answers for those posts cached, so that a new process is quick."""
    shutil.copytree(posts_original.root / "cache", workspace.root / "cache")
    return workspace
