"""What the readers of published tables share."""

import unicodedata
from collections import Counter

from folkgraph.english.verbalize import verbalize
from folkgraph.graph.exports.rdf_import import RDF_SUFFIXES
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import Extraction, Imported, Origin, Triple


def tidy(cell: str) -> str:
    """One spelling of spaces and accents, so that a file saved by another program has the same rows."""
    return " ".join(unicodedata.normalize("NFKC", cell).split())


def no_graph(source: InputFile, problems: list[str]) -> Exception:
    """`problems` are the lines that locate its bad rows."""
    first = f" ({problems[0].removeprefix(f'{source.path}: ')})" if problems else ""
    return source.error(
        "it is not StereoKG's table (subject, predicate, object), SeeGULL's (identity, attribute) or RDF "
        f"in {', '.join(RDF_SUFFIXES)}{first}; for posts, use `folkgraph ingest`"
    )


def imported(triple: Triple, sentence: str, origin: Origin, votes: str | None = None) -> Imported:
    extraction = Extraction(triple, verbalize(triple), "imported", extractor="imported")
    return Imported(extraction, sentence, origin, triple, votes)


class Origins:
    """Names a row by its content and by how many equal rows came before it.

    A repeated row then adds support, while the same file again, in any order, adds nothing.
    """

    def __init__(self, platform: str, source: InputFile) -> None:
        self._platform, self._source = platform, source.path.name
        self._seen: Counter[str] = Counter()

    def next(self, *content: object) -> Origin:
        self._seen[key := digest(*content)] += 1
        return Origin(f"{self._platform}:{key}-{self._seen[key]}", self._platform, source=self._source)
