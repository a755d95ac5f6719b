"""Lift with p-values, against Lucene through Pyserini."""

import random
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy.stats import hypergeom

from benchmarks.harness import Comparison, timed
from benchmarks.sandbox_posts import reddit_posts, topic_keywords
from folkgraph.analysis.lift import cut_sizes
from folkgraph.english.tokens import search_words
from folkgraph.splits.sandbox import Sandbox

POSTS, LEXICA, TERMS = 50_000, 1000, 20


class Lucene:
    """The quickest way through Pyserini's classes: one segment in memory, and no stored field is read."""

    def __init__(self, texts: list[str], targets: int) -> None:
        from pyserini.pyclass import autoclass

        def java(name: str) -> Any:
            return autoclass(f"org.apache.lucene.{name}")

        self.targets, self.posts = targets, len(texts)
        analyzer, directory = java("analysis.core.WhitespaceAnalyzer")(), java("store.ByteBuffersDirectory")()
        # Lucene's own similarity rounds long posts' lengths; Anserini's is the same with exact ones.
        similarity = autoclass("io.anserini.search.similarity.AccurateBM25Similarity")(0.9, 0.4)
        config = java("index.IndexWriterConfig")(analyzer)
        config.setSimilarity(similarity)
        config.setRAMBufferSizeMB(512.0)
        writer, document = java("index.IndexWriter")(directory, config), java("document.Document")()
        field = java("document.TextField")("text", "", java("document.Field$Store").NO)
        document.add(field)
        for text in texts:
            field.setStringValue(" ".join(search_words(text)))
            writer.addDocument(document)
        writer.close()
        reader = java("index.DirectoryReader").open(directory)
        self.searcher = java("search.IndexSearcher")(reader.getContext())
        self.searcher.setSimilarity(similarity)
        self.parser = java("queryparser.flexible.standard.StandardQueryParser")(analyzer)

    def test(self, lexicon: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Lifts and p-values. Past the last match, the cut is filled with its expected share."""
        cuts = cut_sizes(self.posts)
        query = self.parser.parse(
            " OR ".join({f'"{" ".join(search_words(term))}"' for term in lexicon}), "text"
        )
        top = self.searcher.search(query, int(cuts[-1])).scoreDocs
        running = np.cumsum([0, *(hit.doc < self.targets for hit in top)])
        rest = (self.targets - running[-1]) / (self.posts - len(top))
        hits = running[np.minimum(cuts, len(top))] + np.maximum(cuts - len(top), 0) * rest
        p_values = hypergeom.sf(np.floor(hits) - 1, self.posts, self.targets, cuts)
        return hits / cuts / (self.targets / self.posts), p_values


def run(data: Path, scale: float) -> list[Comparison]:
    posts = reddit_posts(data / "reddit_college")
    posts = posts[posts["community"].isin(["AskAcademia", "ApplyingToCollege"])]
    posts = posts.groupby("community").head(POSTS // 2).sort_values("community", ascending=False)
    lucene = Lucene(list(posts["text"]), POSTS // 2)
    chance, topics = random.Random(0), list(topic_keywords(data).values())
    frequent = posts["text"].head(10_000).map(search_words).explode().value_counts().index[100:3000].tolist()
    kinds = {"topic words and phrases": lambda: chance.choice(topics), "common words": lambda: frequent}

    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(folder)
        sandbox.import_posts(posts[["text", "author"]].assign(demographic=posts["community"], topic="all"))
        count = max(1, int(LEXICA * scale))
        return [
            _compare(sandbox, lucene, kind, [chance.choices(terms(), k=TERMS) for _ in range(count)])
            for kind, terms in kinds.items()
        ]


def _compare(sandbox: Sandbox, lucene: Lucene, kind: str, lexica: list[list[str]]) -> Comparison:
    names = {"target": "AskAcademia", "contrast": "ApplyingToCollege", "topic": "all"}
    batch = [names | {"lexicon": lexicon} for lexicon in lexica]
    seconds, ours = timed(lambda: sandbox.test(batch, save=False, triviality=False), repeats=2)
    baseline_seconds, theirs = timed(lambda: [lucene.test(lexicon) for lexicon in lexica], repeats=2)
    gaps = np.abs(ours["lift"] - [lifts[0] for lifts, _ in theirs])
    return Comparison(
        work=f"Test {len(lexica):,} lexica of {TERMS} {kind} on {POSTS:,} posts",
        baseline="Lucene through Pyserini, warm",
        seconds=seconds,
        baseline_seconds=baseline_seconds,
        goal=20,
        check=f"lift at 0.5% is equal for {np.mean(gaps < 1e-9):.0%} and differs by {gaps.max():.3f} at most "
        "(Lucene breaks ties by row); folkgraph also opens its index and tests by authors",
    )
