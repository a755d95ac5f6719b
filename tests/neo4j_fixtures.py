"""A real Neo4j server for the whole test session, and fixtures that put a workspace on it."""

import pytest

from folkgraph.graph.build.publish import publish
from folkgraph.graph.stores.neo4j.address import private_address
from folkgraph.graph.stores.neo4j.private import PrivateServer
from folkgraph.workspace.workspace import Workspace

# Without its optimising compiler and its check of each class, Java starts and warms up in half the time.
QUICK_JAVA = {
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions "
    "-XX:-BytecodeVerificationRemote"
}
# Each test changes the statistics from nothing to a tiny graph, for which Neo4j would plan every query again.
KEEP_PLANS = "dbms.cypher.min_replan_interval=1d\n"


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
