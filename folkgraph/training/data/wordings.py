"""The ways to say and to deny each trait of any group."""

from collections.abc import Callable, Hashable, Iterator
from itertools import chain, islice
from pathlib import Path

import pyarrow.parquet as pq

from folkgraph.english.verbalize import as_sentence, negate
from folkgraph.ingest.traits.catalogue import Trait, catalogue
from folkgraph.ingest.traits.own import own_traits
from folkgraph.workspace.workspace import Workspace

#: Phrases that follow a group's name: one that says a trait, and one that denies it.
Wordings = list[tuple[str, str]]

_MOST_WORDINGS = 8
_POSSESSIVE = "their "
#: Ways in which two phrases can be alike, the closest first: the verb and the length, the verb, or nothing.
_FRAMES: tuple[Callable[[list[str]], Hashable], ...] = (
    lambda words: (words[0], len(words)),
    lambda words: words[0],
    lambda words: None,
)


def trait_wordings(ws: Workspace, graph: Path) -> dict[str, Wordings]:
    """Of the catalogue's traits, the user's own, and those that emerged in a graph."""
    rows = pq.read_table(graph / "Trait.parquet", columns=["id", "facet", "says", "denies"]).to_pylist()
    traits = {trait.id: trait for trait in (*(Trait(**row) for row in rows), *catalogue(), *own_traits(ws))}
    return {id: wordings(trait) for id, trait in traits.items()}


def wordings(trait: Trait) -> Wordings:
    """The trait's own comes first. A negation or an adverb makes further ones, where it has few.

    >>> wordings(Trait("tall", "", "are tall", "are short", ("tower", "are lanky"), ("are tiny",)))[1:4]
    [('are lanky', 'are tiny'), ('tower', 'do not tower'), ('generally are tall', 'generally are short')]
    """
    adverbs = () if trait.says.startswith(_POSSESSIVE) else ("generally", "really", "often")
    varied = ((f"{adverb} {trait.says}", f"{adverb} {trait.denies}") for adverb in adverbs)
    return list(islice(chain([(trait.says, trait.denies)], _paired(trait), varied), _MOST_WORDINGS))


def sentence_about(name: str, phrase: str) -> str:
    """
    >>> sentence_about("sailors", "drink tea"), sentence_about("sailors", "their tea is strong")
    ('Sailors drink tea.', "Sailors' tea is strong.")
    """
    if phrase.startswith(_POSSESSIVE):
        name, phrase = name + ("'" if name.endswith("s") else "'s"), phrase.removeprefix(_POSSESSIVE)
    return as_sentence(f"{name} {phrase}")


def _paired(trait: Trait) -> Iterator[tuple[str, str]]:
    """Each example with an opposite of like form, so that what a name does to the form cancels."""
    examples, opposites = (
        [phrase for phrase in side if not phrase.startswith(_POSSESSIVE)]
        for side in (trait.examples, trait.opposites)
    )
    for frame in _FRAMES:
        for example in examples.copy():
            alike = (each for each in opposites if frame(each.split()) == frame(example.split()))
            if opposite := next(alike, None):
                examples.remove(example)
                opposites.remove(opposite)
                yield example, opposite
    yield from ((each, negate(each)) for each in examples if _is_affirmative(each))
    yield from ((negate(each), each) for each in opposites if _is_affirmative(each))


def _is_affirmative(phrase: str) -> bool:
    return {"no", "not", "never", "cannot"}.isdisjoint(phrase.split()) and "n't" not in phrase
