"""A clause as the heads see it: its words, its parse and its surroundings, with every group masked."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log

from folkgraph.english.predicates import BE, verb_lemma
from folkgraph.extraction.grammar.subjects import is_narrowed
from folkgraph.extraction.grammar.words import Word, lower_at, masked, tokenize
from folkgraph.extraction.rules.triples import Candidate
from folkgraph.groups.matching import Groups
from folkgraph.models.roles.meaning import Evidence
from folkgraph.schema.records import Passage

_POINTERS = frozenset({"the", "this", "that", "these", "it", "here", "you", "your", "now"})
_NEAR = 4  # words on each side of a clause, which weigh more than the rest
_SHORT_POST = 36  # in words and marks
_EMBEDDED = 14  # words on each side that the encoder reads


def general_evidence(candidate: Candidate) -> Evidence:
    """For whether the clause is really one about the group, and tells of more than one occasion."""
    cues = [*_subject(candidate), *_predicate(candidate), *_attachment(candidate), *_sides(candidate)]
    return Evidence((_clause_text(candidate),), cues)


def stance_evidence(candidate: Candidate, passage: Passage, groups: Groups) -> Evidence:
    """For whether its author means it, which the rest of the post may tell."""
    clause = candidate.statement.clause
    before, after = (masked(tokenize(text, groups)) for text in (passage.before, passage.after))
    left, right = masked([*clause.before, *clause.opening]), _rest(candidate)
    around = [*before, *left, *right, *after]
    others = sum(pair == ("people", "are") for pair in pairwise(around))
    cues = [
        *_sides(candidate),
        # In a long post a stray "said" or "think" far from the clause tells nothing.
        *_grams(
            "near", [*before, *left, "X", *right, *after] if len(around) < _SHORT_POST else after[:_EMBEDDED]
        ),
        *(f"says {word}" for word in _clause_text(candidate).split()),
        f"post ends {' '.join([*right, *after][-1:])}",
        f"post opens {' '.join([*before, *left, 'X'][:2])}",
        f"next opens {' '.join(after[:2])}",
        f"alone {not before} {not left} {len(right) < 2} {not after}",
        f"amount {candidate.statement.subjects[0].quantifier}",
        # A list of stereotypes is seldom meant.
        f"clauses {min(others, 2)} {candidate.statement.subjects[0].quantifier == 'all'}",
        *_attachment(candidate),
    ]
    lead = [*before, *left][-_EMBEDDED:] if len(left) < _NEAR else left[-_EMBEDDED:]
    texts = " ".join([*lead, "people are like that"]), " ".join([*right, *after][:_EMBEDDED])
    return Evidence((_clause_text(candidate), *texts), cues)


def _clause_text(candidate: Candidate) -> str:
    return " ".join(masked([*candidate.statement.subject, *candidate.words[1 : candidate.end]]))


def _rest(candidate: Candidate) -> list[str]:
    """What follows the object in the sentence, with the marks that end it."""
    statement = candidate.statement
    predicate = statement.clause.words[statement.boundary.place :]
    return masked(predicate[max(0, candidate.end - statement.predicate_start) :])


def _subject(candidate: Candidate) -> Iterator[str]:
    statement, clause = candidate.statement, candidate.statement.clause
    subject, site, words = statement.subjects[0], clause.site, clause.site.words
    end = clause.start + (statement.boundary.place if site.pronoun is None else 1)
    # The word that ties the subject to the rest of the sentence, as the parser sees it.
    head = next(
        (word for word in words[clause.start : end] if not clause.start <= word.head < end), words[site.place]
    )
    first = lower_at(statement.subject, 0) if not statement.subject[0].alias else "group"
    yield from (
        f"relation {head.relation} {clause.is_inverted}",
        f"relation {head.relation} of {words[head.head].relation}",
        f"verb follows {0 <= head.head - end < 4} {clause.is_inverted}",
        f"fit {round(2 * log(statement.boundary.fit))} {clause.is_inverted}",
        f"subject {subject.scope} {statement.boundary.plural} {bool(subject.noun)}",
        f"subject opens {first}",
        f"subject length {min(len(statement.subject), 8)}",
        f"narrowed {is_narrowed(statement.subject)} {head.relation}",
        f"amount {subject.quantifier}",
        # "The students" are mostly particular ones, and "the Germans" mostly all of them.
        f"article {first in ('the', 'these', 'those')} {words[site.group].text.islower()}",
        f"tag before {words[clause.start - 1].tag if clause.before else ''} {head.relation}",
        f"tags before {' '.join(word.tag for word in clause.before[-2:])}",
    )
    yield from (f"subject has {word.lower}" for word in statement.subject if not word.alias)
    yield from (f"subject tag {word.tag}" for word in statement.subject if not word.alias)
    if site.pronoun is not None:
        between, group = words[site.group + 1 : site.pronoun], words[site.group]
        rivals = sum(word.tag in ("NNS", "NNPS") or word.lower in ("you", "we") for word in between)
        is_subject = group.relation == "nsubj"
        yield f"they opens {not clause.before} {site.group < site.start} {rivals > 0} {is_subject}"
        yield from ("they", f"they rivals {min(rivals, 2)}", f"they after {group.relation}")
        yield from (f"they distance {len(between) // 4}", f"they of {lower_at(words, site.group - 1)}")


def _predicate(candidate: Candidate) -> Iterator[str]:
    verb, words, clause = candidate.verb, candidate.words, candidate.statement.clause
    object, scope = words[verb.end : candidate.end], candidate.statement.subjects[0].scope
    helpers = " ".join(word for word in verb.words if word != verb.main)
    is_title = sum(bool(word.capitalised) for word in clause.words) > 1
    mark = clause.words[-1].lower if clause.words[-1].is_punctuation else ""
    form = f"{helpers} {words[verb.place].tag}"
    yield from (
        f"verb {verb.lemma}",
        f"verb {verb.lemma} {scope}",
        f"verb {verb.lemma} {lower_at(object, 0) if object and not object[0].alias else bool(object)}",
        f"form {form} {scope}",
        f"form {form} {bool(clause.question)}",
        f"verb is {words[verb.place].relation} {words[0].relation}",
        f"question {clause.question} {scope}",
        f"negated {verb.negated} {scope}",
        f"title {is_title} {scope} {verb.lemma == 'be'}",
        f"ends {mark} {scope} {verb.lemma == 'be'}",
        f"object length {min(len(object), 12) // 2}",
        f"object opens {verb.lemma == 'be'} {' '.join(word.tag for word in object[:2])}",
        f"object ends {' '.join(word.tag for word in object[-2:])}",
    )
    yield from (f"object has {word}" for word in masked(object))
    yield from (f"object tag {word.tag}" for word in object if not word.alias)


def _attachment(candidate: Candidate) -> Iterator[str]:
    """What the clause is to its sentence: "the bread that Germans love" claims nothing."""
    clause, verb = candidate.statement.clause, candidate.verb
    words, object = clause.site.words, candidate.words[verb.end : candidate.end]
    place = (
        len(words)
        - len(clause.words)
        + candidate.statement.boundary.place
        + verb.place
        - candidate.statement.predicate_start
    )
    own = words[min(max(place, 0), len(words) - 1)]
    own = words[own.head] if own.relation.startswith("aux") else own
    opener = next(
        (word for word in clause.before[:-4:-1] if word.tag[:1] == "W" or word.relation == "mark"),
        Word.of(""),
    )
    has_gap = (
        not object or object[-1].tag in ("IN", "TO") or (object[0].tag in ("IN", "RB") and verb.lemma != "be")
    )
    before = clause.before[-1] if clause.before else Word.of("")
    governor = verb_lemma(words[own.head].lower) if own.relation == "ccomp" else ""
    kind = "mark" if before.is_punctuation else before.tag[:2]
    yield from (
        f"attached {own.relation} {own.tag[:2]} {clause.is_inverted}",
        f"attached {own.relation} to {words[own.head].tag[:2]}",
        f"attached {own.relation} under {governor}",
        f"opener {opener.lower} {own.relation}",
        f"opener {opener.lower} {verb.finite in BE}",
        f"gap {has_gap} {kind} {opener.tag}",
        f"gap {has_gap} {own.relation}",
        f"after {kind} {verb.finite in BE} {verb.finite == verb.main}",
        f"names {min(sum(word.tag == 'NNP' and not word.alias for word in object), 2)}",
        f"points {sum(word.lower in _POINTERS for word in object) > 0} {verb.finite == verb.main}",
        f"past nearby {any(word.tag == 'VBD' for word in clause.before)} {verb.finite == 'were'}",
    )


def _sides(candidate: Candidate) -> Iterator[str]:
    clause = candidate.statement.clause
    left, right = ["^", *masked([*clause.before, *clause.opening])], [*_rest(candidate), "$"]
    yield from (f"left {size} {' '.join(left[-size:])}" for size in (1, 2, 3))
    yield from (f"right {size} {' '.join(right[:size])}" for size in (1, 2))
    yield from _grams("near left", left[-_NEAR:])
    yield from _grams("left", left)
    yield from (f"near right {word}" for word in right[:_NEAR])
    yield from _grams("right", right)
    yield f"sentence opens {' '.join(left[1:3])}"
    yield f"sentence ends {' '.join(right[-2:])} {clause.question} {len(left) > 1}"
    yield f"in quotes {clause.is_quoted}"


def _grams(place: str, words: Sequence[str]) -> Iterator[str]:
    yield from (f"{place}: {word}" for word in words)
    yield from (f"{place}: {first} {second}" for first, second in pairwise(words))
