"""Cluster 200,000 statements of one entity, against sentence-transformers' community_detection.

No entity has so many in the data, so the statements are what posts say after "they", "people", "we" and
the like, given one subject. All are distinct. Their vectors are made once, and are not timed.
"""

from collections import defaultdict
from itertools import combinations
from pathlib import Path

import duckdb
import numpy as np

from benchmarks.harness import Comparison, timed
from folkgraph.english.verbalize import verbalize
from folkgraph.ingest.clusters import cluster
from folkgraph.models.download import hub
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.entailment import Entailment
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

SIZE = 200_000
_CLAUSE = (
    r"\b(?:they|people|students|we|you|i) ((?:[a-z']+ ){1,8}?[a-z']+)"
    r"(?:[.,!?;]| (?:and|but|because|if|when) )"
)


def statements(data: Path, size: int) -> tuple[list[Triple], list[int]]:
    rows = (
        duckdb.connect()
        .execute("SET enable_progress_bar = false")
        .execute(
            """
        SELECT clause, count(*) FROM (
            SELECT unnest(regexp_extract_all(lower(concat_ws('. ', title, selftext, body)), $clause, 1))
                AS clause
            FROM read_ndjson($files, columns = {title: 'STRING', selftext: 'STRING', body: 'STRING'})
        ) GROUP BY clause ORDER BY md5(clause) LIMIT $size
        """,
            {"clause": _CLAUSE, "files": str(data / "reddit_*" / "*.ndjson.zst"), "size": size},
        )
        .fetchall()
    )
    triples = []
    for clause, _ in rows:
        said = clause.removeprefix("don't ").removeprefix("do not ")
        verb, _, rest = said.partition(" ")
        triples.append(Triple("american", "Americans", verb, rest, negated=said != clause))
    return triples, [count for _, count in rows]


def ready_vectors(triples: list[Triple], settings: Settings) -> np.ndarray:
    texts, embedder = list(map(verbalize, triples)), Embedder(settings.models)
    path = hub.cache_folder() / f"benchmark-{digest(embedder.fingerprint, *texts)}.npy"
    if not path.exists():
        np.save(path, embedder.embed(texts))
    return np.load(path)


def joined(labels: np.ndarray) -> set[tuple[int, int]]:
    members = defaultdict(list)
    for index, label in enumerate(labels.tolist()):
        members[label].append(index)
    return {pair for indices in members.values() for pair in combinations(indices, 2)}


def run(data: Path, scale: float) -> list[Comparison]:
    from sentence_transformers.util import community_detection

    settings = Settings()
    triples, weights = statements(data, round(SIZE * scale))
    vectors = ready_vectors(triples, settings)
    Entailment(settings.models).scores([("It is fetched.", "It is converted.")])

    seconds, labels = timed(lambda: cluster(triples, vectors, weights, settings))
    baseline, _ = timed(lambda: community_detection(vectors, threshold=0.82, min_community_size=2))
    exact = joined(cluster(triples, vectors, weights, Settings(clustering={"exact_search": True})))
    kept = len(exact & joined(labels)) / max(1, len(exact))
    check = f"keeps {kept:.1%} of the {len(exact):,} pairs that exact search joins"
    return [
        Comparison(
            f"Cluster {len(triples):,} statements", "community_detection", seconds, baseline, 10, check
        )
    ]
