"""The former way into extraction, until its callers use `reader.Reader`."""

from collections.abc import Sequence

from folkgraph.extraction.reader import Reader
from folkgraph.groups.matching import groups_of
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Passage, Reading
from folkgraph.schema.settings.root import Settings


class Extractor:
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._reader = Reader(settings, progress)
        self.read_texts = self._reader.read_posts

    def read(self, sentences: Sequence[str]) -> list[Reading]:
        return self._reader.read([Passage(sentence) for sentence in sentences])


def extractor_fingerprint(settings: Settings) -> str:
    return digest(Reader(settings).fingerprint, groups_of(settings).fingerprint)
