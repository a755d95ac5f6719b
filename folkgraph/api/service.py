"""What a server, or a command that runs GraphQL, keeps from one request to the next."""

import logging
from functools import cached_property

from folkgraph.api.model_process import ModelProcess
from folkgraph.api.visitors import without_paths
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.stores.ledger_watch import LedgerWatch
from folkgraph.graph.stores.select import open_store
from folkgraph.schema.errors import FolkgraphError, one_line
from folkgraph.workspace.workspace import PublicWorkspace, Workspace

log = logging.getLogger(__name__)

NEEDS_TOKEN = "this needs the workspace's token (in its secrets/token), sent as `Authorization: Bearer TOKEN`"


class Service:
    def __init__(self, ws: Workspace, models: ModelProcess | None = None) -> None:
        self.ws = ws
        self.store = open_store(ws)
        self.models = models or ModelProcess()
        self._ledger = LedgerWatch(ws.ledger)

    def for_visitors(self) -> "Service":
        """While a study is open they get a graph that lacks its ratings, so no route has to filter them."""
        return self._public if self._ledger.first("SELECT count(*) FROM studies WHERE NOT closed") else self

    def graph(self) -> Graph:
        """The graph for one request, with its allowance of time."""
        return Graph(self.store, self.ws.settings.server.query_seconds)

    def close(self) -> None:
        if public := vars(self).pop("_public", None):
            public.close()
        self.models.close()
        self.store.close()
        self._ledger.close()

    @cached_property
    def _public(self) -> "Service":
        return Service(PublicWorkspace(self.ws.root, self.ws.given_settings), self.models)

    def explain(self, error: Exception, owner: bool) -> str:
        """What a caller is told of a failure. Unless it was written for users, only the log has details."""
        if isinstance(error, FolkgraphError):
            return str(error if owner else without_paths(self.ws, str(error)))
        cause = one_line(error)
        log.error("a request failed: %s", cause or "this is a bug", exc_info=None if cause else error)
        return f"the server failed: {getattr(error, 'strerror', None) or 'its log has the cause'}"
