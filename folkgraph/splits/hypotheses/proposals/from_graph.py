"""Lexica made from findings: does a group talk more than others about what people say of it?

The answer is evidence about language use. Talking about beer is not loving it, and a group may bring a
stereotype up in order to reject it.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from folkgraph.english.predicates import third_person, verb_lemma
from folkgraph.english.stop_words import VAGUE_WORDS
from folkgraph.english.tokens import search_words
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.ordering import order_of
from folkgraph.graph.query.reader import Graph, open_graph
from folkgraph.groups.matching import Groups, groups_of
from folkgraph.ingest.traits.catalogue import catalogue
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import entity_of
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.proposals.from_themes import Comparison, Theme, from_themes
from folkgraph.splits.hypotheses.proposals.vocabulary import is_content
from folkgraph.splits.index.store import OTHERS, Splits
from folkgraph.splits.meanings import Meanings

_MOST_DISTINCTIVE = (("z", True), ("id", False))
_MOST_WORDINGS = 8
_LONGEST_PHRASE = 3
_MOST_OWN_WORDS = 8  # of a trait, before the splits add theirs
_TELLING_WORDINGS = 5
_SCREENED = 120  # themes of each target
#: They say how a group stands to a subject, and are no part of it.
_ATTITUDES = frozenset(
    {"accept", "favour", "lack", "obsessed", "oppose", "refuse", "reject", "support", "value"}
)
_ON_THEME = 0.5  # the cosine from which a word of a trait's wordings is about the trait


def from_graph(
    context: Context, comparisons: Sequence[Comparison], where: Where | None, count: int, screen: bool
) -> Iterator[Hypothesis]:
    """For each comparison, the most distinctive findings about its target, and then its other claims.

    `where` filters the claims behind them, and may name the entity.
    """
    ws, meanings = context.ws, Meanings(Embedder(context.ws.settings.models, context.progress))
    targets = dict.fromkeys(target for target, _, _ in comparisons)
    chosen = (where or {}).get("entity")
    if chosen and len(targets) > 1:
        raise FolkgraphError(
            "to test an entity's claims, name the demographic that stands for it as the target"
        )
    entities = {target: entity for target in targets if (entity := entity_of(ws, target)) or chosen}
    if not entities:
        raise FolkgraphError(f"no entity is named {', '.join(targets)}: give a target and an entity")
    groups, considered = groups_of(ws.settings), max(count, _SCREENED) if screen else count
    with open_graph(ws) as graph:
        themes = {
            target: _themes(graph, groups, meanings, {"entity": {"eq": entity}, **(where or {})}, considered)
            for target, entity in entities.items()
        }
    return from_themes(
        context, {each: themes.get(each[0], []) for each in comparisons}, meanings, count, screen
    )


def from_finding(context: Context, id: str) -> list[Hypothesis]:
    """One finding, for each demographic that stands for its group, against all others on each topic."""
    with open_graph(context.ws) as graph:
        if not (finding := graph.node("Finding", id)):
            raise FolkgraphError(f"no finding has the id {id!r}")
    entity, splits = finding["entity"], Splits(context.ws)
    targets = [name for name in splits.demographics if entity_of(context.ws, name) == entity]
    if not targets:
        raise FolkgraphError(
            f"no split holds the posts of the group {entity!r}: import or build one under that name"
        )
    comparisons = [each for target in targets for each in splits.comparisons(target, OTHERS, None)]
    if not (found := list(from_graph(context, comparisons, {"finding": {"eq": id}}, 1, screen=False))):
        raise FolkgraphError("this finding has no words of its own to look for")
    return found


def claim_lexicon(wordings: Sequence[tuple[str, str]], groups: Groups) -> tuple[str, ...]:
    """The subject matter of some predicates and objects: short objects whole, and their content words.

    The names of groups are left out, since any group uses its own.
    """
    terms: list[str] = []
    for predicate, object in wordings:
        content = [word for word in search_words(object) if _is_subject_matter(word, groups)]
        if 1 < len(content) <= _LONGEST_PHRASE and tuple(content) == search_words(object)[-len(content) :]:
            terms.append(" ".join(content))
        verbs = [word for word in search_words(predicate) if is_content(word, groups)]
        # "Drink" would swamp "beer", so the verb counts only where the object says nothing.
        for word in content or verbs:
            terms += [word] if content else [word, verb_lemma(word), third_person(verb_lemma(word))]
    return tuple(dict.fromkeys(terms))


def _is_subject_matter(word: str, groups: Groups) -> bool:
    """In a short object, everyday words count too: "small talk"."""
    return len(word) > 2 and VAGUE_WORDS.isdisjoint([word, verb_lemma(word)]) and groups.mask(word) == word


def _themes(graph: Graph, groups: Groups, meanings: Meanings, where: Where, count: int) -> list[Theme]:
    themes: list[Theme] = []
    # A claim may be evidence for several findings, of which the filter may name one.
    wanted = {"claims": {"some": where}, "id": where.get("finding"), "trait": where.get("trait")}
    for finding in graph.find(Listing("Finding", wanted, _MOST_DISTINCTIVE, 2 * count)):
        if len(themes) == count:
            break
        claims = _claims(graph, {**where, "finding": {"eq": finding["id"]}}, _MOST_WORDINGS)
        said = [
            *_wordings(graph, finding),
            *(f"{claim['predicate']} {claim['object'] or ''}" for claim in claims),
        ]
        words, phrases = _trait_theme(said, groups, meanings)
        if words:
            themes.append(Theme(finding["text"], meanings.core(words), tuple(phrases), claims[0]["id"]))
    if len(themes) < count:
        for claim in _claims(graph, {**where, "findings": {"none": {}}}, count):
            if terms := claim_lexicon(_spellings(graph, claim), groups):
                themes.append(Theme(claim["text"], meanings.core(terms), claim=claim["id"]))
    return themes[:count]


def _claims(graph: Graph, where: Where, count: int) -> Sequence[Mapping[str, Any]]:
    return graph.find(
        Listing("Claim", where, order_of("Claim"), count, properties=("text", "predicate", "object"))
    )


def _wordings(graph: Graph, finding: Mapping[str, Any]) -> Sequence[str]:
    """Of the finding's side of its trait. Only the catalogue's traits have more than one."""
    if listed := next((trait for trait in catalogue() if trait.id == finding["trait"]), None):
        return listed.wordings(finding["holds"])
    [trait] = graph.nodes("Trait", [finding["trait"]])
    return [trait["says" if finding["holds"] else "denies"]]


def _trait_theme(wordings: Sequence[str], groups: Groups, meanings: Meanings) -> tuple[list[str], list[str]]:
    """The words that are nearest to what the first few wordings say, and those wordings' content."""
    phrases, words = [], []
    for wording in wordings:
        said = search_words(wording)
        if content := [word for word in said if is_content(word, groups) and word not in _ATTITUDES]:
            phrases.append(" ".join(content))
            # In "lean left" and "drink beer", the verb alone would stand for something else.
            words += content[1:] if len(content) > 1 and content[0] == said[0] else content
    phrases = list(dict.fromkeys(phrases))[:_TELLING_WORDINGS]
    return meanings.near(list(dict.fromkeys(words)), phrases, _ON_THEME)[:_MOST_OWN_WORDS], phrases


def _spellings(graph: Graph, claim: Mapping[str, Any]) -> list[tuple[str, str]]:
    rows = graph.query(
        """MATCH (s:Statement)-[:SUPPORTS]->(c:Claim {id: $id})
           RETURN s.predicate AS predicate, s.object AS object""",
        {"id": claim["id"]},
    )
    said = Counter(sorted((row["predicate"], row["object"] or "") for row in rows))
    return [(claim["predicate"], claim["object"] or ""), *dict(said.most_common(_MOST_WORDINGS))]
