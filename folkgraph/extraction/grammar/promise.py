"""How likely a word for a group is to open a generalisation, judged by the words around it alone.

It spares the parser most sentences, and a language model most posts.
"""

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.extraction.grammar.sites import Site, group_end
from folkgraph.extraction.grammar.words import function_words, lower_at, masked
from folkgraph.models.roles.meaning import cue_chance

_BEFORE, _AFTER = 4, 8


def promise(site: Site) -> float:
    if (
        site.place == 0
        and site.words[0].is_("members")
        and site.words[-1].lower == "."
        and len(site.words) > 2
    ):
        return 1  # the plainest form, whatever its verb
    return cue_chance("promise", promise_cues(site))


def promise_cues(site: Site) -> list[str]:
    words, place = site.words, site.place
    end = group_end(words, place) if site.pronoun is None else place + 1
    left = ["^", "^", "^", *masked(words[max(site.start, place - _BEFORE) : place])]
    right = [*masked(words[end : end + _AFTER]), "$", "$", "$"]
    own = masked(words[end - 1 : end])[0]
    before, after = [_shape(word) for word in left[-3:]], [_shape(word) for word in right[:3]]
    verb = next((at for at, word in enumerate(right) if word in AUXILIARIES), None)
    return [
        own,
        *(() if site.pronoun is None else _antecedent(site)),
        f"{left[-1]} <",
        f"{left[-2]} <<",
        f"{left[-2]} {left[-1]} <",
        f"{before[-1]} {own}",
        f"{' '.join(before)} <",
        f"{before[-1]} {own} {after[0]}",
        f"{before[-2]} {before[-1]} _ {after[0]}",
        f"> {right[0]}",
        f">> {right[1]}",
        f"{own} > {right[0]}",
        f"{own} > {after[0]} {after[1]}",
        f"> {' '.join(after)}",
        f"{own} verb at {verb}",
        f"{own} verb {'' if verb is None else right[verb]}",
        f"{own} ends {words[-1].lower if words[-1].is_punctuation else ''} {min(place, 3)}",
        *(f"before {word}" for word in left[3:]),
        *(f"after {word}" for word in right[:-3]),
    ]


def _antecedent(site: Site) -> list[str]:
    end = group_end(site.words, site.group)
    plurals = sum(_shape(word.lower) == "-s" for word in site.words[end : site.place])
    return [
        f"they of {_shape(lower_at(site.words, site.group - 1))} <",
        f"they of > {_shape(lower_at(site.words, end))}",
        f"they after {min(plurals, 2)} {(site.place - end) // 6}",
    ]


def _shape(word: str) -> str:
    """A word of grammar stands for itself, and any other for its ending."""
    if word in function_words() or not word.isalpha():
        return word
    return next((f"-{ending}" for ending in ("ing", "ed", "ly", "s") if word.endswith(ending)), "-")
