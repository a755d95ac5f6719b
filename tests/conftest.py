import os

import pytest
from hypothesis import settings

from folkgraph.workspace.workspace import Workspace

settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(("FOLKGRAPH_", "NEO4J_"))]:
    del os.environ[name]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")
