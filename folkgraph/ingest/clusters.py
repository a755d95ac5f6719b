"""Grouping each entity's triples into claims, and finding the claims that contradict each other.

No entity's result depends on the others. They are taken together, so that the model's batches are full.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import product
from operator import attrgetter

import numpy as np

from folkgraph.groups.matching import groups_of
from folkgraph.ingest.clustering.judge import Difference, Entail, ParaphraseJudge
from folkgraph.ingest.clustering.lexicon import listed_opposites
from folkgraph.ingest.clustering.neighbours import Indices, near_pairs
from folkgraph.ingest.clustering.stances import stance
from folkgraph.ingest.clustering.wording import Wording, substitution, wordings
from folkgraph.models.backends.interface import Floats
from folkgraph.models.roles.entailment import Entailment
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

#: Opposites lie further apart than paraphrases.
_OPPOSITES_THRESHOLD = 0.78
#: About how far "not" alone moves an embedding.
_NEGATION = 0.05
#: The length of wording that a threshold is stated for.
_SHORT = 3

_FIELDS = attrgetter("subject", "predicate", "object", "negated")


def cluster(
    triples: Sequence[Triple],
    vectors: Floats,
    weights: Sequence[int],
    settings: Settings,
    entail: Entail | None = None,
    found: Sequence[Wording] = (),
) -> Indices:
    """A label for each triple. By the default method, any two triples with one label are paraphrases.

    `vectors` embed the triples' verbalizations, and `weights` count their statements. The labels do not
    depend on the order of the triples. A cache gives `entail` for the entailment model, and the triples'
    wordings as `found`.
    """
    order = sorted(range(len(triples)), key=lambda index: (-int(weights[index]), _FIELDS(triples[index])))
    options = settings.clustering
    if options.method == "community_detection":
        return _communities(triples, vectors, order, options.threshold)
    found = _with_entities(triples, settings, found)
    spokesmen: dict[Wording, int] = {}
    for index in order:
        spokesmen.setdefault(found[index], index)
    near = _near(spokesmen, vectors, options.threshold, options.exact_search)
    pairs = _judge(triples, settings, entail).paraphrases(near)
    labels = _cliques(list(spokesmen.values()), pairs)
    return np.array([labels[spokesmen[wording]] for wording in found], np.intp)


def contradictions(
    triples: Sequence[Triple],
    vectors: Floats,
    settings: Settings,
    entail: Entail | None = None,
    found: Sequence[Wording] = (),
) -> list[tuple[int, int]]:
    """The pairs (i, j), i < j, in which one triple is the other's negation or its opposite."""
    found = _with_entities(triples, settings, found)
    holders: dict[Wording, list[int]] = defaultdict(list)
    for index in sorted(range(len(triples)), key=lambda index: _FIELDS(triples[index])):
        holders[stance(found[index])].append(index)
    opposed = list(_plainly_opposed(holders))

    # The model reads each triple affirmed, so it is shown only those whose stance is their wording.
    plain = {
        found[index]: index for indices in holders.values() for index in indices if found[index] in holders
    }
    affirmed = {wording: index for wording, index in plain.items() if not wording.negated}
    options, judge = settings.clustering, _judge(triples, settings, entail)
    swaps = _near(affirmed, vectors, _OPPOSITES_THRESHOLD, options.exact_search)
    near = _near(plain, vectors, options.threshold - _NEGATION, options.exact_search, across_negation=True)
    judged = [
        *judge.opposites([pair for pair in swaps if pair.swaps_one_word]),
        *judge.paraphrases(
            [pair for pair in near if found[pair.first].negated != found[pair.second].negated]
        ),
    ]
    opposed += [(found[pair.first], found[pair.second]) for pair in judged]

    pairs = (pair for one, other in opposed for pair in product(holders[one], holders[other]))
    return sorted({(min(pair), max(pair)) for pair in pairs})


def clustering_fingerprint(settings: Settings) -> str:
    """Changes with whatever decides clusters and contradictions, beside the wordings and their vectors."""
    rules = code_fingerprint(__name__, "folkgraph.ingest.clustering", "folkgraph.english", "folkgraph.groups")
    model = Entailment(settings.models).fingerprint
    return digest(settings.clustering, model, rules)


def _with_entities(triples: Sequence[Triple], settings: Settings, found: Sequence[Wording]) -> list[Wording]:
    """The wordings, with their entities in their subjects: two may share a subject, as "Black women"."""
    return [
        Wording((triple.entity, *subject), negated, said)
        for triple, (subject, negated, said) in zip(
            triples, found or wordings(triples, groups_of(settings)), strict=True
        )
    ]


def _plainly_opposed(wordings: Collection[Wording]) -> Iterator[tuple[Wording, Wording]]:
    """The pairs in which one is the other negated, or has one word turned into a listed opposite."""
    for wording in wordings:
        subject, negated, said = wording
        if negated:  # "Not rich" and "not poor" can both hold.
            others = [Wording(subject, False, said)]
        else:
            others = [
                Wording(subject, False, (*said[:place], opposite, *said[place + 1 :]))
                for place, word in enumerate(said)
                for opposite in listed_opposites(word)
            ]
        for other in others:
            if other in wordings:
                yield wording, other


def _judge(triples: Sequence[Triple], settings: Settings, entail: Entail | None) -> ParaphraseJudge:
    return ParaphraseJudge(
        triples, entail or Entailment(settings.models).scores, settings.clustering.entailment
    )


def _near(
    indices: Mapping[Wording, int],
    vectors: Floats,
    threshold: float,
    exact: bool,
    across_negation: bool = False,
) -> list[Difference]:
    """The pairs of wordings that share a frame, lie near each other and differ by a substitution."""
    frames: dict[Hashable, list[int]] = defaultdict(list)
    for wording, index in indices.items():
        frames[wording.frame, across_negation or wording.negated].append(index)
    said = {index: wording.said for wording, index in indices.items()}
    pairs = []
    for members in (np.array(members) for members in frames.values() if len(members) > 1):
        near = members[near_pairs(vectors[members], threshold, exact)]
        for first, second in zip(*near.T.tolist(), strict=True):
            if difference := substitution(said[first], said[second]):
                # The more words two wordings share, the less any substitution moves their embeddings.
                length = max(_SHORT, min(len(said[first]), len(said[second])))
                if (1 - vectors[first] @ vectors[second]) * length <= (1 - threshold) * _SHORT:
                    pairs.append(Difference(first, second, *difference))
    return pairs


def _communities(triples: Sequence[Triple], vectors: Floats, order: list[int], threshold: float) -> Indices:
    """The paper's method, which goes by cosine alone and so joins a claim to its negation."""
    from sentence_transformers.util import community_detection

    labels = np.empty(len(order), np.intp)
    labels[order] = np.arange(len(order))
    by_entity = defaultdict(list)
    for index in order:
        by_entity[triples[index].entity].append(index)
    for its in by_entity.values():
        for community in community_detection(vectors[its], threshold, min_community_size=2):
            labels[[its[place] for place in community]] = labels[its[min(community)]]
    return labels


def _cliques(order: Sequence[int], pairs: Sequence[Difference]) -> dict[int, int]:
    """Each index joins the first cluster with all of whose members it is paired, so nothing chains."""
    paired = defaultdict(set)
    for pair in pairs:
        paired[pair.first].add(pair.second)
        paired[pair.second].add(pair.first)
    labels: dict[int, int] = {}
    sizes: list[int] = []
    for index in order:
        met = [labels[other] for other in paired.get(index, ()) if other in labels]
        label = min((label for label in met if met.count(label) == sizes[label]), default=len(sizes))
        if label == len(sizes):
            sizes.append(0)
        sizes[label] += 1
        labels[index] = label
    return labels
