"""Where an object ends. Each rule asks whether the word at a place begins something that trails it."""

from collections.abc import Sequence

from folkgraph.english.predicates import AUXILIARIES, is_adverb, verb_lemma
from folkgraph.extraction.grammar.lexicon import phrases
from folkgraph.extraction.grammar.verbs import Verb
from folkgraph.extraction.grammar.words import Word, ends_in_quotes, lower_at, phrase_at

_STOPS = frozenset({".", "?", "!", ";", ":", ")", "]", "|", "=", ">", "<", "/s"})
_SUBJECTS = ("nsubj", "nsubjpass", "expl", "csubj")


def ends_object(words: Sequence[Word], place: int, verb: Verb) -> bool:
    word, object = words[place], words[verb.end : place]
    if word.is_dash:
        return not leans_past(words, place, verb)
    if word.lower in _STOPS or word.is_break or (word.is_punctuation and not word.lower.isascii()):
        return True
    if ends_in_quotes(object):
        return False
    if echo(words, place):
        return True
    if word.lower == '"' and word.glued and object:  # it closes a quotation that holds the whole clause
        return True
    if word.lower == ",":
        return not object or not (
            _in_list(words, place) or lower_at(words, place + 1) == '"' or leans_past(words, place, verb)
        )
    if word.lower in phrases("coordinators") - {"/"}:
        return not object or (opens_clause(words, place + 1) and not leans_past(words, place, verb))
    if object and word.lower in phrases("restricting") and _needs_narrowing(object[-1]):
        return False
    return any(rule(words, place, verb) for rule in (_is_adjunct, _is_adverbial_clause, _is_result, _runs_on))


def echo(words: Sequence[Word], place: int) -> int | None:
    """Where the new subject of ", and so do Czechs" begins, if such a clause begins at a place."""
    link = place + (words[place].lower == ",")
    link += lower_at(words, link) in ("and", "but")
    if lower_at(words, link) not in ("so", "neither", "nor") or lower_at(words, link + 1) not in AUXILIARIES:
        return None
    opens_subject = link + 2 < len(words) and words[link + 2].tag.startswith(("NN", "DT", "PRP$"))
    has_own_noun = any(word.alias or word.tag == "NNS" for word in words[link + 2 : link + 5])
    return link + 2 if link > place and (opens_subject or has_own_noun) else None


def leans_past(words: Sequence[Word], end: int, verb: Verb) -> bool:
    """Whether the object so far waits for a noun ("big, loud cars") or a verb ("say that, now, ...")."""
    object = words[verb.end : end]
    takes_clause = verb.lemma in phrases("reporting_verbs") - phrases("attitudes") or any(
        word.lower == "that" for word in object
    )
    for word in (word for word in object if word.head >= end):
        is_clause = word.relation in ("mark", *_SUBJECTS) and words[word.head].relation in (
            "ccomp",
            "acl",
            "relcl",
        )
        if (
            word.relation == "amod"
            and verb.lemma == "be"
            and object[0].tag.startswith(("JJ", "RB"))
            and words[end].lower != ","
        ):
            continue  # "are calm and other people are not"
        if word.relation in ("amod", "det", "poss", "nummod", "quantmod") or (takes_clause and is_clause):
            return True
    return False


def opens_predicate(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """Whether another verb of the same subject begins here."""
    while place < len(words) and is_adverb(words[place].lower):
        place += 1
    if place >= len(words) or not words[place].tag.startswith(("VB", "MD")):
        return False
    second = words[place].head if words[place].relation.startswith("aux") else place
    if any(word.head == second and word.relation in _SUBJECTS for word in words[place:]):
        return False
    first = second
    while words[first].relation == "conj" and first > verb.place:
        first = words[first].head
    is_main = first <= verb.place or (verb.lemma == "be" and words[first].relation == "ROOT")
    return is_main and words[second].relation in ("conj", "dep", "ROOT")


def _is_adjunct(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """As after "because" and "instead of", unless the verb takes the clause: "hate it when"."""
    word = words[place]
    if not phrase_at(words, place, "trailing") or (word.lower == "while" and word.tag == "NN"):
        return False
    is_next_to_verb = [other.lower for other in words[verb.end : place]] in ([], ["it"])
    is_taken = is_next_to_verb and word.lower in ("when", "if") and verb.lemma in phrases("clause_takers")
    is_taken |= [other.lower for other in words[place : place + 3]] == ["when", "it", "comes"]
    is_taken |= lower_at(words, place + 1) == "another"  # after "yet"
    is_taken |= words[place - 1].lower in ("as", "about", "nothing", "anything", "that", "not")
    return not is_taken


def _is_adverbial_clause(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """As in "smile so they look kind", with a word that could also be an adverb or a preposition."""
    word, following = words[place], lower_at(words, place + 1)
    if (
        word.lower not in phrases("ambiguous_subordinators")
        or place == verb.end
        or following in ("if", "though")
    ):
        return False
    if word.lower == "as" and any(other.lower in ("as", "same") for other in words[verb.end : place]):
        return False
    is_clause = word.relation == "mark" or (
        word.lower == "so" and words[place + 1].tag in ("VBZ", "VBP", "MD")
    )
    is_clause |= following in phrases("pronouns", "question_words")
    return is_clause and (word.lower == "so" or words[word.head].relation not in ("ccomp", "relcl"))


def _is_result(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """As in "so rude that ...", which goes with the "so"."""
    is_graded = words[verb.end].lower in ("so", "such")
    is_link = words[place].lower == "that" and words[place].relation == "mark"
    return is_graded and is_link and words[place - 1].lower not in phrases("takes_that")


def _runs_on(words: Sequence[Word], place: int, verb: Verb) -> bool:
    """Whether a new sentence begins without a mark: "are lazy they never work"."""
    word, before = words[place], words[verb.place : place]
    if (
        place == verb.end
        or before[-1].tag in ("IN", "CC", "``", "VB", "TO", "DT", "PRP$")
        or is_adverb(before[-1].lower)
    ):
        return False
    if any(
        other.tag.startswith("W")
        or other.lower == "that"
        or {other.lower, verb_lemma(other.lower)} & phrases("reporting_verbs")
        for other in before
    ):
        return False
    subject = word
    while subject.relation in ("det", "amod", "poss", "compound", "predet") and subject.head > place:
        subject = words[subject.head]
    follows_adjective = verb.lemma == "be" and before[-1].tag in ("JJ", "JJR")
    if word.lower in ("i", "he", "she", "we", "they", "there", "its", "why", "what") and follows_adjective:
        return True
    if word.lower in ("i", "he", "she") and not any(
        other.lower in ("the", "all", "everything") for other in before
    ):
        return True
    if word.lower in ("is", "are", "was", "does") and not any(
        other.lower in ("than", "as", "like") or other.tag == "PRP" for other in before
    ):
        return True  # of an outer clause: "saying that they are lazy is rude"
    has_verb = lower_at(words, place + 1) in AUXILIARIES or (
        word.relation == "nsubj" and before[1].tag != "DT"
    )
    is_group = word.is_("members") and has_verb
    relations = ("ROOT", "ccomp", "parataxis", "dep", "conj", "advcl")
    is_subject = (
        subject.relation in _SUBJECTS and subject.head > place and words[subject.head].relation in relations
    )
    return is_group or is_subject


def opens_clause(words: Sequence[Word], place: int) -> bool:
    """Whether what follows "and" has a subject of its own."""
    while lower_at(words, place) in phrases("connectives"):
        place += 1
    if lower_at(words, place) in phrases("clause_openers"):
        return True
    for at, word in enumerate(words[place : place + 6], place):
        if word.relation in _SUBJECTS and word.head > at:
            return not any(other.lower in phrases("relatives") for other in words[place + 1 : at + 1])
        if word.is_punctuation or word.tag in ("CC", "WDT", "WP"):
            break
        if word.tag.startswith(("VB", "MD", "IN")):
            is_finite = word.tag in ("VBP", "VBZ", "MD") or (word.tag == "VBD" and word.lower in AUXILIARIES)
            return is_finite and at > place and words[at - 1].tag.startswith("NN")
    return False


def _in_list(words: Sequence[Word], place: int) -> bool:
    """Whether a comma parts the items of a list: "bread, beer and cars"."""
    rest = words[place + 1 : place + 14]
    if not rest or phrase_at(rest, 0, "trailing", "relatives") or rest[0].lower in ("like", "so"):
        return False
    if words[place - 1].lower == rest[0].lower:  # "much, much more"
        return True
    if words[place - 2].lower == "," and words[place - 1].tag == rest[0].tag == "NNP":
        return True
    if rest[0].lower in ("and", "or"):
        return any(word.lower == "," for word in words[max(0, place - 5) : place])
    for at, word in enumerate(rest):
        if word.lower in ("and", "or", "etc", "etc."):
            return not opens_clause(words, place + at + 2)
        if word.lower == "," and words[place - 1].tag == rest[at - 1].tag == "NNP" and at <= 2:
            return True  # "Cuba, Iran, Libya"
        is_verb = word.tag.startswith(("VB", "MD")) and word.tag != "VBN"
        if (
            is_verb
            or word.tag in ("PRP", "IN")
            or word.tag[0] == "W"
            or (word.is_punctuation and word.lower != ",")
        ):
            break
    return False


def _needs_narrowing(last: Word) -> bool:
    """People "who die before they are baptised" are not people "who die"."""
    is_bare = last.relation in ("relcl", "acl") or last.lower in phrases("needs_object")
    return last.tag.startswith("VB") and is_bare
