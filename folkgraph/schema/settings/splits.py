"""The [splits] table."""

from typing import Literal, Self

from pydantic import Field, model_validator

from folkgraph.schema.settings.section import Section


class SplitsSettings(Section):
    """The sandbox, in which groups' own language is compared."""

    prolific_share: float = Field(0.01, ge=0, lt=1)
    """The share of a demographic's users, those with the most posts, left out as likely bots and spammers."""

    validated_users: int = Field(400, ge=1)
    """Of a demographic's users who write one of its phrases, the most that `splits validate` has the judge
    read. They are drawn at random."""

    candidates: int = Field(100_000, ge=1)
    """The most posts that a topic's keywords retrieve from each demographic."""

    ranking: Literal["words", "colbert"] = "words"
    """How the candidates are ordered for the judge: by the meanings of their words, or by `models.reranker`,
    as in the paper, which calls for a GPU."""

    passage: int = Field(200, ge=50)
    """How many characters of a post ColBERT reads, around its keywords. Its time is in proportion, up to the
    180 tokens, about 800 characters, that the paper reads."""

    window: int = Field(30, ge=1)
    """How many consecutive posts the judge reads at each step of the search for a topic's cut-off. The
    paper's is 100."""

    on_topic: float = Field(0.7, gt=0, le=1)
    """The share of posts in a topic's last window that should be on the topic. Those before it are
    more so. The paper's is 0.8."""

    tolerance: float = Field(0.05, ge=0, lt=1)
    """How near to `on_topic` a window must come to end the search. The paper's is 0.03."""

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
