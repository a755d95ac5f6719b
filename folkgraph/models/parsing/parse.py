"""What a parser says of a sentence."""

from dataclasses import dataclass

from folkgraph.models.backends.interface import Floats


@dataclass(frozen=True, slots=True)
class Parse:
    """One sentence, word by word."""

    tags: list[str]  # Penn Treebank tags
    relations: list[str]  # to the head, such as nsubj
    heads: list[int]
    scores: Floats  # the tagger's logit for each word and each of `Parser.tags`
