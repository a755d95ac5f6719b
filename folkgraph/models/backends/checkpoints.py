"""Reading a checkpoint with transformers, for the roles and for training."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers

from folkgraph.models.backends import runtime
from folkgraph.models.errors import UnusableError


def read_checkpoint(folder: Path, auto_class: str, **options: Any) -> tuple[Any, Any, list[str]]:
    """A model of a class of transformers, its tokenizer, and the weights that had to be made at random."""
    own = {"local_files_only": True, "trust_remote_code": False}
    with loading():
        model, report = getattr(transformers, auto_class).from_pretrained(
            folder, output_loading_info=True, **own, **options
        )
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, **own)
    # Without its files, transformers makes up a tokenizer to which every word is unknown.
    if not tokenizer.decode(tokenizer.encode("It is not so."), skip_special_tokens=True).strip():
        raise UnusableError("its tokenizer's files are missing")
    return model, tokenizer, sorted(report["missing_keys"])


@contextmanager
def loading() -> Iterator[None]:
    runtime.quiet()
    try:
        yield
    except Exception as error:  # each format of weights and tokenizer fails with a class of its own
        raise UnusableError(str(error).strip().partition("\n")[0].rstrip(".")) from error
