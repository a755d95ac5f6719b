"""What a researcher would write: spaCy on each candidate sentence, subject-verb-object triples, BERTopic.

It runs on a sample, on every core, and its time is scaled up. It is not charged for reading the dumps,
finding the candidate sentences, loading its models or compiling UMAP.
"""

import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import duckdb

from benchmarks.harness import timed
from benchmarks.scaled import write_copy
from folkgraph.extraction.candidates import sentence_passages
from folkgraph.groups.matching import groups_of
from folkgraph.models.download import hub
from folkgraph.models.roles.parser import fetch_parser
from folkgraph.schema.settings.root import Settings

SAMPLE = 0.05
SETTINGS = Settings()
_CHUNK = 1000


def seconds(data: Path, scale: float) -> tuple[float, str]:
    """For that share of the posts; and what came of the sample."""
    sentences, cores = _candidates(data, min(SAMPLE, scale)), os.cpu_count()
    chunks = [sentences[start : start + _CHUNK] for start in range(0, len(sentences), _CHUNK)]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the processes fill the cores
    with ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), initializer=_spacy) as pool:
        list(pool.map(triples, [sentences[:200]] * cores))
        parsing, found = timed(lambda: [triple for its in pool.map(triples, chunks) for triple in its])
    del os.environ["OPENBLAS_NUM_THREADS"]
    topics(found[:500])
    modelling, count = timed(lambda: topics(found))
    factor = scale / min(SAMPLE, scale)
    return (parsing + modelling) * factor, (
        f"the script's time is {factor:g} times that of a sample: {len(sentences):,} sentences gave "
        f"{len(found):,} triples in {parsing:.1f} s, and these {count} topics in {modelling:.1f} s"
    )


def triples(sentences: list[str]) -> list[str]:
    groups, found = groups_of(SETTINGS), []
    for sentence in _spacy().pipe(sentences):
        for subject in (word for word in sentence if word.dep_ in ("nsubj", "nsubjpass")):
            verb, phrase = subject.head, " ".join(word.text for word in (*subject.lefts, subject))
            objects = [word for word in verb.rights if word.dep_ in ("dobj", "attr", "acomp")]
            if objects and groups.named_in(phrase):
                negation = "not " * any(word.dep_ == "neg" for word in verb.children)
                found.append(f"{phrase} {negation}{verb.lemma_} {' '.join(map(str, objects[0].subtree))}")
    return found


def topics(texts: list[str]) -> int:
    from bertopic import BERTopic
    from umap import UMAP

    # BERTopic's own options, and the two that UMAP chooses by itself at the full size.
    umap = UMAP(15, 5, "cosine", min_dist=0, n_epochs=200, force_approximation_algorithm=True)
    found, _ = BERTopic(embedding_model=_embedder(), umap_model=umap).fit_transform(texts)
    return len(set(found) - {-1})


def _candidates(data: Path, share: float) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        write_copy(data, file := Path(folder) / "sample.ndjson.zst", 0, (0, share))
        posts = [text for (text,) in duckdb.read_json(str(file)).select("body").fetchall()]
    found = sentence_passages(posts, groups_of(SETTINGS), lambda sentences: [None] * len(sentences))
    return [passage.text for its in found for passage in its]


@cache
def _spacy():
    import spacy

    return spacy.load(fetch_parser("en_core_web_md"), exclude=["ner"])


@cache
def _embedder():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(hub.fetch(SETTINGS.models.embedder)), device="cpu")
