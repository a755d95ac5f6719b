"""`Project.traits`: a researcher's own traits and corrections."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from folkgraph.filters import as_list
from folkgraph.graph.build.publish import publish
from folkgraph.graph.query.reader import Graph
from folkgraph.rating import corrections
from folkgraph.schema.progress import Progress
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    from folkgraph.ingest.traits.own import ListedTrait


class Traits:
    """Each change is in the graph when its method returns."""

    def __init__(
        self, ws: Workspace, graph: Callable[[], AbstractContextManager[Graph]], progress: Progress
    ) -> None:
        self._ws, self._graph, self._progress = ws, graph, progress

    def all(self) -> "list[ListedTrait]":
        """The catalogue's traits, the researcher's, and those that emerged in the last build."""
        from folkgraph.ingest.traits.own import all_traits

        return all_traits(self._ws)

    def add(
        self,
        says: str,
        examples: str | Iterable[str] = (),
        opposites: str | Iterable[str] = (),
        denies: str | None = None,
        facet: str | None = None,
    ) -> "ListedTrait":
        """Add a trait such as "queue patiently", with other ways to say it and to deny it."""
        from folkgraph.ingest.traits.own import add_trait

        trait = add_trait(self._ws, says, as_list(examples), as_list(opposites), denies, facet)
        self._build()
        return trait

    def remove(self, trait: str) -> None:
        from folkgraph.ingest.traits.own import remove_trait

        remove_trait(self._ws, trait)
        self._build()

    def correct(self, claim: str, trait: str, holds: bool | None) -> corrections.Correction:
        """Put a claim or a mention on one side of a trait or, with None, on neither."""
        with self._graph() as graph:
            correction = corrections.correct(self._ws, graph, claim, trait, holds)
        publish(self._ws)
        return correction

    def undo_correction(self, claim: str, trait: str) -> None:
        with self._graph() as graph:
            corrections.undo_correction(self._ws, graph, claim, trait)
        publish(self._ws)

    def corrections(self) -> list[corrections.Correction]:
        with self._graph() as graph:
            return corrections.list_corrections(self._ws, graph)

    def _build(self) -> None:
        from folkgraph.ingest.pipeline import build

        build(self._ws, self._progress)
