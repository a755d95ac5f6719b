"""The dependency parser: a spaCy pipeline, by name or folder."""

import re
import sys
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.abc import MetaPathFinder
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from folkgraph.models.backends.runtime import device
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.toolchain.conda import conda_prefix

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.pipeline import Tagger

#: Of the pipelines that are downloaded; spaCy loads only those of its own minor version.
_VERSION = "3.8.0"
#: The strings are the spellings of 700,000 words with vectors, which are found by their hashes.
_UNUSED = ("ner", "lemmatizer", "attribute_ruler", "senter", "strings", "tokenizer")
_NO_TOKENIZER = "folkgraph.none"
_BATCH = 64
_PARSING = threading.Lock()
_SETTING = "set `parser` under [models] to en_core_web_sm, _md or _lg, or to a spaCy pipeline's folder"


@dataclass(frozen=True, slots=True)
class Parse:
    """One sentence, word by word."""

    tags: list[str]  # Penn Treebank tags
    relations: list[str]  # to the head, such as nsubj
    heads: list[int]
    scores: NDArray[np.float32]  # the tagger's logit for each word and each of `Parser.tags`


class Parser:
    """Loads its pipeline when first used, and downloads it if this machine never has."""

    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._name = settings.parser
        self._device = settings.device
        self._progress = progress

    @property
    def fingerprint(self) -> str:
        folder = Path(self._name).expanduser()
        weights = sorted(folder.glob("*/model"))
        return digest(
            self._name, _VERSION, *((file.stat().st_size, file.stat().st_mtime) for file in weights)
        )

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self._tagger.labels)

    def fetch(self) -> Path:
        return fetch_parser(self._name, self._progress)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Each list of words is parsed as one sentence, and is not affected by the others."""
        if not sentences:
            return []
        pipeline = self._pipeline
        order = sorted(range(len(sentences)), key=lambda place: len(sentences[place]))
        parses: dict[int, Parse] = {}
        # Outside a zone the vocabulary would keep every word that it has ever seen. Threads share one.
        # The products are small, and BLAS's threads would spend longer waiting for each other.
        with _PARSING, pipeline.memory_zone(), _thread_pools().limit(limits=1, user_api="blas"):
            for start in range(0, len(order), _BATCH):
                places = order[start : start + _BATCH]
                parses.update(zip(places, self._batch([sentences[place] for place in places]), strict=True))
        return [parses[place] for place in range(len(sentences))]

    def _batch(self, sentences: list[Sequence[str]]) -> Iterator[Parse]:
        from spacy.tokens import Doc

        vocabulary, tagger, labels = self._pipeline.vocab, self._tagger.model, self.tags
        docs = [
            Doc(vocabulary, list(words), sent_starts=[not place for place in range(len(words))])
            for words in sentences
        ]
        docs = list(self._pipeline.pipe(docs, batch_size=_BATCH, disable=["tagger"]))
        for doc, scores in zip(docs, map(tagger.ops.to_numpy, tagger.predict(docs)), strict=True):
            relations, steps = doc.to_array(["DEP", "HEAD"]).T
            yield Parse(
                [labels[best] for best in scores.argmax(axis=1).tolist()],
                [vocabulary.strings[relation] for relation in relations.tolist()],
                (steps.astype(np.int64) + np.arange(len(doc))).tolist(),
                scores,
            )

    @property
    def _tagger(self) -> "Tagger":
        return cast("Tagger", self._pipeline.get_pipe("tagger"))

    @cached_property
    def _pipeline(self) -> "Language":
        folder = self.fetch()
        with _PARSING:
            return _load(self._name, folder, device(self._device), self.fingerprint)


_thread_pools = cache(ThreadpoolController)


@cache
def _load(name: str, folder: Path, device: str, fingerprint: str) -> "Language":
    """Once a process, unless the files change."""
    if device == "cpu" and not (folder / "transformer").exists():
        _import_without_torch("thinc.compat")
    import spacy
    from thinc.api import get_current_ops, set_current_ops

    from folkgraph.models.backends.exact_products import ExactOps

    usual = get_current_ops()
    if not (device == "cuda" and spacy.prefer_gpu()):  # type: ignore[attr-defined]
        set_current_ops(ExactOps())  # the layers keep what is current when they are made
    # Sentences come as words, and the English tokenizer takes a tenth of a second to compile.
    spacy.util.registry.tokenizers.register(_NO_TOKENIZER, func=lambda: lambda nlp: None)
    config = {"nlp": {"tokenizer": {"@tokenizers": _NO_TOKENIZER}}}
    try:
        pipeline = spacy.load(folder, exclude=_UNUSED, config=config)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise FolkgraphError(f"the parser {name} does not load ({cause}); {_SETTING}") from None
    finally:
        if isinstance(get_current_ops(), ExactOps):
            set_current_ops(usual)
    if pipeline.lang != "en" or not {"tagger", "parser"} <= set(pipeline.pipe_names):
        raise FolkgraphError(f"the parser {name} has no English tagger and parser; {_SETTING}")
    for relation in (*pipeline.pipe_labels["parser"], "dep"):
        pipeline.vocab.strings.add(relation)
    return pipeline


def _import_without_torch(module: str) -> None:
    """spaCy imports torch wherever it is installed, which takes a second. Other threads still find it."""
    thread = threading.current_thread()

    class Refusal(MetaPathFinder):
        def find_spec(self, name: str, *_: object) -> None:
            if name == "torch" and threading.current_thread() is thread:
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        import_module(module)
    finally:
        sys.meta_path.remove(refusal)


def fetch_parser(name: str, progress: Progress = silent) -> Path:
    """The folder of a pipeline. One of spaCy's own is downloaded once for all workspaces."""
    if Path(name).expanduser().is_dir():
        return Path(name).expanduser()
    if not re.fullmatch(r"en_core_web_\w+", name):
        raise FolkgraphError(f"the parser {name} is not a folder or an English spaCy pipeline; {_SETTING}")
    try:  # spaCy's pipelines are not on PyPI, but conda-forge packages them
        prefix = conda_prefix(name, [f"spacy-model-{name} =={_VERSION}"], progress, dependencies=False)
    except FolkgraphError as error:
        raise FolkgraphError(f"the parser {name} cannot be had: {error}; {_SETTING}") from None
    return next(prefix.rglob("config.cfg")).parent
