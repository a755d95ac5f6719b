"""The way into extraction: the extractor that the settings choose, with the normaliser behind it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pkgutil import resolve_name
from threading import Thread

from folkgraph.extraction.normalise import normalise
from folkgraph.extraction.protocol import Extractor
from folkgraph.groups.matching import groups_of
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Extraction, Passage, Reading
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

#: The class for each value of `extraction.extractor`. Only the chosen one is imported.
EXTRACTORS = {
    "rules": "folkgraph.extraction.rules.extractor:RuleExtractor",
    "openie": "folkgraph.extraction.openie.extractor:OpenIEExtractor",
    "llm": "folkgraph.extraction.llm.extractor:LanguageModelExtractor",
}


class Reader:
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._name = settings.extraction.extractor
        self._groups = groups_of(settings)
        self._extractor: Extractor = resolve_name(EXTRACTORS[self._name])(settings, progress)

    @property
    def fingerprint(self) -> str:
        """Together with a passage and the groups, it decides the reading."""
        return digest(
            self._name, self._extractor.fingerprint, code_fingerprint("folkgraph.extraction.normalise")
        )

    def prepare(self) -> None:
        self._extractor.prepare()

    def preload(self) -> None:
        """Load the default extractor's models in a thread, while the caller does other work."""

        def load() -> None:
            # The first use will meet such an error again. A program that is ending starts no more threads.
            with suppress(FolkgraphError, OSError, RuntimeError):
                self.read(
                    [
                        Passage(f"{group.members[0]} sing.")
                        for group in self._groups.entities[:3]
                        if group.members
                    ]
                )

        if self._name == "rules":
            Thread(target=load).start()

    def passages(self, texts: Sequence[str]) -> list[list[Passage]]:
        """The distinct parts of each post."""
        return [list(dict.fromkeys(its)) for its in self._extractor.passages(texts)]

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        return [normalise(reading, self._name) for reading in self._extractor.read(passages)]

    def read_posts(self, texts: Sequence[str]) -> list[Reading]:
        """One reading for each whole text: the statements of all its passages, or the first one's reason."""
        passages = self.passages(texts)
        readings = iter(self.read([passage for its in passages for passage in its]))
        merged = []
        for its in passages:
            own = [next(readings) for _ in its] or [Reading(dropped="no_entity")]
            statements = tuple(dict.fromkeys(each for reading in own for each in reading.statements))
            discarded = tuple(reason for reading in own for reason in reading.discarded)
            merged.append(Reading(statements, None if statements else own[0].dropped, discarded))
        return merged

    def describe(self, texts: Sequence[str]) -> list[dict[str, object]]:
        """Each text with its reading, as plain data."""
        return [
            {
                "text": text,
                "claims": [_fields(claim) for claim in reading.claims],
                "mentions": [_fields(mention) | {"stance": mention.stance} for mention in reading.mentions],
                "dropped": reading.dropped,
            }
            for text, reading in zip(texts, self.read_posts(texts), strict=True)
        ]


def _fields(statement: Extraction) -> dict[str, object]:
    shown = ("statement", "quantifier", "mode", "template", "scope", "groups", "language")
    return asdict(statement.triple) | {name: getattr(statement, name) for name in shown}
