"""A triple as a sentence. Only grammar is added: negation, the "do" that it needs, a capital, a full stop."""

from itertools import takewhile
from typing import TYPE_CHECKING

from folkgraph.english.predicates import (
    AUXILIARIES,
    BE,
    MODALS,
    is_adverb,
    is_auxiliary_of,
    is_participle,
    spell_out,
    verb_lemma,
)

if TYPE_CHECKING:
    from folkgraph.schema.records import Triple

#: Adverbs that stand outside negation ("often do not pray"); it falls on any other ("do not always pray").
OUTSIDE_NEGATION = frozenset(
    {"often", "usually", "sometimes", "generally", "typically", "normally", "mostly", "frequently", "largely"}
)

#: A predicate holds no negation, so "never" is kept as "ever", negated, and "no longer" as "still".
NEGATED_ADVERBS = {"ever": "never", "still": "no longer"}


def verbalize(triple: "Triple") -> str:
    """
    >>> from folkgraph.schema.records import Triple
    >>> verbalize(Triple("french", "French culture", "values", "haste", negated=True))
    'French culture does not value haste.'
    """
    predicate = negate(triple.predicate) if triple.negated else triple.predicate
    return as_sentence(f"{triple.subject} {predicate} {triple.object}")


def as_sentence(text: str) -> str:
    text = " ".join(text.split())
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")


def negate(predicate: str) -> str:
    """
    >>> [negate(predicate) for predicate in ("can swim", "have", "have seen", "often tips", "ever tip")]
    ['cannot swim', 'do not have', 'have not seen', 'often does not tip', 'never tip']

    A predicate that holds its negation already is not negated twice.

    >>> negate("don't love")
    'do not love'
    """
    spelt = spell_out(predicate)
    helpers = takewhile(lambda word: word in AUXILIARIES or is_adverb(word), spelt.lower().split())
    if not {"not", "never", "no"}.isdisjoint(helpers):
        return spelt.replace("can not", "cannot")
    words = predicate.split()
    if NEGATED_ADVERBS.keys() & words:
        return " ".join(NEGATED_ADVERBS.get(word, word) for word in words)
    verbs = [word for word in words if not is_adverb(word.lower())]
    if not verbs:
        return f"do not {predicate}"
    place = words.index(verbs[0])
    verb, rest = words[place].lower(), words[place + 1 :]
    outside = [word for word in words[:place] if word in OUTSIDE_NEGATION]
    inside = [word for word in words[:place] if word not in OUTSIDE_NEGATION]
    if verb in BE | MODALS or (len(verbs) > 1 and is_auxiliary_of(verb, verbs[1].lower())):
        denial = ["cannot"] if verb == "can" else [verb, "not"]
        return " ".join([*outside, *denial, *inside, *rest])
    base = verb_lemma(verb)
    do = "do" if base == verb else "did" if is_participle(verb) else "does"
    return " ".join([*outside, do, "not", *inside, base, *rest])
