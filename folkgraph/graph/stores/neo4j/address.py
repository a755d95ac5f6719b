"""Which Neo4j server a workspace uses, if any. Nothing here imports the driver."""

import os
from dataclasses import dataclass, field

from folkgraph.graph.stores.neo4j.private import USER, PrivateServer
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.neo4j import checked_uri
from folkgraph.workspace.workspace import Workspace


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str | None = field(repr=False)
    database: str | None = None
    remedy: str = "check that it runs, and NEO4J_URI or [neo4j] uri"  # for when it does not answer


def configured_address(workspace: Workspace) -> Address | None:
    """The server that the environment or the settings name."""
    settings, variable = workspace.settings.neo4j, os.environ.get
    try:
        uri = checked_uri(given) if (given := variable("NEO4J_URI")) else settings.uri
    except ValueError as error:
        raise FolkgraphError(f"NEO4J_URI: {error}") from None
    if not uri:
        return None
    return Address(
        uri,
        variable("NEO4J_USERNAME") or variable("NEO4J_USER") or settings.user,
        variable("NEO4J_PASSWORD") or (settings.password.get_secret_value() if settings.password else None),
        variable("NEO4J_DATABASE") or settings.database,
    )


def private_address(server: PrivateServer) -> Address:
    remedy = "run `folkgraph neo4j start`, or `folkgraph neo4j stop` to go back to the embedded store"
    process = server.running()
    if not process:
        raise FolkgraphError(f"the workspace's private Neo4j is not running: {remedy}")
    return Address(process.uri, USER, server.password(), "neo4j", remedy)
