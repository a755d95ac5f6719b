"""Triples that another program extracted."""

from folkgraph.english.predicates import DO, is_adverb, spell_out, third_person
from folkgraph.schema.records import Triple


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
