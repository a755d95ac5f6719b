"""The one form that statements take, whichever extractor or other program found them."""

from collections.abc import Iterator
from dataclasses import replace

from folkgraph.english.predicates import DO, is_adverb, spell_out, third_person
from folkgraph.extraction.privacy import USER
from folkgraph.schema.records import Extraction, Reading, Triple


def normalise(reading: Reading, extractor: str) -> Reading:
    """Each statement once for each of its groups, with its extractor and no negation in its predicate."""
    kept: dict[object, Extraction] = {}
    discarded = list(reading.discarded)
    for statement in reading.statements:
        if fault := _fault(statement.triple):
            discarded.append(fault)
            continue
        for each in _for_each_group(statement, extractor):
            kept.setdefault((each.triple, each.quote), each)
    dropped = None if kept else reading.dropped or discarded.pop(0)
    return Reading(tuple(kept.values()), dropped, tuple(discarded))


def _fault(triple: Triple) -> str | None:
    if not (triple.subject.strip() and triple.predicate.strip()):
        return "incomplete"
    return "names_user" if USER in f"{triple.subject} {triple.predicate} {triple.object}" else None


def _for_each_group(statement: Extraction, extractor: str) -> Iterator[Extraction]:
    said = statement.triple
    triple = published_triple(said.entity, said.subject, said.predicate, said.object)
    groups = tuple(sorted({said.entity, *statement.groups}))
    for entity in dict.fromkeys((said.entity, *groups)):
        own = Triple(entity, triple.subject, triple.predicate, triple.object, triple.negated or said.negated)
        yield replace(statement, triple=own, groups=groups, extractor=extractor)


def published_triple(entity: str, subject: str, predicate: str, object: str) -> Triple:
    """The triple with the negation moved out of its predicate, and nothing else changed.

    >>> published_triple("french", "french culture", "doesn't value", "haste")
    Triple(entity='french', subject='french culture', predicate='values', object='haste', negated=True)
    """
    affirmed, negated = without_negation(predicate)
    return Triple(entity, subject.strip(), affirmed, object.strip(), negated)


def without_negation(predicate: str) -> tuple[str, bool]:
    """Undo what `verbalize.negate` does, and say whether there was anything to undo."""
    spelt = f" {spell_out(predicate)} ".replace(" never ", " not ever ").replace(" no longer ", " not still ")
    words = spelt.split()
    if "not" not in words or len(words) == 1:
        return predicate.strip(), False
    # Left where it is, the "still" of "still do not" would come back as "no longer".
    words = [word for at, word in enumerate(words) if word != "still" or "not" in words[:at]]
    place = words.index("not")
    del words[place]
    verb = next((at for at in range(place, len(words)) if not is_adverb(words[at])), None)
    if place and verb is not None and words[place - 1] in DO - {"did"}:
        if words[place - 1] == "does":
            words[verb] = third_person(words[verb])
        del words[place - 1]
    return " ".join(words), True
