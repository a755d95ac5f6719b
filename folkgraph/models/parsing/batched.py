"""spaCy's convolutional pipelines, such as en_core_web_md, run on whole batches at once.

The weights are spaCy's, and in fp32 so are the parses. It is several times faster, since a word is embedded
once, the layers run in ONNX Runtime, and all sentences take each step of the parse together.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np
from spacy.attrs import IDS
from spacy.language import Language
from spacy.tokens import Doc

from folkgraph.models.backends.computation import Computation, stored
from folkgraph.models.backends.int8_layers import multiplied
from folkgraph.models.backends.interface import Floats
from folkgraph.models.parsing.parse import Parse
from folkgraph.models.parsing.transitions import Numbers, best_trees, lower_lifted_arcs
from folkgraph.workspace.fingerprints import code_fingerprint

_ARCHITECTURE: dict[str, dict[str, Any]] = {
    "tok2vec.model.embed": {"@architectures": "spacy.MultiHashEmbed.v2"},
    "tok2vec.model.encode": {"@architectures": "spacy.MaxoutWindowEncoder.v2", "window_size": 1},
    "tagger.model": {"@architectures": "spacy.Tagger.v2", "normalize": False},
    "tagger.model.tok2vec": {"@architectures": "spacy.Tok2VecListener.v1"},
    "parser": {"learn_tokens": False},
    "parser.model": {
        "@architectures": "spacy.TransitionBasedParser.v2",
        "extra_state_tokens": False,
        "use_upper": True,
        "maxout_pieces": 2,
    },
    "parser.model.tok2vec": {"@architectures": "spacy.Tok2VecListener.v1"},
}
_MOST_WORDS = 100_000  # whose vectors are kept
_ROWS_AT_ONCE = 600  # more outgrow the processor's cache


def is_convolutional(pipeline: Language) -> bool:
    """Whether `BatchedParser` knows all of it."""

    def has(path: str, wanted: dict[str, Any]) -> bool:
        section = pipeline.config["components"]
        for name in path.split("."):
            section = section.get(name, {})
        return all(section.get(name) == value for name, value in wanted.items())

    return pipeline.pipe_names == ["tok2vec", "tagger", "parser"] and all(
        map(has, _ARCHITECTURE, _ARCHITECTURE.values())
    )


class BatchedParser:
    batch = 1024  # sentences

    def __init__(self, pipeline: Language, fingerprint: str, in_int8: bool) -> None:
        pipes: dict[str, Any] = dict(pipeline.pipeline)
        self.tags = tuple(pipes["tagger"].labels)
        self._pipeline, self._embed = pipeline, pipes["tok2vec"].model.get_ref("embed")
        shape = pipeline.config["components"]["tok2vec"]["model"]
        self._gap = shape["encode"]["depth"]
        # A new word is otherwise also tested for being a number, an address and a dozen things more.
        read = {IDS.get(name, name) for name in shape["embed"]["attrs"]}
        getters = pipeline.vocab.lex_attr_getters  # type: ignore[attr-defined]
        for unread in getters.keys() - read:
            del getters[unread]
        self._moves = pipes["parser"].move_names
        made_from = fingerprint, in_int8, code_fingerprint(__name__, multiplied.__module__)
        self._read = stored(partial(_reading, pipes, in_int8), "reading", *made_from)
        self._score = stored(partial(_scoring, pipes["parser"].model, in_int8), "scoring", *made_from)
        self._width = pipes["parser"].model.get_ref("lower").get_dim("nI")
        self._rows: dict[str, int] = {}  # of `_vectors`, whose first is that of no word
        self._vectors = np.zeros((1, self._embed.get_dim("nO")), np.float32)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        words = list(chain.from_iterable(sentences))
        bounds = list(accumulate(map(len, sentences), initial=0))
        scores, features = self._states(self._embedded(words), bounds)
        heads, moves = best_trees(
            np.array(bounds), self._moves, lambda rows: self._score(features=features, rows=rows)[0]
        )
        names = [*(move.partition("-")[2] for move in self._moves), "ROOT"]
        tags = [self.tags[best] for best in scores.argmax(axis=1).tolist()]
        relations, own_heads = [names[move] for move in moves.tolist()], heads.tolist()
        parses = [
            Parse(tags[start:end], relations[start:end], own_heads[start:end], scores[start:end])
            for start, end in pairwise(bounds)
        ]
        for parse in parses:
            lower_lifted_arcs(parse.heads, parse.relations)
        return parses

    def _embedded(self, words: list[str]) -> Numbers:
        """The row of each word in `_vectors`."""
        if len(self._rows) > _MOST_WORDS:
            self._rows.clear()
        if new := list(set(words).difference(self._rows)):
            with self._pipeline.memory_zone():  # or the vocabulary would keep every word that it has seen
                (vectors,) = self._embed.predict([Doc(self._pipeline.vocab, new)])
            start, end = len(self._rows) + 1, len(self._rows) + 1 + len(new)
            if end > len(self._vectors):
                self._vectors = np.resize(self._vectors, (2 * end, vectors.shape[1]))
            self._vectors[start:end] = vectors
            self._rows.update(zip(new, range(start, end), strict=True))
        return np.fromiter(map(self._rows.__getitem__, words), np.intp, len(words))

    def _states(self, rows: Numbers, bounds: list[int]) -> tuple[Floats, Floats]:
        """For each word, the logits of its tags, and its features. A last row and column mark no word."""
        lengths = np.diff(bounds)
        # As in spaCy, empty rows keep the convolutions of one sentence from reaching the next.
        places = np.arange(len(rows)) + np.repeat(np.arange(1, len(lengths) + 1) * self._gap, lengths)
        spaced = np.zeros(len(rows) + len(bounds) * self._gap, np.intp)
        spaced[places] = rows
        scores = np.empty((len(rows), len(self.tags)), np.float32)
        features = np.zeros((len(rows) + 1, self._width + 1), np.float32)
        features[-1, -1] = 1
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            own = slice(start, min(start + _ROWS_AT_ONCE, len(rows)))
            first, last = places[own][0] - self._gap, places[own][-1] + self._gap
            # A product of one row is summed in another order, so each has a second.
            wanted = np.append(places[own] - first, 0)
            its = self._read(vectors=self._vectors[spaced[first : last + 1]], wanted=wanted)
            scores[own], features[own, :-1] = its[0][:-1], its[1][:-1]
        return scores, features


def _layers(model: Any, name: str) -> list[Any]:
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _affine(add: Computation, rows: str, weight: Floats, bias: Floats, in_int8: bool = False) -> str:
    matrix = weight.reshape(bias.size, -1)
    return add(
        "Add", multiplied(add, rows, matrix) if in_int8 else add("MatMul", rows, matrix.T), bias.ravel()
    )


def _reading(pipes: dict[str, Any], in_int8: bool) -> bytes:
    """From the `vectors` of a run of words to the tags' logits and the features of the `wanted` ones."""
    add, states = Computation(vectors=np.float32, wanted=np.int64), "vectors"
    encoder, parser = pipes["tok2vec"].model.get_ref("encode"), pipes["parser"].model
    for maxout, norm in zip(_layers(encoder, "maxout"), _layers(encoder, "layernorm"), strict=True):
        padded = add("Pad", states, np.array([1, 0, 1, 0]))
        before, after = (
            add("Slice", padded, np.array([start]), np.array([end])) for start, end in ((0, -2), (2, 2**31))
        )
        weight, bias = (maxout.get_param(name).swapaxes(0, 1) for name in "Wb")
        pieces = _affine(add, add("Concat", before, states, after, axis=1), weight, bias, in_int8)
        largest = add("Max", *add.results(len(bias), "Split", pieces, axis=1, num_outputs=len(bias)))
        normal = add("LayerNormalization", largest, norm.get_param("G"), norm.get_param("b"), epsilon=1e-8)
        states = add("Add", states, normal)
    states = add("Gather", states, "wanted")
    (softmax,), (linear,) = (
        _layers(pipes["tagger"].model, "softmax"),
        _layers(parser.get_ref("tok2vec"), "linear"),
    )
    return add.program(*(_affine(add, states, *map(layer.get_param, "Wb")) for layer in (softmax, linear)))


def _scoring(parser: Any, in_int8: bool) -> bytes:
    """From the words' `features` and `rows` of their places to the score of each move."""
    add = Computation(features=np.float32, rows=np.int64)
    lower, upper = parser.get_ref("lower"), parser.get_ref("upper")
    # Both are by role, unit and piece. The second stands in for a role that no word fills.
    by_role = np.concatenate([lower.get_param("W"), lower.get_param("pad")[0, ..., None]], axis=3)
    seen = add("Flatten", add("Gather", "features", "rows"))
    pieces = _affine(add, seen, by_role.transpose(2, 1, 0, 3), lower.get_param("b").T, in_int8)
    hidden = add("Max", *add.results(2, "Split", pieces, axis=1, num_outputs=2))
    bias = upper.get_param("b").copy()
    bias[list(parser.attrs["unseen_classes"])] = -1e9
    return add.program(_affine(add, hidden, upper.get_param("W"), bias))
