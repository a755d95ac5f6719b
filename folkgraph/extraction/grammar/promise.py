"""How likely a word for a group is to open a generalisation, judged by the words around it alone.

It spares the parser most sentences, and a language model most posts.
"""

from collections.abc import Sequence

from folkgraph.english.predicates import AUXILIARIES
from folkgraph.extraction.grammar.sites import group_end
from folkgraph.extraction.grammar.words import Word, function_words, masked
from folkgraph.models.roles.meaning import cue_chance

_BEFORE, _AFTER = 4, 8


def promise(words: Sequence[Word], place: int) -> float:
    if place == 0 and words[0].is_("members") and words[-1].lower == "." and len(words) > 2:
        return 1  # the plainest form, whatever its verb
    return cue_chance("promise", promise_cues(words, place))


def promise_cues(words: Sequence[Word], place: int) -> list[str]:
    end = group_end(words, place)
    left = ["^", "^", "^", *masked(words[max(0, place - _BEFORE) : place])]
    right = [*masked(words[end : end + _AFTER]), "$", "$", "$"]
    own = masked(words[end - 1 : end])[0]
    before, after = [_shape(word) for word in left[-3:]], [_shape(word) for word in right[:3]]
    verb = next((at for at, word in enumerate(right) if word in AUXILIARIES), None)
    return [
        own,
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


def _shape(word: str) -> str:
    """A word of grammar stands for itself, and any other for its ending."""
    if word in function_words() or not word.isalpha():
        return word
    return next((f"-{ending}" for ending in ("ing", "ed", "ly", "s") if word.endswith(ending)), "-")
