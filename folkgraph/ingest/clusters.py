"""Grouping the triples of one entity into claims, and finding the claims that contradict each other."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from folkgraph.ingest.clustering.judge import Judge, Pair
from folkgraph.ingest.clustering.lexicon import is_exact, listed_opposites
from folkgraph.ingest.clustering.neighbours import Indices, near_pairs
from folkgraph.ingest.clustering.wording import Wording, Words, substitution, wordings
from folkgraph.ingest.groups import groups_of
from folkgraph.models.embedder import Embedder
from folkgraph.models.entailment import Entailment
from folkgraph.models.network import Floats
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings


def clustering_fingerprint(settings: Settings) -> str:
    """Changes with whatever, beside the triples and their vectors, decides clusters and contradictions."""
    rules = [Path(__file__), *sorted(Path(__file__).with_name("clustering").glob("*.*"))]
    models = Embedder(settings.models).fingerprint, Entailment(settings.models).fingerprint
    return digest(settings.clustering, groups_of(settings).fingerprint, *models, *map(Path.read_bytes, rules))


def cluster(
    triples: Sequence[Triple],
    vectors: Floats,
    weights: Sequence[int],
    settings: Settings,
    progress: Progress = silent,
) -> Indices:
    """A label for each triple. Any two triples with one label are paraphrases.

    `vectors` embed the triples' verbalizations, and `weights` count their statements. The labels do not
    depend on the order of the triples.
    """
    found = wordings(triples, groups_of(settings))
    order = sorted(range(len(triples)), key=lambda index: (-weights[index], triples[index]))
    spokesmen: dict[Wording, int] = {}
    for index in order:
        spokesmen.setdefault(found[index], index)
    said = {index: wording.said for wording, index in spokesmen.items()}
    frames = {index: wording.frame for wording, index in spokesmen.items()}
    pairs = Judge(triples, settings, progress).paraphrases(list(_near(frames, said, vectors, settings)))
    labels = _cliques(list(said), pairs)
    return np.array([labels[spokesmen[wording]] for wording in found], np.intp)


def contradictions(
    triples: Sequence[Triple], vectors: Floats, settings: Settings, progress: Progress = silent
) -> list[tuple[int, int]]:
    """The pairs (i, j), i < j, in which one triple is the other's negation or its opposite."""
    found = wordings(triples, groups_of(settings))
    places = {wording: index for index, wording in enumerate(found)}
    return sorted(
        (index, other)
        for index, wording in enumerate(found)
        if (other := places.get(Wording(wording.subject, not wording.negated, wording.said), -1)) > index
    )


def _near(
    frames: Mapping[int, Hashable], said: Mapping[int, Words], vectors: Floats, settings: Settings
) -> Iterator[Pair]:
    """The pairs within a frame that are near each other and differ by a substitution."""
    members = defaultdict(list)
    for index, frame in frames.items():
        members[frame].append(index)
    options = settings.clustering
    for indices in (np.array(indices) for indices in members.values() if len(indices) > 1):
        near = indices[near_pairs(vectors[indices], options.threshold, options.exact_search)]
        for first, second in zip(*near.T.tolist(), strict=True):
            if difference := substitution(said[first], said[second]):
                yield Pair(first, second, *difference)


def _cliques(order: Sequence[int], pairs: Sequence[Pair]) -> dict[int, int]:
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
