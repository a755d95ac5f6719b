"""The [splits] table."""

from typing import Self

from pydantic import Field, model_validator

from folkgraph.schema.settings.section import Section


class SplitsSettings(Section):
    """The sandbox, in which groups' own language is compared. Most defaults are those of SPLITS!."""

    prolific_share: float = Field(0.01, ge=0, lt=1)
    """The share of a demographic's users, those with the most posts, left out as likely bots and spammers."""

    candidates: int = Field(3000, ge=1)
    """The most posts that a topic's keywords retrieve from each demographic, for ColBERT to re-rank. The
    paper's 100,000 call for a GPU."""

    passage: int = Field(200, ge=50)
    """How many characters of a post ColBERT reads, around its keywords. The time of a build is in proportion,
    up to the 180 tokens, about 800 characters, that the paper reads."""

    window: int = Field(100, ge=1)
    """How many consecutive posts the judge reads at each step of the search for a topic's cut-off."""

    on_topic: float = Field(0.8, gt=0, le=1)
    """The share of posts in a topic's last window that should be on the topic."""

    tolerance: float = Field(0.03, ge=0, lt=1)
    """How near to `on_topic` a window must come to end the search."""

    min_posts: int = Field(100, ge=1)
    """`splits build` drops a smaller split, and then a topic that is left with one demographic. The
    paper's is 2,000."""

    server: str | None = Field(None, pattern=r"^https?://\S+$")
    """An OpenAI-compatible address, such as http://localhost:8080/v1, to ask in place of local models.
    Posts are sent to it. Its key, if it needs one, comes from FOLKGRAPH_LLM_KEY."""

    server_judge: str | None = None
    """The server's model for judging posts. Without it, posts stay here and `models.judge` reads them."""

    server_generator: str | None = None
    """The server's model for proposing lexica. Without it, `models.generator` proposes them."""

    server_requests: int = Field(8, ge=1)
    """How many requests are sent to the server at once."""

    @model_validator(mode="after")
    def _name_server_and_model(self) -> Self:
        if bool(self.server) != bool(self.server_judge or self.server_generator):
            raise ValueError("`server` goes together with `server_judge`, `server_generator` or both")
        return self
