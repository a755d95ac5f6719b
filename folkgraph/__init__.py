"""A knowledge graph of what people claim about social groups."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.progress import Progress, silent

if TYPE_CHECKING:
    from folkgraph.project import Project
    from folkgraph.schema.settings.root import Settings

__all__ = ["FolkgraphError", "open"]


def open(
    workspace: Path | str = "folkgraph-data",
    settings: "Settings | Mapping[str, Any] | None" = None,
    progress: Progress = silent,
) -> "Project":
    """The project in a folder, which is made on first use.

    `settings` take the place of its `folkgraph.toml`, table by table. Long work tells `progress` of its
    stage, how much of it is done, and how much there is.
    """
    from folkgraph.project import Project
    from folkgraph.workspace.workspace import Workspace

    return Project(Workspace(workspace, settings), progress)
