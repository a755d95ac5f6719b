"""What resolvers find in `info.context`."""

from dataclasses import dataclass
from functools import cached_property

from folkgraph.api.model_process import ModelProcess
from folkgraph.api.service import NEEDS_TOKEN
from folkgraph.graph.build.publish import publish
from folkgraph.graph.query.reader import Graph
from folkgraph.graph.summaries.status import posts_scanned
from folkgraph.schema.errors import FolkgraphError
from folkgraph.workspace.workspace import Workspace


@dataclass
class Context:
    """Belongs to one request."""

    ws: Workspace
    graph: Graph
    models: ModelProcess
    owner: bool

    def require_owner(self) -> None:
        if not self.owner:
            raise FolkgraphError(NEEDS_TOKEN)

    def publish(self) -> None:
        """Publish a change at once, and let the rest of the request see it."""
        publish(self.ws)
        self.graph.close()

    @cached_property
    def posts_scanned(self) -> int:
        return posts_scanned(self.graph)
