"""Why a model cannot be used."""

from folkgraph.schema.errors import FolkgraphError


class ModelError(FolkgraphError):
    """A model cannot be had, or cannot do what its role asks."""

    def __init__(self, name: str, setting: str | None, cause: str) -> None:
        super().__init__(name, setting, cause)  # all three, so that it can be pickled for another process

    def __str__(self) -> str:
        name, setting, cause = self.args
        remedy = f"; `{setting}` chooses the model" if setting else ""
        return f"cannot use the model {name!r}: {cause}{remedy}"


class UnusableError(Exception):
    """A checkpoint cannot be loaded for a task; the message says why."""
