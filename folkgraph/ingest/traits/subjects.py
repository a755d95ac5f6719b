"""Taking the group out of a claim, so that its name cannot sway which traits the claim is given.

What remains completes "They …" ("are not smart"), or else starts with "their" ("their food is spicy").
"""

import re
from functools import lru_cache
from typing import NamedTuple

from folkgraph.english.predicates import AUXILIARIES, is_adverb, spell_out, stem
from folkgraph.english.stop_words import STOP_WORDS
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import negate
from folkgraph.groups.matching import Groups
from folkgraph.ingest.traits.catalogue import qualities
from folkgraph.schema.records import Triple

#: A subject that ends so is the group itself, or some of its members.
_MEMBERS = re.compile(
    r"""they|people|peoples|persons?|folks?|individuals|(?:wo)?m[ae]n|guys|girls|boys|kids|children|youths?
    |teens|adults|ladies|males|females|families|couples|friends|ones|culture|society|community|communities
    |religion|faith|population|public|race|\w+(?:[eo]rs|ists|i[ae]ns|[ae]nts|als|ees|ives)""",
    re.VERBOSE,
)
_FEW = re.compile(
    r"(?:(?:very|only|just|about|around|some|so|over|almost|nearly|less than|fewer than) )?"
    r"(?:few|none|no|hardly any|only \S+ (?:of|in)|[1-4]?\d(?:\.\d+)? ?(?:%|percent)"
    r"|(?:1/[3-9]|(?:a|one) (?:third|quarter|fifth|(?:tiny |small )?(?:fraction|minority))) of) (?:of )?",
    re.IGNORECASE,
)
_DETERMINERS = frozenset(words("the a an all most many some these those every"))
_NARROWING = frozenset(words("in from of with who that at on here today nowadays"))
_SINGLING_OUT = frozenset(words("who whose that with without"))
#: Before a group's name, these mean its usual members.
_USUAL = frozenset(words("average typical ordinary normal real true modern common high social civil free"))
_PLURAL = {"is": "are", "are": "are", "was": "were"}


class Said(NamedTuple):
    text: str
    #: What is said of few of a group, or of "lazy students" or "students who cheat", is no trait of it.
    is_general: bool


def said_of(claim: Triple | str, groups: Groups) -> Said:
    """What a triple says, or a typed sentence, which may also be without a subject."""
    opening = claim if isinstance(claim, str) else claim.subject
    few = _FEW.match(opening)
    if isinstance(claim, str):
        text, is_singled_out = predicate_of(claim[few.end() if few else 0 :], groups), False
    else:
        thing, is_singled_out = _subject(opening, groups)
        predicate = negate(claim.predicate) if claim.negated else claim.predicate
        text = _phrase(thing, words(spell_out(f"{predicate} {claim.object}")))
    return Said(f"seldom {text}" if few else text, not (few or is_singled_out))


@lru_cache(maxsize=1 << 14)
def _subject(subject: str, groups: Groups) -> tuple[list[str], bool]:
    """The noun after the group's name, and whether a quality or a clause singles out some of its members."""
    if not (mentions := groups.mentions(subject)):
        return [], False
    before, after = words(subject[: mentions[0].start]), words(subject[mentions[-1].end :].lstrip("'’"))
    end = next((place for place, word in enumerate(after) if word in STOP_WORDS and word != "s"), len(after))
    modifier, rest = "".join(before[-1:]), words(subject[mentions[0].end :])
    has_quality = modifier in qualities() and modifier not in _USUAL
    # "Harvard kids" and "kids at Yale" are not children.
    is_slang = subject[mentions[0].start : mentions[0].end].lower() == "kids" and (
        (bool(modifier) and modifier not in STOP_WORDS) or rest[:1] == ["at"]
    )
    return after[:end], has_quality or is_slang or not _SINGLING_OUT.isdisjoint(rest)


def predicate_of(sentence: str, groups: Groups) -> str:
    rest = words(spell_out(sentence))
    found = None
    for mention in groups.mentions(sentence):
        between = words(spell_out(sentence[found.end if found else 0 : mention.start]))
        # A capital tells "Young Germans …" from "admire Germans".
        is_modifier = not found and sentence[:1].isupper() and len(between) == 1
        if not _DETERMINERS.issuperset(between) and not (
            is_modifier and between[0] not in AUXILIARIES | {"they"}
        ):
            break
        found, rest = mention, words(spell_out(sentence[mention.end :]))
    while rest and not found and rest[0] in _DETERMINERS:
        rest = rest[1:]
    if rest[:1] == ["they're"]:
        rest = ["are", *rest[1:]]
    verb = next((place for place, word in enumerate(rest[:6]) if word in AUXILIARIES), None)
    head = 0
    if rest and (_MEMBERS.fullmatch(rest[0]) or (found and found.alias.roles == {"adjectives"})):
        head = int(rest[0] not in AUXILIARIES)
    elif (
        verb == 1
        and (found or sentence[:1].isupper())
        and not is_adverb(rest[0])
        and rest[0] not in _NARROWING
    ):
        head, rest = (1, rest) if found else (0, rest[1:])  # or else it is a group that we do not know
    is_narrowed = verb is not None and not _NARROWING.isdisjoint(rest[head : head + 1])
    return _phrase(rest[:head], rest[verb if is_narrowed else head :])


def _phrase(thing: list[str], said: list[str]) -> str:
    if thing and not _MEMBERS.fullmatch(thing[-1]):
        return " ".join(["their", *(word for word in thing if word != "s"), *said])
    verb = next((place for place, word in enumerate(said) if not is_adverb(word)), None)
    if verb is not None and said[verb] != "their":
        said = [*said[:verb], _PLURAL.get(said[verb]) or stem(said[verb]), *said[verb + 1 :]]
    return " ".join(said)
