"""The dependency parser: a spaCy pipeline, by name or folder."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import NDArray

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

    def preload(self) -> None:
        """Load the pipeline in a thread, while the caller does other work."""

        def load() -> None:
            with suppress(FolkgraphError, OSError):  # the first use will meet it again
                _ = self._pipeline

        threading.Thread(target=load).start()

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Each list of words is parsed as one sentence, and is not affected by the others."""
        order = sorted(range(len(sentences)), key=lambda place: len(sentences[place]))
        parses: dict[int, Parse] = {}
        for start in range(0, len(order), _BATCH):
            places = order[start : start + _BATCH]
            parses.update(zip(places, self._batch([sentences[place] for place in places]), strict=True))
        return [parses[place] for place in range(len(sentences))]

    def _batch(self, sentences: list[Sequence[str]]) -> list[Parse]:
        pipeline, tagger = self._pipeline, self._tagger  # first, since `preload` may be importing spaCy

        from spacy.tokens import Doc

        # Outside a zone the vocabulary would keep every word that it has ever seen. Threads share one.
        with _PARSING, pipeline.memory_zone():
            docs = [
                Doc(pipeline.vocab, list(words), sent_starts=[not place for place in range(len(words))])
                for words in sentences
            ]
            docs = list(pipeline.pipe(docs, batch_size=_BATCH, disable=["tagger"]))
            labels = self.tags
            return [
                Parse(
                    [labels[best] for best in scores.argmax(axis=1)],
                    [word.dep_ for word in doc],
                    [word.head.i for word in doc],
                    scores,
                )
                for doc, scores in zip(
                    docs, map(tagger.model.ops.to_numpy, tagger.model.predict(docs)), strict=True
                )
            ]

    @property
    def _tagger(self) -> "Tagger":
        return cast("Tagger", self._pipeline.get_pipe("tagger"))

    @cached_property
    def _pipeline(self) -> "Language":
        folder = fetch_parser(self._name, self._progress)
        with _PARSING:
            return _load(self._name, folder, device(self._device), self.fingerprint)


@cache
def _load(name: str, folder: Path, device: str, fingerprint: str) -> "Language":
    """Once a process, unless the files change."""
    import spacy

    if device == "cuda":
        spacy.prefer_gpu()  # type: ignore[attr-defined]
    # Sentences come as words, and the English tokenizer takes a tenth of a second to compile.
    spacy.util.registry.tokenizers.register(_NO_TOKENIZER, func=lambda: lambda nlp: None)
    config = {"nlp": {"tokenizer": {"@tokenizers": _NO_TOKENIZER}}}
    try:
        pipeline = spacy.load(folder, exclude=_UNUSED, config=config)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise FolkgraphError(f"the parser {name} does not load ({cause}); {_SETTING}") from None
    if pipeline.lang != "en" or not {"tagger", "parser"} <= set(pipeline.pipe_names):
        raise FolkgraphError(f"the parser {name} has no English tagger and parser; {_SETTING}")
    for relation in (*pipeline.pipe_labels["parser"], "dep"):
        pipeline.vocab.strings.add(relation)
    return pipeline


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
