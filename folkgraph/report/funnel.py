"""A build's funnel in words, for the report, the datasheet and the explorer."""

from dataclasses import dataclass
from typing import Any

_STAGES = {
    "posts": "Records read",
    "candidates": "Sentences that name a group",
    "statements": "Statements",
    "mentions": "Mentions",
    "claims": "Claims",
}
REASONS = {
    "bad_line": "Lines that cannot be read",
    "not_a_post": "Likes, follows and notices",
    "no_text": "Posts without a text",
    "deleted": "Deleted posts",
    "duplicate_post": "Further copies of a post",
    "outdated": "Older copies of a dropped post",
    "retweet": "Reposts",
    "bot": "Posts by bots",
    "no_entity": "Posts that name no group",
    "too_long": "Overlong posts and sentences",
    "other_sense": "The name has another sense",
    "not_subject": "The group is not the subject",
    "individual": "About one person",
    "not_general": "News, or particular people",
    "open_question": "Open questions",
    "past_tense": "In the past tense",
    "modal": "What would, might or will be",
    "conditional": "Under a condition",
    "imperative": "Commands",
    "fragment": "No verb follows the group",
    "incomplete": "Incomplete clauses",
    "vague_object": "The object is vague",
    "long_object": "The object is too long",
    "personal_pronoun": "About the writer, or a he or she",
    "names_user": "Names a user or an address",
    "no_template": "Fits no template",
    "no_triple": "OpenIE found nothing",
}


@dataclass(frozen=True)
class Step:
    name: str
    meaning: str
    count: int


@dataclass(frozen=True)
class Funnel:
    stages: list[Step]
    dropped: list[Step]  # the commonest first


def funnel_of(counts: dict[str, Any] | None) -> Funnel | None:
    """An imported graph has none, and an older build may have reasons that are no longer given."""
    if not counts or not counts["posts"]:
        return None
    dropped = sorted(counts["dropped"].items(), key=lambda reason: -reason[1])
    return Funnel(
        [Step(name, meaning, counts[name]) for name, meaning in _STAGES.items() if name in counts],
        [
            Step(name, REASONS.get(name, name.replace("_", " ").capitalize()), count)
            for name, count in dropped
        ],
    )
