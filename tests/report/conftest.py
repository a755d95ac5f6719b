import pytest

from folkgraph.workspace.workspace import Workspace
from tests.trend_graph import publish_trends


@pytest.fixture(scope="package")
def trending(tmp_path_factory):
    return publish_trends(Workspace(tmp_path_factory.mktemp("trends") / "workspace"))
