"""What a user's name for something stands for in one graph.

An entity, a trait or a column that the graph lacks is refused: it would look like one that nobody
talks about.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from folkgraph.english.predicates import predicate_lemma
from folkgraph.schema.errors import FolkgraphError, unknown

#: Properties that are the same in any case, as a subreddit's name is.
IN_ANY_CASE = ("community", "platform", "source")

_MOST_ALIASES = 100  # each takes a search of the catalogue


@dataclass
class Names:
    #: Runs Cypher for the columns `key` and `value`, once for each version of the graph.
    read: Callable[[str], dict[str, Any]]
    _aliases: int = 0

    def stored(self, kind: str, property: str, value: Any) -> Any:
        """What the graph holds for a value: "don't love" is the predicate "love", and "Jews" is "jewish"."""
        if property in ("predicate", "lemma"):
            return predicate_lemma(value)
        if property in ("entity", "groups"):
            return self.entity(value)
        if property == "trait" or (kind, property) == ("Expression", "id"):
            return self.trait(value)
        if (kind, property) == ("Entity", "id"):  # a look-up by id finds nothing, and is not refused
            return self._find(value) or value
        return value.lower() if property in (*IN_ANY_CASE, "terms") else value

    def entity(self, name: str) -> str:
        if id := self._find(name):
            return id
        if not self._entities:
            return name
        if id := _in_catalogue(name, None):
            remedy = f"run folkgraph entities add {id}, and then folkgraph build"
            raise FolkgraphError(f"the graph has no entity {id!r}: {remedy}")
        raise unknown("entity", name, self._entities)

    def trait(self, name: str) -> str:
        """A trait, by its id or by what it says."""
        traits = self.read("MATCH (t:Trait) RETURN t.id AS key, toLower(t.says) AS value ORDER BY key")
        if name in traits:
            return name
        folded = name.strip().lower()
        if id := next((id for id, says in traits.items() if folded in (id, says)), None):
            return id
        raise unknown("trait", name, traits)

    def column(self, name: str) -> str:
        """A kept column, named in any case."""
        kept = self.read("MATCH (v:ColumnValue) RETURN DISTINCT v.name AS key, v.name AS value")
        if name in kept:
            return name
        if alike := [column for column in kept if column.lower() == name.strip().lower()]:
            return min(alike)
        if not kept:
            raise FolkgraphError(f"the graph has no column {name!r}: ingest with --keep-column to keep one")
        raise unknown("column", name, kept)

    @property
    def _entities(self) -> dict[str, str]:
        return self.read("MATCH (e:Entity) RETURN e.id AS key, toLower(e.name) AS value ORDER BY key")

    def _find(self, name: str) -> str | None:
        entities, folded = self._entities, name.strip().lower()
        if folded in entities:
            return folded
        self._aliases += 1
        if self._aliases > len(entities) + _MOST_ALIASES:
            raise FolkgraphError(f"the request names far more entities than the graph's {len(entities):,}")
        by_caption = (id for id, caption in entities.items() if caption == folded)
        return _in_catalogue(name, tuple(entities)) or next(by_caption, None)


@lru_cache(maxsize=256)
def _in_catalogue(name: str, among: tuple[str, ...] | None) -> str | None:
    from folkgraph.groups.catalogue import catalogue, find

    known = catalogue()
    entity = find(name, (known[id] for id in (known if among is None else among) if id in known))
    return entity.id if entity else None
