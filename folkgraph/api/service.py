"""What a server, or a command that runs GraphQL, keeps from one request to the next."""

from folkgraph.api.model_process import ModelProcess
from folkgraph.graph.reader import Graph
from folkgraph.graph.stores.select import open_store
from folkgraph.workspace.workspace import Workspace

NEEDS_TOKEN = "this needs the workspace's token: send `Authorization: Bearer TOKEN`, or open the link that serve printed"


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
