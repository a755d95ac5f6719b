"""The door to a workspace, for Python and for the commands. Each method imports its work when it runs."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, Unpack

from folkgraph.filters import Filters, as_list, where_of
from folkgraph.ingest.sources.choice import ColumnChoice
from folkgraph.reading_options import ReadingOptions, chosen
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.workspace import Workspace

if TYPE_CHECKING:
    import networkx
    import pandas
    import pyarrow
    import rdflib

    from folkgraph.api.service import Service
    from folkgraph.extraction.llm.extractor import Estimate
    from folkgraph.forget import Forgotten
    from folkgraph.graph.exports.export import Exported
    from folkgraph.graph.query.reader import Graph
    from folkgraph.graph.summaries.trends import Direction, Trend
    from folkgraph.ingest.funnel import Outcome
    from folkgraph.project_traits import Traits
    from folkgraph.rating.curation import HiddenClaim
    from folkgraph.report.page import Reported
    from folkgraph.splits.sandbox import Sandbox

File = Path | str


@dataclass(frozen=True)
class ClaimList:
    columns: list[str]
    rows: list[dict[str, Any]]
    total: int  # that pass the filters


class Project:
    """Made by `folkgraph.open`. A failure that the user can mend is a `FolkgraphError`."""

    def __init__(self, workspace: Workspace, progress: Progress = silent) -> None:
        self._workspace, self._progress = workspace, progress

    @property
    def workspace(self) -> Workspace:
        """With `folkgraph.toml` as it is now, since a notebook stays open while that is edited."""
        return self._workspace.reopened()

    def ingest(
        self,
        posts: "pandas.DataFrame | File | Iterable[File] | IO[bytes]",
        columns: ColumnChoice | None = None,
        *,
        scheduler: str | None = None,
        **options: Unpack[ReadingOptions],
    ) -> "Outcome":
        """Add the posts of a DataFrame, files, folders or a binary stream, and publish the graph."""
        from folkgraph.ingest.inputs import ingest_any

        choice = chosen(columns or ColumnChoice(), options)
        return ingest_any(self.workspace, posts, choice, self._progress, scheduler)

    def import_graph(self, file: File) -> "Outcome":
        """Add a published graph: StereoKG's TSV, SeeGULL's CSV, or RDF that folkgraph exported."""
        from folkgraph.ingest.pipeline import import_graph

        return import_graph(self.workspace, Path(file), self._progress)

    def build(self, *, force: bool = False, scheduler: str | None = None) -> "Outcome":
        """Bring the graph up to date with the settings. `force` checks and mends the whole store."""
        from folkgraph.graph.build.publish import publish
        from folkgraph.ingest.pipeline import build

        outcome = build(self.workspace, self._progress, scheduler)
        if force:
            publish(self.workspace, self._progress, force=True)
        return outcome

    def dry_run(self, files: File | Iterable[File] = (), columns: ColumnChoice | None = None) -> "Estimate":
        """What ingesting these files, or else a build, would ask of a language model. Nothing is sent."""
        from folkgraph.ingest.inputs import as_paths
        from folkgraph.ingest.pipeline import dry_run

        return dry_run(self.workspace, as_paths(files), columns, self._progress)

    def sources(self) -> list[dict[str, Any]]:
        """The `path`, `kind` and number of `posts` of all that the graph is built from."""
        from folkgraph.ingest.parts import read_report
        from folkgraph.ingest.registry import registered_sources

        return [
            {"path": source.path, "kind": source.kind, "posts": read_report(self._workspace, source).posts}
            for source in registered_sources(self._workspace)
        ]

    def remove_source(self, path: File) -> "Outcome":
        from folkgraph.ingest.pipeline import remove_source

        return remove_source(self.workspace, str(path), self._progress)

    def forget(self, *, post: str | Iterable[str] = (), author: str | Iterable[str] = ()) -> "Forgotten":
        """Erase posts (by id or link) and authors (by name), and keep them out of later ingests."""
        from folkgraph.forget import forget

        return forget(self.workspace, as_list(post), as_list(author), self._progress)

    def hide(self, claim: str, reason: str) -> "HiddenClaim":
        """Keep a wrong claim out of the graph, exports and corpora, through every rebuild."""
        from folkgraph.graph.build.publish import publish
        from folkgraph.rating.curation import hide

        with self._graph() as graph:
            hidden = hide(self._workspace, graph, claim, reason)
        publish(self.workspace)
        return hidden

    def restore(self, claim: str) -> "HiddenClaim":
        from folkgraph.graph.build.publish import publish
        from folkgraph.rating.curation import restore

        try:
            return restore(self._workspace, claim)
        finally:  # a run that was killed may have restored it without publishing
            publish(self.workspace)

    def status(self) -> dict[str, Any]:
        """The store, the graph's hash, its counts and funnel, and whether publishing is pending."""
        from folkgraph.graph.summaries.status import status

        with self._graph() as graph:
            return {"workspace": str(self._workspace.root), **status(self._workspace, graph)}

    def unsearched(self) -> list[str]:
        """The groups that were chosen since the last build."""
        from folkgraph.groups.catalogue import resolve_entities

        with self._graph() as graph:
            searched = set(graph.ids("Entity"))
        return [
            each.id for each in resolve_entities(self.workspace.settings.entities) if each.id not in searched
        ]

    def claims(
        self,
        *,
        sort: str = "matching_voices",
        ascending: bool = False,
        limit: int | None = None,
        **filters: Unpack[Filters],
    ) -> "pandas.DataFrame":
        """What posts claim, one claim a row. The `matching_` counts are those under the filters."""
        import pandas

        found = self.list_claims(sort, ascending, limit, filters)
        return pandas.DataFrame(found.rows, columns=found.columns)

    def list_claims(self, sort: str, ascending: bool, limit: int | None, filters: Filters) -> ClaimList:
        """The same as `claims`, without the time that it takes to import pandas."""
        from folkgraph.graph.query.filters import snake_case
        from folkgraph.graph.query.listings import Listing
        from folkgraph.graph.query.node_types import MATCHING, PROPERTIES
        from folkgraph.graph.query.ordering import order_of
        from folkgraph.schema.errors import unknown

        stored = [name for name in PROPERTIES["Claim"] if name != "name"]
        columns = [*stored, *MATCHING]
        if snake_case(sort) not in columns:
            raise unknown("property", sort, columns)
        where, order = where_of(filters), order_of("Claim", [{sort: "ASC" if ascending else "DESC"}])
        with self._graph() as graph:
            total = graph.count("Claim", where)
            most = total if limit is None else min(limit, total)
            rows = graph.find(Listing("Claim", where, order, most, None, stored))
            return ClaimList(columns, [{name: row[name] for name in columns} for row in rows], total)

    def statements(self, **filters: Unpack[Filters]) -> "pandas.DataFrame":
        """Each triple found in a sentence, with its claim and its post's source, row id and kept columns."""
        return self._table("statements", filters)

    def mentions(self, **filters: Unpack[Filters]) -> "pandas.DataFrame":
        """What posts ask, report, prescribe or reject, and so do not claim."""
        return self._table("mentions", filters)

    def findings(self, **filters: Unpack[Filters]) -> "pandas.DataFrame":
        """Each group with one side of a trait, and its voices for and against under the filters."""
        return self.list_findings(filters).to_pandas()

    def list_findings(self, filters: Filters) -> "pyarrow.Table":
        from folkgraph.graph.exports.export import arrow_table

        return arrow_table(self.workspace, where_of(filters), "findings")

    def trends(
        self, *, direction: "Direction | None" = None, **filters: Unpack[Filters]
    ) -> "pandas.DataFrame":
        """How the rate of each finding changes in a year, within communities. The surest come first."""
        import pandas

        from folkgraph.graph.summaries.trends import Trend

        found = self.list_trends(direction, filters)
        return pandas.DataFrame(map(vars, found), columns=[field.name for field in fields(Trend)])

    def list_trends(self, direction: "Direction | None", filters: Filters) -> list["Trend"]:
        from folkgraph.graph.query.narrowing import finding_filter
        from folkgraph.graph.summaries.trends import list_trends

        with self._graph() as graph:
            return list_trends(graph, finding_filter(where_of(filters) or {}), direction)

    def graphql(
        self, query: str, variables: Mapping[str, Any] | None = None, operation: str | None = None
    ) -> dict[str, Any]:
        """The response to a query or a mutation, with `data` and perhaps `errors`."""
        from folkgraph.api.graphql.execution import IsMutationError, Request, execute
        from folkgraph.graph.build.publish import publish

        request = Request(query, dict(variables or {}), operation)
        try:
            return execute(self._service, request, owner=True, may_write=False)
        except IsMutationError:
            response = execute(self._service, request, owner=True, may_write=True)
            publish(self.workspace)  # there may be no server to do it
            return response

    def cypher(self, query: str, parameters: Mapping[str, Any] | None = None) -> "pandas.DataFrame":
        """The rows of a query that reads the graph."""
        import pandas

        return pandas.DataFrame(self.cypher_rows(query, parameters))

    def cypher_rows(self, query: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        return self._service.store.cypher(query, parameters)

    def export(
        self, file: File, *, table: str = "claims", overwrite: bool = False, **filters: Unpack[Filters]
    ) -> "Exported":
        """Write a file in the format that its extension names, or without one, a dataset's folder."""
        from folkgraph.graph.exports.export import export

        if not Path(file).suffix:
            from folkgraph.report.dataset import write_dataset

            return write_dataset(self.workspace, Path(file), where_of(filters), overwrite)
        return export(self.workspace, Path(file), where_of(filters), table, overwrite)

    def report(
        self,
        file: File,
        *,
        limit: int = 50,
        quotes: bool = False,
        overwrite: bool = False,
        **filters: Unpack[Filters],
    ) -> "Reported":
        """Write one self-contained page of HTML. It quotes no post without `quotes`."""
        from folkgraph.report.page import write_report

        where = where_of(filters)
        return write_report(
            self.workspace, Path(file), where, limit=limit, quotes=quotes, overwrite=overwrite
        )

    def to_networkx(self, **filters: Unpack[Filters]) -> "networkx.MultiDiGraph[str]":
        from folkgraph.graph.exports.export import to_networkx

        return to_networkx(self.workspace, where_of(filters))

    def to_rdflib(self, **filters: Unpack[Filters]) -> "rdflib.Graph":
        """What an export to Turtle holds, in memory, for SPARQL."""
        import rdflib

        from folkgraph.graph.exports.export import stream

        return rdflib.Graph().parse(data=b"".join(stream(self.workspace, "ttl", where_of(filters))))

    @property
    def traits(self) -> "Traits":
        from folkgraph.project_traits import Traits

        return Traits(self.workspace, self._graph, self._progress)

    @property
    def sandbox(self) -> "Sandbox":
        from folkgraph.splits.sandbox import Sandbox

        return Sandbox(self.workspace, progress=self._progress)

    def close(self) -> None:
        """Free the store's files and connections. The next query opens them again."""
        if service := vars(self).pop("_service", None):
            service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"folkgraph.open({str(self._workspace.root)!r})"

    @cached_property
    def _service(self) -> "Service":
        from folkgraph.api.service import Service

        return Service(self.workspace)

    def _graph(self) -> "closing[Graph]":
        from folkgraph.graph.query.reader import Graph

        return closing(Graph(self._service.store))

    def _table(self, table: str, filters: Filters) -> "pandas.DataFrame":
        from folkgraph.graph.exports.export import arrow_table

        return arrow_table(self.workspace, where_of(filters), table).to_pandas()
