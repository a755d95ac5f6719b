"""What every table of `folkgraph.toml` has in common."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from folkgraph.schema.errors import unknown


class Section(BaseModel):
    """A table of settings. A field's docstring is its help on the reference page."""

    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, values: Any) -> Any:
        for name in values if isinstance(values, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(unknown("setting", name, cls.model_fields))
        return values
