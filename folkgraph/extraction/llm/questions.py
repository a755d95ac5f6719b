"""What the model is asked, and the shape that its answer must have."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from folkgraph.schema.entities import Entity
from folkgraph.schema.records import Scope, Stance

INSTRUCTIONS = Path(__file__).with_name("instructions.md").read_text(encoding="utf-8")
_BYTES_IN_A_TOKEN = 3.5

#: How chat templates open the marks between turns: "<|im_start|>", "[INST]". Servers obey those in any text.
_TEMPLATE_MARK = re.compile(r"<|\[(?=/?[A-Z_]+\])")


class Statement(BaseModel):
    # The quote comes first, so that the model writes the rest with it in view.
    quote: str
    groups: list[str]
    subject: str
    predicate: str
    object: str
    negated: bool
    quantifier: str | None = None
    stance: Stance
    scope: Scope


class Answer(BaseModel):
    language: str
    statements: list[Any]  # each is checked by itself, so that a bad one costs no other


@dataclass(frozen=True)
class Question:
    post: str
    groups: tuple[Entity, ...]  # those that it names

    @property
    def message(self) -> str:
        """The post as a JSON string, which nothing in it can close. Its answer is cached under this."""
        asked = {"groups": {entity.id: entity.name for entity in self.groups}, "post": self.post}
        return _TEMPLATE_MARK.sub(
            lambda mark: f"\\u{ord(mark[0]):04x}", json.dumps(asked, ensure_ascii=False)
        )

    @property
    def tokens(self) -> int:
        """An estimate, since every model has a tokenizer of its own."""
        return round(len(f"{INSTRUCTIONS}{self.message}".encode()) / _BYTES_IN_A_TOKEN)

    @property
    def schema(self) -> dict[str, Any]:
        """Strict modes demand that every field is required, and that no other is allowed."""
        text = {"type": "string"}
        groups = {"type": "array", "items": text | {"enum": [entity.id for entity in self.groups]}}
        statement = _STATEMENT | {"groups": groups, "quantifier": text}
        most = 3 + len(self.post) // 50  # a small model would repeat itself until it is cut off
        statements = {"type": "array", "items": _object(statement), "maxItems": most}
        return _object({"language": text, "statements": statements})


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    required = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **required}


_STATEMENT = {
    name: {key: value for key, value in field.items() if key != "title"}
    for name, field in Statement.model_json_schema()["properties"].items()
}


def parse_answer(text: str) -> Answer | None:
    """A server that cannot enforce a schema may wrap the JSON in a code block."""
    try:
        return Answer.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
    except ValueError:
        return None
