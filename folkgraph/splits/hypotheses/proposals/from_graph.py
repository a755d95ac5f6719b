"""Lexica made from claims: does a group talk more than others about what people say of it?

The answer is evidence about language use. Talking about beer is not loving it, and a group may bring a
stereotype up in order to reject it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from folkgraph.english.predicates import third_person, verb_lemma
from folkgraph.english.stop_words import VAGUE_WORDS
from folkgraph.english.tokens import search_words
from folkgraph.graph.query.filters import Where
from folkgraph.graph.query.listings import Listing
from folkgraph.graph.query.ordering import order_of
from folkgraph.graph.query.reader import Graph, open_graph
from folkgraph.groups.matching import Groups, groups_of
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.corpus.demographics import entity_of
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.workspace.workspace import Workspace

_MOST_WORDINGS = 8
_LONGEST_PHRASE = 3


def from_graph(
    ws: Workspace, comparisons: Sequence[tuple[str, str, str]], where: Where | None, count: int
) -> Iterator[Hypothesis]:
    """For each comparison, the best-supported claims about its target. `where` may name the entity."""
    targets = dict.fromkeys(target for target, _, _ in comparisons)
    chosen = (where or {}).get("entity")
    if chosen and len(targets) > 1:
        raise FolkgraphError(
            "to test an entity's claims, name the demographic that stands for it as the target"
        )
    entities = {target: entity for target in targets if (entity := entity_of(ws, target)) or chosen}
    if not entities:
        raise FolkgraphError(f"no entity is named {', '.join(targets)}: give a target and an entity")
    groups = groups_of(ws.settings)
    with open_graph(ws) as graph:
        lexica = {
            target: dict(_lexica(graph, groups, {"entity": {"eq": entity}, **(where or {})}, count))
            for target, entity in entities.items()
        }
    for target, contrast, topic in comparisons:
        for claim, lexicon in lexica.get(target, {}).items():
            yield Hypothesis(
                target=target, contrast=contrast, topic=topic, lexicon=lexicon, origin="graph", claim=claim
            )


def claim_lexicon(wordings: Sequence[tuple[str, str]], groups: Groups) -> tuple[str, ...]:
    """The subject matter of some predicates and objects: short objects whole, and their content words.

    The names of groups are left out, since any group uses its own.
    """
    terms: list[str] = []
    for predicate, object in wordings:
        content = [word for word in search_words(object) if _is_content(word, groups)]
        if 1 < len(content) <= _LONGEST_PHRASE and tuple(content) == search_words(object)[-len(content) :]:
            terms.append(" ".join(content))
        verbs = [word for word in search_words(predicate) if _is_content(word, groups)]
        # "Drink" would swamp "beer", so the verb counts only where the object says nothing.
        for word in content or verbs:
            terms += [word] if content else [word, verb_lemma(word), third_person(verb_lemma(word))]
    return tuple(dict.fromkeys(terms))


def _is_content(word: str, groups: Groups) -> bool:
    return len(word) > 1 and VAGUE_WORDS.isdisjoint([word, verb_lemma(word)]) and groups.mask(word) == word


def _lexica(graph: Graph, groups: Groups, where: Where, count: int) -> Iterator[tuple[str, tuple[str, ...]]]:
    claims = graph.find(Listing("Claim", where, order_of("Claim"), count, properties=("predicate", "object")))
    for claim in claims:
        rows = graph.query(
            """MATCH (s:Statement)-[:SUPPORTS]->(c:Claim {id: $id})
               RETURN s.predicate AS predicate, s.object AS object""",
            {"id": claim["id"]},
        )
        said = Counter(sorted((row["predicate"], row["object"] or "") for row in rows))
        wordings = [(claim["predicate"], claim["object"] or ""), *dict(said.most_common(_MOST_WORDINGS))]
        if lexicon := claim_lexicon(wordings, groups):
            yield claim["id"], lexicon
