"""Topics and their keywords from a language model (SPLITS!, section 3.4). It is shown no post."""

from collections.abc import Sequence

from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.index.store import comparable
from folkgraph.splits.lists_from_model import ask, headings, terms

_TOPICS = (
    "List {count} specific topics within the category {category} that people discuss in online forums. "
    "Write a numbered list, with one to three words in each item and nothing else."
)
_KEYWORDS = (
    "Topic: {topic} ({category})\n\nList 15 search keywords that occur in forum posts on this topic and "
    "seldom elsewhere. Write a numbered list, with one or two words in each item and no explanations."
)
_FEWEST_KEYWORDS = 3


def propose_topics(
    context: Context, categories: Sequence[str], count: int
) -> dict[str, dict[str, list[str]]]:
    """Up to `count` topics in each category, in the form of a topics file."""
    prompts = {category: _TOPICS.format(count=max(count, 3), category=category) for category in categories}
    said = ask(context, "Asking for topics", list(prompts.values()), sentences=max(count, 3))
    named: dict[str, tuple[str, str]] = {}  # a topic's name must be its own, across categories too
    for category, prompt in prompts.items():
        for topic in headings(said[prompt])[:count]:
            named.setdefault(comparable(topic), (category, topic))
    asked = {each: _KEYWORDS.format(category=each[0], topic=each[1]) for each in named.values()}
    said = ask(context, "Asking for keywords", list(asked.values()), sentences=4)
    found: dict[str, dict[str, list[str]]] = {}
    for (category, topic), prompt in asked.items():
        if len(keywords := terms(said[prompt])) >= _FEWEST_KEYWORDS:
            found.setdefault(category, {})[topic] = list(keywords)
    if not found:
        raise FolkgraphError("the model gave no topic with keywords: name a larger one as `models.generator`")
    return found
