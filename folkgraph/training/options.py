"""The parts that experiment files and requests for jobs have in common."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import Field, PositiveInt

from folkgraph.schema.settings.section import Section
from folkgraph.training.runs.recipe import Recipe

Seed = Annotated[int, Field(ge=0, lt=2**32)]
#: It becomes the name of a folder.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$")]


class Options(Section):
    """Departures from a task's usual recipe."""

    epochs: int | None = None
    learning_rate: float | None = None
    batch_size: int | None = None
    max_length: int | None = None

    def recipe(self, usual: Recipe, model: str, seed: int) -> Recipe:
        chosen = self.model_dump(include=set(Options.model_fields), exclude_none=True)
        return replace(usual, model=model, seed=seed, **chosen)


class Table(Section):
    """Where labelled texts are, and how to read them."""

    path: Path
    test: Path | None = None
    text_column: str | None = None
    label_column: str | None = None
    labels: list[str] | None = None
    max_train: PositiveInt | None = None
