"""The forms of English verbs, and the parts of a predicate. Needs no model."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files

from folkgraph.english.tokens import words

_DATA = {
    name: [entry.strip() for entry in entries.split(",")]
    for name, entries in tomllib.loads(files(__package__).joinpath("verbs.toml").read_text("utf-8")).items()
}
_IRREGULAR = {form: forms[0] for forms in map(str.split, _DATA["irregular"]) for form in forms}
_STEMS = frozenset(_DATA["stems"])
_ADVERBS = frozenset(_DATA["adverbs"])
_VERBS_IN_LY = frozenset(_DATA["verbs_in_ly"])

MODALS = frozenset(_DATA["modals"])
BE = frozenset(form for form, base in _IRREGULAR.items() if base == "be")
HAVE = frozenset({"have", "has", "had"})
DO = frozenset({"do", "does", "did"})
AUXILIARIES = MODALS | BE | HAVE | DO

_NEGATIVE = re.compile(
    r"\b(?=[acdhimsw])(?:(do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|ai)\s?n['’]?t|(can)not)\b",
    re.IGNORECASE,
)
_CLIPPED = {"ca": "can", "wo": "will", "ai": "are"}

# What is left of a verb in silent e when -ing or -ed is taken off: mak(e), lov(e), organiz(e), settl(e).
_LOST_E = re.compile(
    r"""^[^aeiou]*[aeiouy][^aeiouwxy]$ | [cvu]$ | [^z]z$ | [^s]s$ | [^gn]g$ | [^aeiourlw]l$
    | [^aeo]at$ | [^aeiou](?:[aiu][bdkr]|o[dk]|ut|[iu][lmn]|a[mp]|ed)$""",
    re.VERBOSE,
)


@lru_cache(maxsize=1 << 17)
def verb_lemma(verb: str) -> str:
    """The base form of a lower-cased verb.

    >>> [verb_lemma(verb) for verb in ("denies", "making", "stopped", "thought", "need")]
    ['deny', 'make', 'stop', 'think', 'need']
    """
    if verb in _IRREGULAR or verb in _STEMS:
        return _IRREGULAR.get(verb, verb)
    if verb.endswith(("ies", "ied")) and len(verb) > 4:
        return verb[:-3] + "y"
    if verb.endswith("es") and (
        verb[:-2] in _STEMS or verb.endswith(("sses", "shes", "ches", "xes", "zzes"))
    ):
        return verb[:-1] if verb[:-1] in _STEMS else verb[:-2]
    if verb.endswith("s") and not verb.endswith("ss"):
        return verb[:-1]
    inflected = re.fullmatch(r"(.*[aeiouy].*)(?:ing|ed)", verb)
    return _restore(inflected[1]) if inflected else verb


def _restore(root: str) -> str:
    doubled = len(root) > 2 and root[-1] == root[-2]
    for base in (root, root + "e", root[:-1] if doubled or root.endswith("ck") else root):
        if base in _STEMS:
            return base
    if doubled:
        return root if root[-1] in "lsfzeo" else root[:-1]
    return root + "e" if _LOST_E.search(root) else root


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """A word without the -s of a plural or a verb. Other endings matter: to be boring is not to be bored.

    >>> [stem(word) for word in ("cities", "has", "are", "boring", "god's")]
    ['city', 'have', 'be', 'boring', "god's"]
    """
    if word in ("is", "are", "am"):
        return "be"
    inflected = word.endswith("s") and not word.endswith(("'s", "us", "was", "news", "always"))
    return verb_lemma(word) if inflected and len(word) > 2 and word.isalpha() else word


def third_person(verb: str) -> str:
    """The form of a base verb after "it".

    >>> [third_person(verb) for verb in ("deny", "pray", "teach", "have")]
    ['denies', 'prays', 'teaches', 'has']
    """
    if verb in ("be", "have"):
        return "is" if verb == "be" else "has"
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"(?:[sxz]|[cs]h|[^o]o)$", verb) else "s")


def is_adverb(word: str) -> bool:
    """Whether a lower-cased word that stands where a verb could is an adverb."""
    return word in _ADVERBS or (word.endswith("ly") and word not in _VERBS_IN_LY)


def is_singular(predicate: str) -> bool:
    """Whether a predicate agrees with "it" and not with "they".

    >>> [is_singular(predicate) for predicate in ("often tips", "is", "always tip", "miss", "can tip")]
    [True, True, False, False, False]
    """
    verb = next((word for word in words(predicate) if not is_adverb(word)), "")
    return verb.endswith("s") and verb_lemma(verb) != verb


def is_participle(word: str) -> bool:
    """Whether a lower-cased word can follow the "have" of a perfect."""
    inflected = verb_lemma(word) != word and not word.endswith(("s", "ing"))
    return inflected or word in ("become", "come", "run", "put", "set", "cut", "let", "hit", "hurt", "read")


def spell_out(text: str) -> str:
    """Write "not" as a word of its own.

    >>> spell_out("cant, won’t and doesn't")
    'can not, will not and does not'
    """

    def apart(match: re.Match[str]) -> str:
        auxiliary = (match[1] or match[2]).lower()
        return f"{_CLIPPED.get(auxiliary, auxiliary)} not"

    return _NEGATIVE.sub(apart, text)


def predicate_lemma(text: str) -> str:
    """The base form of a predicate's main verb. A passive counts as "be": to be hated is not to hate.

    >>> [predicate_lemma(text) for text in ("loves", "don't love", "rarely love", "have been loving")]
    ['love', 'love', 'love', 'love']
    >>> [predicate_lemma(text) for text in ("are", "are hated by", "believe in", "have to")]
    ['be', 'be', 'believe', 'have']
    """
    spelt = words(spell_out(text))
    verb, *rest = [word for word in spelt if not is_adverb(word)] or spelt or [""]
    for following in rest:
        if not is_auxiliary_of(verb, following):
            break
        verb = following
    return verb_lemma(verb)


def is_auxiliary_of(verb: str, following: str) -> bool:
    """Whether the first of two words of a predicate only helps the second."""
    if verb in BE:
        return following.endswith("ing") and verb_lemma(following) != following
    if verb in HAVE:
        return is_participle(following)
    return verb in MODALS or (verb in DO and following not in ("with", "without", "in", "to", "for", "on"))
