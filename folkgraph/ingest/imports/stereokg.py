"""StereoKG's table: a subject, a predicate and an object in each row, and no column for the group."""

import re
from collections.abc import Callable, Iterable, Iterator

from folkgraph.english.tokens import words
from folkgraph.extraction.normalise import published_triple
from folkgraph.groups.catalogue import catalogue, default_entities
from folkgraph.groups.matching import Groups
from folkgraph.ingest.imports.rows import Origins, imported, no_graph, tidy
from folkgraph.ingest.sources.sheets import read_sheet
from folkgraph.ingest.sources.streams import InputFile
from folkgraph.schema.entities import Entity
from folkgraph.schema.records import Imported

TRIPLE = ("subject", "predicate", "object")


def read_stereokg(source: InputFile, groups: Groups, skip: Callable[[str], None]) -> Iterator[Imported]:
    chosen = _Names(default_entities().values())  # the table is about its own ten, whatever else a row names
    others = _Names([*catalogue().values(), *groups.entities])
    origins = Origins("stereokg", source)
    problems: list[str] = []
    lead = 0  # of the rows whose subject is a group over those that name one elsewhere
    for row in read_sheet(source.path, TRIPLE, headerless=True, skip=problems.append):
        subject, predicate, object = parts = [tidy(row[name]) for name in TRIPLE]
        sentence, named = " ".join(parts).strip(), chosen.last_in(subject)
        entity = named or chosen.last_in(sentence) or others.last_in(subject)
        if entity and words(subject) and words(predicate):
            lead += 1 if named or others.last_in(subject) else -1
            triple = published_triple(entity, subject, predicate, object)
            yield imported(triple, sentence, origins.next(*parts))
        else:
            cause = "it is not a subject, a predicate and an object" if entity else "it names no known group"
            problems.append(f"{source.path}: row {row.number}: {cause}")
    if lead <= len(problems):  # any table of three columns would come this far
        raise no_graph(source, problems)
    for problem in problems:
        skip(problem)


class _Names:
    """Finds groups as StereoKG's table names them: in any sense, and even run together ("exmuslims")."""

    def __init__(self, entities: Iterable[Entity]) -> None:
        aliases = ((alias, entity.id) for entity in entities for alias in entity.aliases)
        # In lower case, "US" is a pronoun.
        self._ids = {alias.lower(): id for alias, id in aliases if len(alias) > 2}
        longest_first = sorted(self._ids, key=len, reverse=True)
        self._whole = re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b")
        self._within = re.compile("|".join(re.escape(alias) for alias in longest_first if len(alias) > 4))

    def last_in(self, text: str) -> str | None:
        """The last group of a phrase is its head: "indian muslims" are Muslims."""
        found = self._whole.findall(text.lower()) or self._within.findall(text.lower())
        return self._ids[found[-1]] if found else None
