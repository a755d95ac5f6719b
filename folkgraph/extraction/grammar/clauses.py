"""The clause around a group's word: where its subject begins, and whether it asks or tells.

"Why do Germans love bread?" takes for granted that they do, while "Do Germans love bread?" does not.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from folkgraph.english.predicates import AUXILIARIES, is_adverb
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.quantifiers import quantifier_before
from folkgraph.extraction.grammar.sites import Site, group_end, obstacle_before
from folkgraph.extraction.grammar.words import Dropped, Word, ends_in_quotes, lower_at, parsed, phrase_at
from folkgraph.models.parsing.parse import Parse

Question = Literal["why", "how", "what makes", "whether"]

_MOST_MODIFIERS = 4  # before the group in a subject


@dataclass(frozen=True, slots=True)
class Clause:
    site: Site
    words: list[Word]  # from the subject to the end of the sentence; those in the site's window are parsed
    before: list[Word]  # the words of the sentence before it
    start: int  # the place of the subject in the site's words
    question: Question | None = None
    opening: tuple[Word, ...] = ()  # of a question: everything from its first word to the subject
    auxiliary: str = ""  # that the question has moved before the subject
    negated: bool = False  # by a "not" or a "neither" before the subject
    denied: bool = False  # by "not all"

    @property
    def is_inverted(self) -> bool:
        return bool(self.auxiliary) or self.question == "what makes"

    @property
    def is_quoted(self) -> bool:
        singles = [not word.glued or not at for at, word in enumerate(self.before) if word.lower == "'"]
        return ends_in_quotes(self.before) or singles[-1:] == [True]

    @property
    def is_title(self) -> bool:
        """Whether its sentence has a capital on every word, as a headline does."""
        return sum(bool(word.capitalised) for word in self.site.words[self.site.start :]) > 2

    @property
    def fronted(self) -> list[Word]:
        """A frequency word before the subject: "Sometimes Germans sing"."""
        return [
            word
            for word in self.before[-1:]
            if word.lower in phrases("frequencies") - {"still", "ever", "only"}
        ]

    @property
    def exclaimed(self) -> list[Word]:
        """The adjectives that "how" has moved before the subject: "how tidy Germans are"."""
        moved = list(takewhile(lambda word: word.lower != "how", reversed(self.before)))[::-1]
        describes = all(word.tag in ("JJ", "VBN", "RB", "CC") or len(moved) == 1 for word in moved)
        return (
            moved
            if len(moved) < min(5, len(self.before))
            and describes
            and lower_at(moved, 0) not in ("much", "often", "many")
            else []
        )

    @property
    def setting(self) -> list[Word]:
        """The country that limits it: "In Denmark, Jews are few" is about Jews in Denmark."""
        phrase = [word for word in self.before[-5:] if word.lower != ","]
        opening = phrase[-3:-1] if lower_at(phrase, len(phrase) - 2) == "the" else phrase[-2:-1]
        if lower_at(opening, 0) != "in" or not (phrase[-1].is_("names") and phrase[-1].is_place):
            return []
        is_fronted = opens_sentence(
            self.before, len(self.before) - len(opening) - 1 - (self.before[-1].lower == ",")
        )
        return [*(Word.of(word.lower) for word in opening), replace(phrase[-1], glued=False)] * is_fronted


def clause_at(site: Site, parse: Parse) -> Clause:
    """`parse` is of `site.forms`."""
    window = site.window
    words = list(site.words)
    words[window.start : window.stop] = parsed(words[window.start : window.stop], parse, window.start)
    site = replace(site, words=words)
    start = _subject_start(words, site.group)
    if site.pronoun is None:
        if reason := obstacle_before(words, start):
            raise Dropped(reason)
        clause = Clause(site, words[start:], words[:start], start)
    else:
        end = group_end(words, site.group)
        end += lower_at(words, end) in phrases("plural_nouns")
        clause = Clause(
            site, words[start:end] + words[site.pronoun + 1 :], words[site.start : site.pronoun], site.pronoun
        )
    return _with_opening(clause)


def _subject_start(words: Sequence[Word], group: int) -> int:
    """Back over the group's adjectives, its article and its quantifier."""
    start = group
    while (
        start > max(0, group - _MOST_MODIFIERS)
        and not quantifier_before(words, start)
        and _modifies(words, start - 1)
    ):
        start -= 1
    article = lower_at(words, start - 1)
    is_object = article in ("us", "you") and start > 1 and words[start - 2].tag.startswith("VB")
    is_address = article in phrases("addresses") and not (
        is_object and words[start - 2].lower not in AUXILIARIES
    )
    is_plural = words[group_end(words, group) - 1].is_("members") and not words[group].is_("adjectives")
    start -= article == "the" or (article in ("a", "an") and not is_plural) or is_address
    return start - quantifier_before(words, start)


def _modifies(words: Sequence[Word], place: int) -> bool:
    word, following = words[place], words[place + 1]
    if word.lower in phrases("subject_modifiers") or (word.is_("adjectives") and not word.is_("members")):
        return word.relation in ("amod", "compound", "nmod", "npadvmod") or bool(word.alias)
    if word.lower in phrases("interjections") or word.head <= place or _is_exclaimed(words, place):
        return False
    if (
        place > 1
        and words[place - 1].tag == "VBP"
        and words[place - 2].is_("members")
        and words[place - 1].lower not in phrases("beliefs")
    ):
        return False  # it ends the clause before: "germans are tidy | americans are not"
    if word.tag == "RB":  # "deeply religious"
        return word.head == place + 1 and following.tag in ("JJ", "VBN") and not following.alias
    is_compound = word.tag in ("NN", "NNP") and word.relation == "compound"  # "transfer students"
    is_compound &= place > 3 or words[0].tag != "IN"  # but "In my town | Germans ..."
    describes = word.tag in ("JJ", "JJR", "JJS", "VBN", "CD") or is_compound or "-" in word.lower[1:]
    return describes and word.relation in ("amod", "compound", "nmod", "nummod")


def _is_exclaimed(words: Sequence[Word], place: int) -> bool:
    """As "tidy" is in "how tidy Germans are.", but not in "how tidy Germans cope"."""
    verb = group_end(words, place + 1)
    is_last = verb + 1 >= len(words) or words[verb + 1].tag in (".", ",", "CC", "IN")
    return (
        is_last
        and lower_at(words, verb) in ("is", "are")
        and any(word.lower == "how" for word in words[max(0, place - 3) : place])
    )


def _with_opening(clause: Clause) -> Clause:
    """Take from the words before the subject those that belong to its clause."""
    before, end = clause.before, len(clause.before)
    if lower_at(before, end - 1) == "neither":
        return _with_opening(replace(clause, before=before[:-1], negated=True))
    if (lower_at(before, end - 1), clause.words[0].lower) == ("how", "many"):
        raise Dropped("open_question")
    is_negated = lower_at(before, end - 1) == "not"
    verb = end - 1 - is_negated
    auxiliary = lower_at(before, verb)
    if auxiliary in ("makes", "make") and lower_at(before, verb - 1) == "what":
        if clause.words[-1].lower != "?" and any(word.lower == "is" for word in clause.words):
            raise Dropped("not_subject")  # "What makes them great is ..." asks nothing
        return _asked(clause, "what makes", verb - 1)
    if auxiliary in AUXILIARIES - {"be", "been", "being"} and (found := _inversion(clause, verb)):
        is_negated &= found[0] != "whether"  # "Aren't Germans tidy?" asks whether they are
        return replace(_asked(clause, *found), auxiliary=auxiliary, negated=clause.negated != is_negated)
    if is_negated and lower_at(clause.words, 0) in ("all", "every"):
        return replace(clause, before=before[:-1], denied=True)
    for start in range(max(0, end - 8), end):
        # "How come" and "why is it that" leave the clause in the order of a statement.
        length = phrase_at(before, start + 1, "clefts")
        if before[start].lower in ("why", "how") and length and _are_fillers(before[start + 1 + length :]):
            return _asked(clause, "why", start)
    if (
        lower_at(before, end - 1) == "why"
        and clause.words[-1].lower == "?"
        and opens_sentence(before, end - 1)
    ):
        return _asked(clause, "why", end - 1)
    return clause


def _inversion(clause: Clause, verb: int) -> tuple[Question, int] | None:
    """The question that an auxiliary before the subject belongs to, and where that begins."""
    before = clause.before
    for start in range(verb - 1, max(-1, verb - 6), -1):
        word = before[start].lower
        if word in ("why", "how") and _are_fillers(before[start + 1 : verb]):
            return ("why" if word == "why" else "how"), start
    asks = clause.words[-1].lower == "?"
    if any(
        word.lower in phrases("question_words") for word in before[max(0, verb - (4 if asks else 1)) : verb]
    ):
        raise Dropped("open_question")
    follows_subject = verb and before[verb - 1].tag.startswith(("NN", "PRP", "EX", "DT", "W"))
    if (opens_sentence(before, verb) and (asks or lower_at(before, verb - 1) != ",")) or (
        asks and not follows_subject
    ):
        return "whether", verb
    return None


def _asked(clause: Clause, question: Question, start: int) -> Clause:
    return replace(
        clause, question=question, opening=tuple(clause.before[start:]), before=clause.before[:start]
    )


def _are_fillers(words: Sequence[Word]) -> bool:
    place = 0
    while place < len(words):
        word = words[place]
        length = phrase_at(words, place, "question_fillers") or int(
            word.lower == "," or is_adverb(word.lower)
        )
        if not length or word.lower in ("often", "much", "well", "quickly"):
            return False
        place += length
    return True


def opens_sentence(words: Sequence[Word], place: int) -> bool:
    """Whether nothing but a mark, or a word such as "well", comes directly before a place."""
    while place > 0 and words[place - 1].lower in phrases("interjections"):
        place -= 1
    return place <= 0 or (words[place - 1].is_punctuation and words[place - 1].lower not in "\"'")
