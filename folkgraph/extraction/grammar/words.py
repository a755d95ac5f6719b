"""A sentence as words, with each group's name as one word."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise, takewhile

from folkgraph.english.predicates import AUXILIARIES, spell_out
from folkgraph.english.tokens import PARSER_TOKEN
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.privacy import LINK, PHONE, USER
from folkgraph.groups.matching import Alias, Groups, Role
from folkgraph.models.parsing.parse import Parse

_UNMARKED = re.compile(
    r"(?=[iytwhs])\b(?:(i)(m|ve)|(they|you)(re|ve|ll)|(that|there|what|he|she)(s))\b", re.IGNORECASE
)  # contractions without their apostrophe
_LONGEST_ASIDE = 7
_DASHES = frozenset({"-", "--", "---", "–", "—"})
_ASIDE_MARKS = _DASHES | {"(", "["}
_BREAKS = _DASHES | {":", ";", "?", "!", "]", "…"}


@dataclass(slots=True)
class Word:
    text: str
    lower: str
    glued: bool = False  # to the word before it
    alias: Alias | None = None
    capitalised: str = ""  # as written, where Title Case or its place hid whether it is a proper name
    tag: str = ""
    relation: str = ""
    head: int = 0

    @classmethod
    def of(cls, text: str) -> "Word":
        return cls(text, text.lower())

    def is_(self, role: Role) -> bool:
        return self.alias is not None and role in self.alias.roles

    @property
    def is_entity(self) -> bool:
        return self.alias is not None and self.alias.wanted

    @property
    def is_place(self) -> bool:
        return self.alias is not None and self.alias.is_place

    @property
    def is_punctuation(self) -> bool:
        return (
            not self.lower[:1].isalnum() and not any(map(str.isalnum, self.lower)) and self.lower not in "%&$"
        )

    @property
    def is_dash(self) -> bool:
        return self.lower in _DASHES

    @property
    def is_break(self) -> bool:
        """Whether a sentence may begin after it."""
        return self.lower in _BREAKS or self.lower[:2] == ".."

    @property
    def form(self) -> str:
        """What the parser is shown. It sees one familiar group, and so treats every group alike."""
        if self.alias is None or self.is_("other_senses"):
            is_stressed = self.text.isupper() and self.lower in function_words() and self.lower != "i"
            return self.lower if is_stressed else self.text
        if self.is_("members"):
            return "Chinese" if self.is_("adjectives") else "Americans"
        return "American" if self.is_("adjectives") else "America" if self.is_("names") else "person"


class Dropped(Exception):
    """A rule found that the sentence makes no claim."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


@cache
def function_words() -> frozenset[str]:
    closed = ("articles", "demonstratives", "possessives", "pronouns", "coordinators", "relatives")
    return phrases(*closed, "question_words", "prepositions", "subordinators") | AUXILIARIES


def tokenize(sentence: str, groups: Groups) -> list[Word]:
    """The words in ordinary letter case, with contracted negation spelt out."""
    text = _in_full(sentence)
    mentions = groups.mentions(text)
    words: list[Word] = []
    end = 0
    for token in PARSER_TOKEN.finditer(text):
        start, stop = token.span()
        if start < end:
            continue
        word, end = Word(spelt := token[0], spelt.lower(), start == end), stop
        if mentions and mentions[0].start < end:
            mention = [found for found in mentions if found.start < end][-1]
            mentions = [later for later in mentions if later.start >= max(end, mention.end)]
            # A name may fill several tokens, or end one: "African-Americans", but not "non-Americans".
            prefix = text[start : mention.start]
            before = prefix[:-1].lower() or lower_at(words, len(words) - 1)
            if mention.end >= end and prefix[-1:] in ("", "-") and before not in phrases("prefixes"):
                word.text, word.alias, end = prefix + mention.alias.spelling, mention.alias, mention.end
                word.lower = (
                    word.text if mention.alias.needs_capitals else word.text.lower()
                )  # "US" is no pronoun
        words.append(word)
    _undo_title_case(words)
    return _joined(words)


def lower_tokens(sentence: str) -> list[str]:
    """The `lower` of each word of a sentence that names no group, without making its words."""
    return list(map(str.lower, PARSER_TOKEN.findall(_in_full(sentence))))


def _in_full(sentence: str) -> str:
    return _UNMARKED.sub(lambda found: "'".join(filter(None, found.groups())), spell_out(sentence))


def _joined(words: list[Word]) -> list[Word]:
    """Make one word of "Jewish people", "people in India" and "being gay", as "Jews" is one."""
    joined: list[Word] = []
    for place, word in enumerate(words):
        if not (word.alias or (joined and joined[-1].alias)):  # most words, and sooner told
            joined.append(word)
            continue
        role, length = _joint_role(joined, word, lower_at(words, place + 1))
        if role and (alias := word.alias or joined[-1].alias):
            parts = [*joined[len(joined) - length :], word]
            text = " ".join(part.text if part.alias else part.lower for part in parts)
            text = text if length else f"being {text}"
            alias = replace(alias, roles=frozenset({role}))
            joined[len(joined) - length :] = [Word(text, text.lower(), parts[0].glued, alias)]
        else:
            joined.append(word)
    return joined


def _joint_role(before: list[Word], word: Word, following: str) -> tuple[Role | None, int]:
    """The role of the phrase that a word ends, and how many of the words before it belong to that."""
    last = [each.lower for each in before[-3:]]
    if not word.alias:
        is_noun = before[-1].is_("adjectives") and word.lower in ("people", "ppl", "folks", "person")
        return ("singulars" if word.lower == "person" else "members") if is_noun else None, 1
    if word.is_("adjectives") and last[-1:] == ["being"] and following in AUXILIARIES:
        return "names", 1
    if word.is_("adjectives") and word.alias.entity.kind in ("sexuality", "gender") and following == "is":
        stands_alone = (
            not last or before[-1].is_punctuation or last[-1] in phrases("beliefs", "interjections")
        )
        return "names" if stands_alone else None, 0  # "gay is no insult"
    length = 2 + (last[-1:] == ["the"])  # "people from India", "people in the US"
    is_whence = last[-length:][:2] in (["people", "from"], ["people", "in"]) and following not in ("'s", "'")
    return "members" if is_whence and word.is_("names") and word.is_place else None, length


def _undo_title_case(words: list[Word]) -> None:
    """Capitals that only mark a title, a shout or a first word would make the tagger see names."""
    if not any(word.alias is None and (word.lower == "i" or word.text != word.lower) for word in words):
        return
    closed = function_words()
    plain = [
        (word, before.is_break)
        for before, word in pairwise([Word.of("!"), *words])
        if word.alias is None and word.text[0].isalpha()
    ]
    inner = [word for word, is_first in plain if not is_first]
    content = [word.text for word in inner if word.lower not in closed]
    capitals = sum(text[0].isupper() for text in content)
    has_closed_capital = any(
        word.text.istitle() and word.lower in closed and word.lower not in ("i", "a") for word in inner
    )
    is_title = capitals >= 0.8 * len(content) and capitals + has_closed_capital >= 2
    is_shout = len(plain) > 2 and all(word.text.isupper() for word, _ in plain)
    for word, is_first in plain:
        if word.lower == "i":
            word.text = "I"
        elif is_shout or ((is_title or is_first) and word.text.istitle()):
            word.capitalised = word.text.title()
            word.text = word.lower


def parsed(words: Sequence[Word], parse: Parse, offset: int = 0) -> list[Word]:
    """Copies of the words that know their tags and heads. A name gets back its capital.

    `offset` is the place of the first among the words that their heads are to be looked up in.
    """
    copies = []
    for word, tag, relation, head in zip(words, parse.tags, parse.relations, parse.heads, strict=False):
        text = word.capitalised if word.capitalised and tag.startswith("NNP") else word.text
        copies.append(
            Word(text, word.lower, word.glued, word.alias, word.capitalised, tag, relation, head + offset)
        )
    return copies


def render(words: Sequence[Word]) -> str:
    text = ""
    for word in words:
        # A word may have been glued to a quotation mark or a bracket that has since been left out.
        is_glued = word.glued and not (text[-1:].isalnum() and word.text[:1].isalnum())
        text += word.text if is_glued else f" {word.text}"
    return text.strip().replace(" can not ", " cannot ")


def phrase_at(words: Sequence[Word], place: int, *lists: str) -> int:
    """The length of the longest entry of the lists that begins at a place; 0 if none does."""
    if place >= len(words):
        return 0
    for entry in _entries(lists).get(words[place].lower, ()):
        if entry == [word.lower for word in words[place : place + len(entry)]]:
            return len(entry)
    return 0


def holds(words: Sequence[Word], *lists: str) -> bool:
    return any(phrase_at(words, place, *lists) for place in range(len(words)))


def lower_at(words: Sequence[Word], place: int) -> str:
    return words[place].lower if 0 <= place < len(words) else ""


def ends_in_quotes(words: Sequence[Word]) -> bool:
    """Whether they open a quotation and do not close it."""
    return sum(word.lower == '"' for word in words) % 2 == 1


def bracketed(words: Sequence[Word]) -> list[list[Word]]:
    """What stands in each pair of round brackets."""
    starts = (at + 1 for at, word in enumerate(words) if word.lower == "(")
    return [list(takewhile(lambda word: word.lower not in ("(", ")"), words[start:])) for start in starts]


def without_brackets(words: Sequence[Word]) -> list[Word]:
    """Asides in brackets or between dashes are no part of a claim."""
    if _ASIDE_MARKS.isdisjoint([word.lower for word in words]):
        return list(words)
    kept, depth = [], 0
    for word in words:
        depth += word.lower in ("(", "[")
        if not depth:
            kept.append(word)
        depth -= depth > 0 and word.lower in (")", "]")
    dashes = [at for at, word in enumerate(kept) if word.is_dash]
    if len(dashes) == 2 and dashes[1] - dashes[0] <= _LONGEST_ASIDE and kept[-1].lower in (".", "?"):
        following = [replace(word, glued=False) for word in kept[dashes[1] + 1 :][:1]]
        kept[dashes[0] : dashes[1] + 2] = following
    return kept


@cache
def _entries(lists: tuple[str, ...]) -> dict[str, list[list[str]]]:
    entries: dict[str, list[list[str]]] = {}
    for entry in sorted(map(str.split, phrases(*lists)), key=len, reverse=True):
        entries.setdefault(entry[0], []).append(entry)
    return entries


def aside_at(words: Sequence[Word], place: int) -> int:
    """The length of ", however," or ", who love bread,"; 0 if no such aside begins at a place."""
    if words[place].lower != ",":
        return 0
    end = next((at for at in range(place + 2, len(words)) if words[at].lower == ","), None)
    if end is None:
        return 0
    is_filler = (
        phrase_at(words, place + 1, "interjections", "subject_fillers", "colloquialisms") == end - place - 1
    )
    return end - place + 1 if is_filler or phrase_at(words, place + 1, "aside_openers") else 0


def split(words: Sequence[Word], separators: Container[str]) -> list[list[Word]]:
    runs = groupby(words, key=lambda word: word.lower in separators)
    return [list(run) for is_separator, run in runs if not is_separator]


def require_impersonal(words: Sequence[Word]) -> None:
    """No user, and no "I" or "he" outside a quotation, unless a name has told who he is."""
    if any(word.lower in (USER, PHONE) for word in words):
        raise Dropped("names_user")
    if any(word.lower == LINK for word in words):
        raise Dropped("vague_object")
    is_named = False
    for word in takewhile(lambda word: word.lower != '"', words):
        if word.lower in phrases("first_persons") or (
            word.lower in phrases("third_persons") and not is_named
        ):
            raise Dropped("personal_pronoun")
        is_named |= word.tag == "NNP" or word.lower == "god"
