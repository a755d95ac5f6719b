"""The [llm] table."""

from pydantic import Field

from folkgraph.schema.settings.section import Section


class LlmSettings(Section):
    """The language model that reads posts when `extraction.extractor` is `llm`."""

    server: str | None = Field(None, pattern=r"^https?://\S+$")
    """An OpenAI-compatible address, such as http://localhost:8080/v1. Posts are sent to it, without their
    authors. Its key, if it needs one, comes from FOLKGRAPH_LLM_KEY."""

    model: str | None = Field(None, min_length=1)
    """The model's name on that server."""

    budget: int = Field(1_000_000, ge=0)
    """The most tokens, of prompts and answers together, that one command may spend."""

    gate: bool = True
    """Send only the posts that look like generalisations, and not every one that names a group."""

    requests: int = Field(4, ge=1, le=256)
    """How many requests are sent at once."""

    post_characters: int = Field(4000, ge=200)
    """A longer post is sent in parts."""

    answer_tokens: int = Field(2000, ge=1)
    """The longest answer, with a reasoning model's thinking."""
