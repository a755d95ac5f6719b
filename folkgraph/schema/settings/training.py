"""The [training] table."""

from pathlib import Path

from pydantic import Field, NonNegativeFloat, PositiveInt

from folkgraph.schema.settings.section import Section


class TrainingSettings(Section):
    """Verbalization and training. A request to the server can use only what is named here."""

    models: dict[str, str] = Field(
        {
            "roberta-base": "FacebookAI/roberta-base",
            "t5-base": "google-t5/t5-base",
            "t5-small": "google-t5/t5-small",
        }
    )
    """Names for the models that jobs may start from, each a hub name or a folder."""

    verbalizers: dict[str, str] = Field({})
    """Names for the T5 models that `POST /verbalize` may use, besides those that jobs have trained."""

    data: dict[str, Path] = Field({})
    """Names for the tables, WebNLG folders and experiment files of jobs. Paths start at the workspace."""

    servers: dict[str, str] = Field({})
    """Names for other folkgraph servers that jobs may take a corpus from, each its address."""

    checkpoint_seconds: NonNegativeFloat = 120
    """The time between checkpoints, which is the most work that a kill can lose."""

    max_verbalized: PositiveInt = 1000
    """The number of claims and triples in one request to verbalize."""
