"""Reasons why a well-formed triple still says nothing. Each check raises `Dropped` or does nothing."""

from collections.abc import Sequence
from itertools import dropwhile

from folkgraph.english.predicates import MODALS, verb_lemma
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.statements import Statement
from folkgraph.extraction.grammar.verbs import Verb
from folkgraph.extraction.grammar.words import Dropped, Word, lower_at, phrase_at, render


def require_complete(verb: Verb, object: Sequence[Word]) -> None:
    """Neither "Americans tend to think" nor "Americans love it" says anything by itself."""
    if _breaks_off(verb, object) if object else verb.lemma in phrases("needs_object"):
        raise Dropped("incomplete")
    bare = list(dropwhile(lambda word: word.lower in phrases("prepositions"), object))
    if lower_at(bare, 0) in ("is", "are", "was", "were", "has", "does") or (bare and bare[0].tag == "MD"):
        raise Dropped("not_subject")  # "The bread Germans long for is dark"
    if verb.lemma == "have" and _follows_gap(object):
        raise Dropped("not_subject")
    is_adverb = (
        len(object) == 1 and object[0].lower == "more" and verb.lemma not in phrases("needs_object")
    )  # "sleep more"
    if render(bare).lower() in phrases("vague_objects") and not is_adverb:
        raise Dropped("vague_object")


def require_actual(
    statement: Statement, verb: Verb, complement: Sequence[Word], rest: Sequence[Word]
) -> None:
    """What is asserted must be so now. A mention may stand in the past, as after "I thought"."""
    if verb.finite == "were":
        raise Dropped("past_tense")
    if (verb.main, lower_at(complement, 0)) == ("feel", "free"):
        raise Dropped("imperative")
    # "Some Germans will" and "Germans will always" tell of a habit.
    is_habit = statement.subjects[0].quantifier or not phrases("frequencies").isdisjoint(verb.words)
    is_foretold = verb.finite == "will" and not verb.negated and not is_habit
    is_planned = verb.main == "going" and [word.tag for word in complement[:2]] == ["TO", "VB"]
    if is_foretold or is_planned or "gonna" in (verb.main, lower_at(complement, 0)):
        raise Dropped("modal")
    following = list(dropwhile(lambda word: word.is_punctuation, rest))
    clause = statement.clause
    if not clause.question and (_opens_condition(following) or _opens_condition(clause.before)):
        raise Dropped("conditional")


def _opens_condition(words: Sequence[Word]) -> bool:
    return lower_at(words, 0) in ("if", "unless") and not phrase_at(words, 0, "idle_conditions")


def require_presupposition(verb: Verb, object: Sequence[Word]) -> None:
    """A how question leaves a claim only where the manner that it asks for is optional."""
    lemma, is_bare = verb.lemma, not object and len(verb.words) == 1
    if lemma == "be":
        participle = next((word for word in object[:2] if word.tag == "VBN"), None)
        lemma = verb_lemma(participle.lower) if participle else ""
        is_bare = participle is object[-1] or object[0].lower in phrases("asks_for_manner")
    if lemma in phrases("needs_manner") or is_bare:
        raise Dropped("open_question")
    # "How can they believe it?" wonders that they do, while "How can they help?" asks for a way.
    if verb.finite in MODALS and (verb.negated or verb.lemma not in phrases("attitudes", "beliefs") | {"be"}):
        raise Dropped("open_question")


def require_self_contained(object: Sequence[Word]) -> None:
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


def _follows_gap(object: Sequence[Word]) -> bool:
    """Whether what is had stands before the subject: "the trust Germans have | in science"."""
    prepositions = ("in", "on", "for", "with", "from", "toward", "towards", "against")
    return lower_at(object, 0) in prepositions and lower_at(object, 1) not in ("common", "average")


def _breaks_off(verb: Verb, object: Sequence[Word]) -> bool:
    last = object[-1]
    if last.lower in phrases("articles", "coordinators", "possessives", "danglers") - {"her", "not", "like"}:
        return True
    if last.tag in ("VB", "VBG") and lower_at(object, len(object) - 2) in phrases("prepositions"):
        # "seem to think" and "obsessed with getting", but not "have nothing to say"
        has_gap = last.tag == "VB" and any(
            word.tag.startswith(("NN", "W")) or word.lower in ("too", "hard", "easy") for word in object
        )
        return not has_gap and verb_lemma(last.lower) in phrases("needs_object") - phrases("intransitives")
    if verb.lemma != "be":
        return False
    only_adverbs = all(word.tag == "RB" and word.lower.endswith("ly") for word in object)
    return only_adverbs or (last.relation == "prep" and not any(word.tag.startswith("VB") for word in object))
