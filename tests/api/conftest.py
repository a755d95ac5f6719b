from contextlib import closing

import pytest

from folkgraph.api.service import Service
from folkgraph.workspace.workspace import Workspace
from tests.api import oracle
from tests.api.graphs import publish_full_sample
from tests.conftest import copy_of
from tests.neo4j_fixtures import move_to_neo4j
from tests.sample_graph import publish_sample


@pytest.fixture(scope="session")
def embedded(tmp_path_factory):
    with closing(Service(publish_full_sample(Workspace(tmp_path_factory.mktemp("api") / "full")))) as service:
        yield service


@pytest.fixture(scope="module")  # other modules put graphs of their own on the server
def neo4j(embedded, neo4j_server, tmp_path_factory):
    copy = copy_of(embedded.ws, tmp_path_factory.mktemp("api"))
    with closing(Service(move_to_neo4j(copy, neo4j_server))) as service:
        yield service


class _AsIfLarge(Service):
    def graph(self):
        graph = super().graph()
        graph.large_table = 0
        return graph


@pytest.fixture(scope="session")
def large(embedded):
    """The same graph, read as one is whose lists are made by DuckDB."""
    with closing(_AsIfLarge(embedded.ws)) as service:
        yield service


@pytest.fixture(scope="module", params=["embedded", "neo4j", "large"])
def service(request):
    """The same graph on each store, for tests that only read."""
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def nodes(embedded):
    return oracle.load(embedded.ws)


@pytest.fixture(scope="session")
def long_lists(tmp_path_factory):
    """More claims of one entity and one predicate than a shortlist holds, and what they should answer."""
    rows = (
        f"german | Germans | sell | item {n} | {'not' * (n % 2)} | sell | neutral | {1 + n % 3} |"
        for n in range(250)
    )
    ws = publish_sample(Workspace(tmp_path_factory.mktemp("api") / "long"), "\n".join(rows))
    with closing(Service(ws)) as service:
        yield service, oracle.load(ws)
