"""What a server, or a command that runs GraphQL, keeps from one request to the next."""

import logging

from folkgraph.api.model_process import ModelProcess
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.errors import FolkgraphError, one_line
from folkgraph.workspace.workspace import Workspace

log = logging.getLogger(__name__)

NEEDS_TOKEN = "this needs the workspace's token (in its secrets/token), sent as `Authorization: Bearer TOKEN`"


class Service:
    def __init__(self, ws: Workspace) -> None:
        self.ws = ws
        self.store = open_store(ws)
        self.models = ModelProcess()

    def graph(self) -> Graph:
        """The graph for one request, with its allowance of time."""
        return Graph(self.store, self.ws.settings.server.query_seconds)

    def close(self) -> None:
        self.models.close()
        self.store.close()


def explain(error: Exception) -> str:
    """What a caller is told of a failure. Unless it was written for users, the details go only to the log."""
    if isinstance(error, FolkgraphError):
        return str(error)
    cause = one_line(error)
    log.error("a request failed: %s", cause or "this is a bug", exc_info=None if cause else error)
    return f"the server failed: {getattr(error, 'strerror', None) or 'its log has the cause'}"
