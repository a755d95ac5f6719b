"""Where a main clause may begin in a sentence, and what the words before it do to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.quantifiers import quantifier_length
from folkgraph.extraction.grammar.words import (
    Dropped,
    Word,
    ends_in_quotes,
    function_words,
    holds,
    lower_at,
    phrase_at,
)


def clause_starts(words: Sequence[Word]) -> Iterator[int]:
    yield 0
    first = after_lead_ins(words, 0)
    if lower_at(words, first) in phrases("fronted_prepositions"):
        places = range(first + 2, min(first + 5, len(words)))
        yield from (place for place in places if _follows_adverbial(words, place))
    has_verb = is_subordinate = False
    for place, word in enumerate(words[:-1]):
        following = words[place + 1].lower
        has_verb |= word.lower in AUXILIARIES
        is_subordinate |= place > 0 and word.lower in phrases("relatives", "question_words", "trailing")
        # After a group, "and" more often joins another group than another clause.
        by_and = following == "and" and has_verb and not is_subordinate and not word.alias
        by_but = following == "but" and word.lower not in ("anything", "nothing")
        if (word.lower == "," and not _parts_groups(words, place)) or word.is_break or by_and or by_but:
            yield place + 1


def _parts_groups(words: Sequence[Word], comma: int) -> bool:
    """As in "countries such as Taiwan, China and Japan", where no clause begins."""
    before, after = words[comma - 1], words[comma + 1]
    is_alike = (
        before.alias is not None and after.alias is not None and before.alias.roles == after.alias.roles
    )
    return is_alike and holds(words[comma + 2 : comma + 4], "coordinators")


def _follows_adverbial(words: Sequence[Word], place: int) -> bool:
    """As "Germans" does in "In my town Germans are rare"."""
    opens_subject = words[place].is_("members") or quantifier_length(words[place:]) > 0
    return opens_subject and words[place - 1].lower not in function_words()


def setting(before: Sequence[Word]) -> tuple[Word, ...]:
    """The country that limits a clause: "In Denmark, Jews are few" is about Jews in Denmark."""
    phrase = [word for word in before[after_lead_ins(before, 0) :] if word.lower != ","]
    if [word.lower for word in phrase[:-1]] not in (["in"], ["in", "the"]):
        return ()
    country = phrase[-1]
    if country.alias and country.is_("names") and country.alias.entity.kind == "nationality":
        return (*(Word.of(word.lower) for word in phrase[:-1]), replace(country, glued=False))
    return ()


def after_lead_ins(words: Sequence[Word], place: int) -> int:
    """Skip "Well, to be honest" and "ELI5:"."""
    while place < len(words):
        word = words[place]
        if length := phrase_at(words, place, "lead_ins") or int(_is_sentence_adverb(words, place)):
            place += length + (lower_at(words, place + length) in (",", ":"))
        elif word.is_punctuation and word.lower not in ",:;/":
            place += 1
        else:
            break
    return place


def _is_sentence_adverb(words: Sequence[Word], place: int) -> bool:
    """As in "luckily Germans are", but not in "deeply religious Germans" or "elderly Germans"."""
    word, rest = words[place], words[place + 1 :]
    if not word.lower.endswith("ly") or not rest or word.alias or word.lower in phrases("adjectives_in_ly"):
        return False
    opens_subject = rest[0].lower in (",", "the") or rest[0].is_entity or quantifier_length(rest) > 0
    return opens_subject and not quantifier_length(words[place:])


def after_opinion(words: Sequence[Word], start: int) -> int:
    """Skip "I think that" and "it seems like", under which a claim is still the author's own."""
    place = start + phrase_at(words, start, "impressions")
    if lower_at(words, start) == "i":
        place = start + 1
        while lower_at(words, place) in phrases("opinion_helpers"):
            place += 1
        place = place + 1 if lower_at(words, place) in phrases("opinions") else start
    if place == start:
        return start
    place += lower_at(words, place) in phrases("opinion_helpers")
    return place + phrase_at(words, place, "complementizers")


def require_unquoted(before: Sequence[Word]) -> None:
    opening_singles = [not word.glued or not at for at, word in enumerate(before) if word.lower == "'"]
    if ends_in_quotes(before) or opening_singles[-1:] == [True]:
        raise Dropped("quoted")


def disclaimer(before: Sequence[Word]) -> str | None:
    """Why what follows these words is not the author's own assertion, if it is not."""
    if holds(before, "conditions"):
        return "conditional"
    reports = any(
        phrase_at(before, at, "reports")
        and (lower_at(before, at - 2), lower_at(before, at - 1)) != ("as", "i")
        for at in range(len(before))
    )
    return "reported" if reports or _names_a_speaker(before) else None


def _names_a_speaker(before: Sequence[Word]) -> bool:
    """As in "Senator Doe: Americans are ..."."""
    if len(before) < 2 or before[-2].lower in phrases("labels", "lead_ins"):
        return False
    is_name = bool(before[-2].capitalised) or before[-2].text[0].isupper()
    return before[-1].lower == ":" and (is_name or len(before) <= 3)
