import pytest

from folkgraph.workspace.workspace import Workspace
from tests.api.graphs import publish_full_sample
from tests.conftest import copy_of


@pytest.fixture(scope="session")
def full_original(tmp_path_factory):
    """The sample graph with ratings and hypotheses, for tests that only read."""
    return publish_full_sample(Workspace(tmp_path_factory.mktemp("original") / "full"))


@pytest.fixture
def full_workspace(full_original, tmp_path):
    return copy_of(full_original, tmp_path)
