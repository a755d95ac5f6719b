import pytest

from folkgraph.splits.sandbox import Sandbox
from tests.conftest import copy_of
from tests.splits.corpus import fill


@pytest.fixture(scope="session")
def filled_original(sample_original, tmp_path_factory):
    """The sample graph with splits and tested hypotheses, for tests that only read."""
    return fill(copy_of(sample_original, tmp_path_factory.mktemp("splits")))


@pytest.fixture
def filled(filled_original, tmp_path):
    return Sandbox(copy_of(filled_original.ws, tmp_path))


@pytest.fixture
def sandbox(workspace):
    return Sandbox(workspace)
