"""The dependency parser: a spaCy pipeline, by name or folder."""

import re
import sys
import threading
from collections.abc import Sequence
from functools import cache, cached_property
from importlib import import_module
from importlib.abc import MetaPathFinder
from pathlib import Path
from typing import TYPE_CHECKING

from folkgraph.models.backends.runtime import device
from folkgraph.models.parsing.parse import Parse
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.toolchain.conda import conda_prefix

if TYPE_CHECKING:
    from folkgraph.models.parsing.batched import BatchedParser
    from folkgraph.models.parsing.by_spacy import SpacyParser

#: Of the pipelines that are downloaded; spaCy loads only those of its own minor version.
_VERSION = "3.8.0"
#: The strings are the spellings of 700,000 words with vectors, which are found by their hashes.
_UNUSED = ("ner", "lemmatizer", "attribute_ruler", "senter", "strings", "tokenizer")
_NO_TOKENIZER = "folkgraph.none"
_PARSING = threading.Lock()
_SETTING = "set `parser` under [models] to en_core_web_sm, _md or _lg, or to a spaCy pipeline's folder"


class Parser:
    """Loads its pipeline when first used, and downloads it if this machine never has."""

    def __init__(self, settings: ModelSettings, progress: Progress = silent) -> None:
        self._name = settings.parser
        self._device, self._precision = settings.device, settings.precision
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
        return self._loaded.tags

    def fetch(self) -> Path:
        return fetch_parser(self._name, self._progress)

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Each list of words is parsed as one sentence, and is not affected by the others."""
        if not sentences:
            return []
        loaded = self._loaded
        order = sorted(range(len(sentences)), key=lambda place: len(sentences[place]))
        parses: dict[int, Parse] = {}
        with _PARSING:  # threads share a vocabulary
            for start in range(0, len(order), loaded.batch):
                places = order[start : start + loaded.batch]
                parses.update(zip(places, loaded.parse([sentences[place] for place in places]), strict=True))
        return [parses[place] for place in range(len(sentences))]

    @cached_property
    def _loaded(self) -> "BatchedParser | SpacyParser":
        folder = self.fetch()
        with _PARSING:
            return _load(self._name, folder, self._device, self._precision, self.fingerprint)


@cache
def _load(
    name: str, folder: Path, choice: str, precision: str, fingerprint: str
) -> "BatchedParser | SpacyParser":
    """Once a process, unless the files change. Only a transformer gains by a GPU."""
    is_transformer = (folder / "transformer").exists()
    if not is_transformer:
        _import_without_torch("thinc.compat")
    import spacy

    from folkgraph.models.backends.computation import has_exact_signed_products
    from folkgraph.models.parsing.batched import BatchedParser, is_convolutional
    from folkgraph.models.parsing.by_spacy import SpacyParser

    if is_transformer and device(choice) == "cuda":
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
    if not is_convolutional(pipeline):
        return SpacyParser(pipeline)
    in_int8 = precision == "auto" and has_exact_signed_products()  # unsigned bytes are slower
    return BatchedParser(pipeline, digest(folder.resolve(), fingerprint), in_int8)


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
