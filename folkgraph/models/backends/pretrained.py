"""A role's checkpoint as transformers' own model and tokenizer, where one row for a text is not enough."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from folkgraph.models.backends.network import Network
from folkgraph.models.errors import UnusableError
from folkgraph.schema.settings.models import ModelSettings


def pretrained(network: Network, auto_class: str, **options: str) -> tuple[Any, Any]:
    try:
        return _load(network.folder, auto_class, network.settings, **options)
    except UnusableError as error:
        raise network.error(str(error)) from None


@lru_cache(maxsize=2)  # a build alternates between the re-ranker and the judge
def _load(folder: Path, auto_class: str, settings: ModelSettings, **options: str) -> tuple[Any, Any]:
    from folkgraph.models.backends.pytorch import load

    return load(folder, auto_class, settings, **options)
