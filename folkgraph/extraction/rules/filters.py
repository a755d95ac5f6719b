"""Reasons why a well-formed triple is still no claim. Each check raises `Dropped` or does nothing."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile

from folkgraph.english.predicates import HAVE, verb_lemma
from folkgraph.extraction.grammar.clauses import Clause
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.subjects import Subject
from folkgraph.extraction.grammar.verbs import Verb
from folkgraph.extraction.grammar.words import (
    Dropped,
    Word,
    function_words,
    holds,
    phrase_at,
    render,
)


def require_complete(verb: Verb, object: Sequence[Word]) -> None:
    """Neither "Americans tend to think" nor "Americans love it" says anything by itself."""
    if _breaks_off(verb, object) if object else verb.lemma in phrases("needs_object"):
        raise Dropped("incomplete")
    bare = list(dropwhile(lambda word: word.lower in phrases("prepositions"), object))
    if render(bare).lower() in phrases("vague_objects"):
        raise Dropped("vague_object")


def require_general(
    clause: Clause, subject: Subject, verb: Verb, object: Sequence[Word], rest: Sequence[Word]
) -> None:
    """`rest` is what follows the object in the sentence."""
    said = [Word.of(verb.main), *object[:3]]
    if holds(said[:3], "futures") and any(word.tag == "VB" for word in said):
        raise Dropped("modal")
    if phrase_at(said, 0, "invitations"):
        raise Dropped("imperative")
    if clause.question == "how":
        _require_presupposition(verb, object)
    if clause.question is None:
        _require_own_words(object, rest)
        _require_no_news(clause, subject, verb, object)
        _require_self_contained(object)


def _require_presupposition(verb: Verb, object: Sequence[Word]) -> None:
    """A how question leaves a claim only where the manner that it asks for is optional."""
    lemma, is_bare = verb.lemma, not object and len(verb.words) == 1
    if lemma == "be":
        participle = next((word for word in object[:2] if word.tag == "VBN"), None)
        lemma = verb_lemma(participle.lower) if participle else ""
        is_bare = participle is object[-1] or object[0].lower in phrases("asks_for_manner")
    if lemma in phrases("needs_manner") or is_bare:
        raise Dropped("open_question")
    if verb.negated and verb.finite == "can":  # "How can they not see it?" doubts that they do not
        raise Dropped("denied")


def _require_own_words(object: Sequence[Word], rest: Sequence[Word]) -> None:
    if next((word.lower for word in rest if not word.is_punctuation), "") in ("if", "unless"):
        raise Dropped("conditional")
    if any(word.lower == "/s" for word in rest):
        raise Dropped("sarcasm")
    if _names_a_source(object, rest):
        raise Dropped("reported")


def _require_no_news(clause: Clause, subject: Subject, verb: Verb, object: Sequence[Word]) -> None:
    """A headline tells of one event in the present tense, which elsewhere tells of habits."""
    if holds(object, "occasions"):
        raise Dropped("one_off")
    if verb.negated or subject.quantifier or not phrases("frequencies").isdisjoint(verb.words):
        return
    is_title = any(word.capitalised and not before.is_break for before, word in pairwise(clause.words))
    is_habit = subject.is_people and not is_title
    if verb.finite != verb.main:  # "is building", "has built"
        is_report = verb.finite in HAVE and verb.lemma in phrases("news_verbs")
        if is_report or not (is_habit or verb.finite == "can" or verb.main == "been"):
            raise Dropped("one_off")
        return
    is_prose = clause.words[-1].lower == "." and holds(
        clause.words, "articles", "possessives", "pronouns", "quantifiers"
    )
    has_event = verb.lemma in phrases("news_verbs") or not (
        object or subject.is_people or verb.lemma in phrases("states")
    )
    if has_event and not is_prose:
        raise Dropped("headline")
    is_state = verb.lemma in phrases("states") and (subject.is_people or not is_title)
    is_habit |= is_prose and not is_title and (subject.plural or clause.words[0].lower == "the")
    if not (is_habit or is_state or verb.lemma in ("be", "have", "need")):
        raise Dropped("headline")


def _require_self_contained(object: Sequence[Word]) -> None:
    """In running text, "take it as an insult" and "hate those people" lean on the sentence before."""
    first = next((word for word in object[:2] if word.lower not in phrases("prepositions")), Word.of(""))
    is_pronoun = first.lower in ("it", "them", "this", "that") and first.relation in (
        "dobj",
        "pobj",
        "attr",
        "dative",
    )
    is_explained = any(word.tag[0] == "W" or word.lower in ("that", "of") for word in object[1:] if word.tag)
    if (is_pronoun or first.lower in ("these", "those")) and not is_explained:
        raise Dropped("vague_object")


def stands_alone(object: Sequence[Word]) -> bool:
    """An object that points at its context ("this problem") is a poor wording of its claim."""
    return not any(word.lower in phrases("demonstratives") and word.tag == "DT" for word in object)


def _breaks_off(verb: Verb, object: Sequence[Word]) -> bool:
    last = object[-1]
    if last.lower in phrases("articles", "coordinators", "possessives", "danglers") - {"her", "not", "like"}:
        return True
    if len(object) == 2 and last.tag == "VB":  # "seem to think"
        return last.lower in phrases("needs_object") and last.lower not in phrases("intransitives")
    if verb.lemma != "be":
        return False
    only_adverbs = all(word.tag == "RB" and word.lower.endswith("ly") for word in object)
    return only_adverbs or (last.relation == "prep" and not any(word.tag.startswith("VB") for word in object))


def _names_a_source(object: Sequence[Word], rest: Sequence[Word]) -> bool:
    """Whether the sentence ends as "..., officials say", "... according to a study" or "... - poll" do."""
    ending = [word for word in (*object, *rest) if not word.is_punctuation][-2:]
    if holds(ending[:1], "sources") and holds(ending[1:], "attributions"):
        return True
    if any(word.lower == "according" for word in rest) or (len(rest) < 4 and holds(rest, "sources")):
        return True
    speaker_ends = function_words() - phrases("articles", "possessives") - {"of", "on", "he", "she"}
    for place, word in enumerate(rest):
        if word.lower == "," or word.is_dash:
            aside = list(takewhile(lambda word: word.lower not in speaker_ends, rest[place + 1 :]))
            if holds(aside[1:], "attributions") or (
                holds(aside[:1], "attributions") and aside[0].lower.endswith(("s", "d"))
            ):
                return True
    return False
