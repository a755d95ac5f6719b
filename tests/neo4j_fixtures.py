"""A real Neo4j server for the whole test session, and fixtures that put a workspace on it."""

import pytest

from folkgraph.graph.build.publish import publish
from folkgraph.graph.stores.neo4j.address import private_address
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.workspace.workspace import Workspace

# Without its optimising compiler and its check of each class, Java starts and warms up in half the time.
# It would then keep too little room for the code that it compiles.
QUICK_JAVA = {
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions "
    "-XX:-BytecodeVerificationRemote -XX:ReservedCodeCacheSize=240m -XX:+UseTransparentHugePages"
}
# Each test changes the statistics from nothing to a tiny graph, for which Neo4j would plan every query again.
# By default it also keeps only a thousand plans.
KEEP_PLANS = """\
dbms.cypher.min_replan_interval=1d
server.memory.query_cache.per_db_cache_num_entries=3000
"""


def uses_neo4j(test):
    parameters = test.callspec.id.split("-") if hasattr(test, "callspec") else []
    return "neo4j_server" in test.fixturenames or "neo4j" in parameters


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Keep each file in one process, and all that use Neo4j in the same, so that one server warms up."""
    with_neo4j = {test.path for test in items if uses_neo4j(test)}
    for test in items:
        test.add_marker(pytest.mark.xdist_group("neo4j" if test.path in with_neo4j else test.path.stem))


@pytest.fixture(scope="session")
def neo4j_home(tmp_path_factory):
    """The workspace that owns the server. It publishes nothing itself."""
    from folkgraph.graph.stores.neo4j import launch

    ws = Workspace(tmp_path_factory.mktemp("neo4j") / "owner")
    try:
        with pytest.MonkeyPatch.context() as patch:
            for name, value in QUICK_JAVA.items():
                patch.setenv(name, value)
            patch.setattr(launch, "_CONFIGURATION", launch._CONFIGURATION + KEEP_PLANS)
            launch.start(ws, bolt_port=0, http_port=0)
        yield ws
    finally:
        launch.shut_down(ws)


@pytest.fixture(scope="session")
def neo4j_server(neo4j_home):
    """Its address: `.uri`, `.user` and `.password`."""
    return private_address(PrivateServer(neo4j_home))


def run_cypher(server, cypher, **parameters):
    """Read or write as a user with a driver of their own would."""
    import neo4j

    driver = neo4j.GraphDatabase.driver(server.uri, auth=(server.user, server.password))
    with driver, driver.session() as session:
        return session.run(cypher, parameters).data()


def point_at(ws, server):
    """The workspace, opened again with the server in its settings."""
    with ws.settings_file.open("a") as file:
        file.write(f'\n[neo4j]\nuri = "{server.uri}"\npassword = "{server.password}"\n')
    return Workspace(ws.root)


def move_to_neo4j(ws, server):
    """Empty the server and publish the workspace to it. It holds one workspace at a time."""
    run_cypher(server, "MATCH (n) DETACH DELETE n")
    ws = point_at(ws, server)
    publish(ws)
    return ws


@pytest.fixture
def empty_neo4j(neo4j_server):
    run_cypher(neo4j_server, "MATCH (n) DETACH DELETE n")
    return neo4j_server


@pytest.fixture(params=["embedded", "neo4j"])
def on_each_store(request):
    """Runs a test twice. `ws = on_each_store(ws)` gives the workspace on that run's store."""
    if request.param == "embedded":
        return lambda ws: ws
    server = request.getfixturevalue("neo4j_server")
    return lambda ws: move_to_neo4j(ws, server)
