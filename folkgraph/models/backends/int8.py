"""BERT-like checkpoints and T5 on a CPU, in int8 in ONNX Runtime.

This is several times faster than PyTorch and starts in a fraction of a second, since it imports neither
torch nor transformers. An activation's scale is fixed or its token's own, so batches do not matter.
"""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from pathlib import Path
from typing import cast

import numpy as np
from filelock import FileLock
from tokenizers import Encoding, Tokenizer

from folkgraph.models.backends import runtime
from folkgraph.models.backends.computation import Program, has_exact_signed_products
from folkgraph.models.backends.interface import (
    INT8_FORMAT,
    Floats,
    Task,
    Text,
    apply_head,
    tuned_answers,
)
from folkgraph.models.backends.word_pieces import Tokens, WordPieces, splits_at_spaces
from folkgraph.models.download import hub
from folkgraph.models.errors import UnusableError
from folkgraph.schema.identifiers import digest
from folkgraph.workspace.files import atomically

WEIGHTS = "model.bin"
_BATCH_TOKENS = 384  # a larger batch outgrows the processor's cache


def converted(
    folder: Path, task: Task, tuning: Path | None, report: Callable[[int, int | None], None]
) -> Path | None:
    """The int8 copy of a checkpoint, made on first use; None if it has to run in PyTorch."""
    key = digest(INT8_FORMAT, folder, hub.version(str(folder)), task, has_exact_signed_products())
    key = digest(key, sha256(tuning.read_bytes()).hexdigest()) if tuning else key
    copy = hub.cache_folder() / f"{key}.int8"
    if not copy.exists():
        report(0, None)
        with FileLock(copy.with_suffix(".lock")):
            if not copy.exists():
                _convert(folder, task, tuning, copy)
        report(1, 1)
    return copy if (copy / WEIGHTS).exists() else None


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
    def __init__(self, folder: Path, task: Task) -> None:
        self._task = task
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._by_word = WordPieces(self._tokenizer) if splits_at_spaces(self._tokenizer) else None
        # A batch for each core is up to twice as fast as all the cores on each of these small batches.
        self._map = ThreadPoolExecutor(threads).map if (threads := runtime.threads()) > 1 else map
        self._encoder = Program(folder / WEIGHTS)
        with np.load(folder / "head.npz") as head:
            self._head = dict(head)

    def in_batches(self, texts: Sequence[Text]) -> Iterator[tuple[list[int], Floats]]:
        encodings = self._encode(texts)
        batches = list(runtime.batches(list(map(len, encodings)), _BATCH_TOKENS))
        results = self._map(self._rows, ([encodings[place] for place in batch] for batch in batches))
        return zip(batches, results, strict=True)

    def forward(self, texts: Sequence[Text]) -> Floats:
        """For texts of one length."""
        return self._rows(self._encode(texts))

    def _encode(self, texts: Sequence[Text]) -> Sequence[Encoding | Tokens]:
        if self._by_word and self._task != "classify":  # which may be given pairs
            return self._by_word.encode(cast(Sequence[str], texts))
        return list(self._tokenizer.encode_batch_fast(list(texts)))

    def _rows(self, encodings: Sequence[Encoding | Tokens]) -> Floats:
        ids, types = (
            np.array([each.ids for each in encodings]),
            np.array([each.type_ids for each in encodings]),
        )
        (rows,) = self._encoder(ids=ids, types=types, places=np.arange(ids.shape[1]))
        states = rows.reshape(len(ids), -1, rows.shape[1])
        if self._task == "tuned":
            return tuned_answers(states, encodings, self._head)
        pooled: Floats = states.mean(axis=1)  # a model that reads its first token gives no other
        if self._task in ("classify", "judge"):
            return apply_head(pooled, self._head, not self._head["relu"])
        return pooled
