"""Reducing what is said to its parts, each without its negation.

A sentence's vector hardly moves when "not" is added, so negation is counted here and kept from the models.
"""

import re
from typing import NamedTuple

from folkgraph.english.predicates import AUXILIARIES, spell_out
from folkgraph.english.tokens import words

MOST_WORDS = 40


class Saying(NamedTuple):
    text: str  # affirmative
    negated: bool

    @property
    def sentence(self) -> str:
        return f"{self.text.capitalize() if self.text.startswith('their ') else 'They ' + self.text}."


def _rule(pattern: str, replacement: str = "") -> tuple[re.Pattern[str], str]:
    return re.compile(pattern.replace("\n    ", "")), replacement


_FILLERS = """all|just|so|very|really|always|often|usually|generally|typically|mostly|simply|actually|also|
    still|ever|even|naturally|inherently|extremely|incredibly|totally|completely|absolutely|quite|rather|super|
    fucking|damn|basically|literally|definitely|certainly|truly|clearly|obviously|probably|apparently|already|
    sometimes|constantly|increasingly|especially|particularly|overwhelmingly|largely|notoriously|genuinely|
    honestly|seriously|fairly|somewhat|relatively|insanely|ridiculously|utterly|necessarily|now|indeed"""
_VERB = r"^((?:their [\w ]+? )?(?:are|is|were|was|have|has|can|should|will|do|does|did) )?"
_DENIAL = "~"  # stands for a negation until all are counted

#: In order. Each rewrites one construction.
_RULES = (
    _rule(
        r"(?<!care)(?<!mind)(?<!know)(?<!tell)(?<!like)(?<!love)(?<!hate)"  # "care if you are late"
        r" (?:because|since|due to|when|whenever|if|unless|compared to|in general|these days|nowadays)\b.*"
    ),
    _rule(
        r"(?: (?:too|as well|anymore|at all|all the time|though|either|now|today|here|by nature|af|lol))+$"
    ),
    _rule(rf"\b(?:{_FILLERS}|pretty(?= \w+$)|(?:much|far|way)(?= more| less| too| \w+er\b)) (?=\w)"),
    _rule(r"\b(?:a bunch of|a bit|a little(?= \w+$)|kind of(?= \w+$)|nothing but|not only) "),
    _rule(r"^(?:must|ought to|need to(?= be| die| go| leave| stay))\b", "should"),
    _rule(_VERB + r"(?:not|never|rarely|seldom|hardly|barely|no longer) ", rf"{_DENIAL}\1"),
    _rule(r"^(~*)(?:do|does|did|will|would) (?=(?:not |be |\w+ ?))(?<=~do |ill |uld )", r"\1"),
    _rule(r"^~(?:did|does) ", "~"),
    _rule(r"^(~*)are (?:less likely|unlikely) to ", r"\1~"),
    _rule(
        r"^(~*)(?:(?:tend|seem|appear) to|are (?:(?:more |most )?likely|known|prone) to) (?!violence|crime)",
        r"\1",
    ),
    _rule(r"^(~*)(?:are unable to|fail to|have no idea how to) ", r"\1~can "),
    _rule(r"^(~*)(?:are able to|know how to) ", r"\1can "),
    _rule(
        r"^(~*)(?:can be(?! \w+ed\b)|be|seem|become|have become|are being|are becoming|are getting) ",
        r"\1are ",
    ),
    _rule(r"^(~*are (?!only|just|real|the)\w+) (?:people|individuals|folks|creatures)$", r"\1"),
    _rule(r"^(~*)(?:lack|are lacking(?: in)?|have (?:no|zero|little(?! hair| noses))) ", r"\1~have "),
    _rule(r"^(~*)(\w+) (?:no|zero) ", r"\1~\2 "),
    _rule(r"^(~*)(\w+) nothing\b", r"\1~\2 anything"),
    _rule(r"^(~*)are (?:less|the least) (?!than)", r"\1~are "),
    _rule(r"^~are (?:humans?|human beings|people)$", "are subhuman"),  # which is not to be infallible
    _rule(r"^(~*)are as (?!good as)(\w+) as\b.*", r"\1are \2"),
    _rule(r"^(~*)are (?:as|that|too|more|(?:some of )?the most) (?=\w)(?!many|than|of|likely)", r"\1are "),
    _rule(r"^(~*are (?!better|worse|less|lower|more)\w+) (?:than|enough)\b.*", r"\1"),
)
_JOINT = re.compile(r" and | but | or | nor ")
_COPULA = re.compile(r"(?:their [\w ]+? )?(?:are|is|were|was) (?:not )?")


def saying(said: str) -> Saying:
    """
    >>> saying("really aren't as smart as others"), saying("have no manners")
    (Saying(text='are smart', negated=True), Saying(text='have manners', negated=True))
    """
    text = " ".join(words(spell_out(said))[:MOST_WORDS])
    for pattern, replacement in _RULES:
        if pattern.search(text):  # `sub` prepares its replacement even where nothing matches
            text = pattern.sub(replacement, text)
    return Saying(text.lstrip(_DENIAL), text.count(_DENIAL) % 2 == 1)


def sayings(said: str) -> list[Saying]:
    """The whole, and then each thing that a conjunction joins.

    >>> [each.text for each in sayings("are lazy and rude")]
    ['are lazy and rude', 'are lazy', 'are rude']
    """
    first, *others = _JOINT.split(said, maxsplit=3)
    copula = _COPULA.match(first)
    parts = [said, first] if others else [said]
    for other in others:
        length = len(other.split())
        if other.partition(" ")[0] in AUXILIARIES:
            parts.append(other)
        elif copula and length <= 3 and len(first[copula.end() :].split()) <= 3:
            parts.append(copula[0] + other)
    return list(dict.fromkeys(map(saying, parts)))
