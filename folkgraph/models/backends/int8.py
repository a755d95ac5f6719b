"""BERT-like and T5 checkpoints on a CPU, in int8 with CTranslate2.

This is several times faster than PyTorch and starts in a fraction of a second, since it imports neither
torch nor transformers. Each token's activations have a scale of their own, so batches do not matter.
"""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path

import ctranslate2
import numpy as np
from filelock import FileLock
from tokenizers import Tokenizer

from folkgraph.models.backends import runtime
from folkgraph.models.backends.interface import VERDICTS, Floats, Task, Text, apply_head, tuned_logits
from folkgraph.models.download import hub
from folkgraph.models.errors import UnusableError
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.files import atomically

#: Raise it when `convert` writes something else.
_FORMAT = 1


def converted(
    folder: Path, task: Task, tuning: Path | None, report: Callable[[int, int | None], None]
) -> Path | None:
    """The int8 copy of a checkpoint, made on first use; None if it has to run in PyTorch."""
    key = digest(_FORMAT, folder, hub.version(str(folder)), task, ctranslate2.__version__)
    key = digest(key, sha256(tuning.read_bytes()).hexdigest()) if tuning else key
    copy = hub.cache_folder() / f"{key}.int8"
    if not copy.exists():
        report(0, None)
        with FileLock(copy.with_suffix(".lock")):
            if not copy.exists():
                _convert(folder, task, tuning, copy)
        report(1, 1)
    return copy if (copy / "model.bin").exists() else None


def _convert(folder: Path, task: Task, tuning: Path | None, copy: Path) -> None:
    # In a process of its own, which takes torch and the fp32 weights with it when it ends.
    with atomically(copy) as draft:
        command = [
            sys.executable,
            "-P",
            "-m",
            "folkgraph.models.backends.convert",
            str(folder),
            task,
            str(draft),
            *([str(tuning)] if tuning else []),
        ]
        process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if process.returncode:
            last_line = process.stderr.strip().splitlines()[-1:]
            raise UnusableError(*last_line or [f"its conversion ended with status {process.returncode}"])


class Int8:
    batch_tokens = 384  # a larger batch outgrows the processor's cache
    needs_filled_batches = False

    def __init__(self, folder: Path, task: Task) -> None:
        self._task = task
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        engine = ctranslate2.Translator if task == "judge" else ctranslate2.Encoder
        # A batch for each core is up to twice as fast as all the cores on each of these small batches.
        cores = runtime.threads()
        self._engine = engine(str(folder), compute_type="int8", inter_threads=cores, intra_threads=1)
        self._threads = ThreadPoolExecutor(cores)
        with np.load(folder / "head.npz") as head:
            self._head = dict(head)

    def lengths(self, texts: Sequence[Text]) -> list[int]:
        return [len(self._tokenizer.encode(*[text] if isinstance(text, str) else text)) for text in texts]

    def forward_each(self, batches: Iterable[Sequence[Text]]) -> Iterator[Floats]:
        return self._threads.map(self.forward, batches)

    def forward(self, texts: Sequence[Text]) -> Floats:
        encodings = self._tokenizer.encode_batch(list(texts))
        if self._task == "judge":
            return self._verdicts([encoding.tokens for encoding in encodings])
        types = [encoding.type_ids for encoding in encodings] if self._head["segments"] else None
        output = self._engine.forward_batch([encoding.ids for encoding in encodings], token_type_ids=types)
        states: Floats = np.asarray(output.last_hidden_state)
        if self._task == "tuned":
            return tuned_logits(states, self._head)
        pooled: Floats = states[:, 0].copy() if self._head["first_token"] else states.mean(axis=1)
        return apply_head(pooled, self._head, not self._head["relu"]) if self._task == "classify" else pooled

    def _verdicts(self, sources: list[list[str]]) -> Floats:
        results = self._engine.translate_batch(
            sources, beam_size=1, max_decoding_length=1, return_logits_vocab=True
        )
        ids = [self._tokenizer.encode(word).ids[0] for word in VERDICTS]
        return np.stack([np.asarray(result.logits[0][0])[ids] for result in results])
