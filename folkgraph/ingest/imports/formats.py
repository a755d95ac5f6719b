"""Telling which kind of published graph a file holds."""

from collections.abc import Callable, Iterator
from pathlib import Path

from folkgraph.graph.exports.rdf_import import RDF_SUFFIXES, read_rdf
from folkgraph.groups.matching import Groups
from folkgraph.ingest.imports.seegull import PAIR, read_seegull
from folkgraph.ingest.imports.stereokg import TRIPLE, read_stereokg
from folkgraph.ingest.sources.records import plain_name
from folkgraph.ingest.sources.sheets import open_sheet, refuse
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.models.roles.parser import Parser
from folkgraph.schema.records import Imported
from folkgraph.schema.settings.models import ModelSettings


def read_published(
    path: Path, groups: Groups, skip: Callable[[str], None] = refuse, models: ModelSettings | None = None
) -> Iterator[Imported]:
    """Each statement of the file. A row that is none goes to `skip`, as a line that locates it."""
    if path.suffix.lower() in RDF_SUFFIXES:
        return read_rdf(path)
    source = InputFile(path)
    names = set(map(plain_name, open_sheet(source, {*PAIR, *TRIPLE}.__contains__).names))
    if names >= {*TRIPLE, "support"}:
        raise source.error("a table of claims lacks their statements; import an export in Turtle instead")
    if names >= {*PAIR}:
        return read_seegull(source, groups, skip, Parser(models or ModelSettings()))
    return read_stereokg(source, groups, skip)
