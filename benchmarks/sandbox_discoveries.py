"""False discoveries by posts and by authors: `python -m benchmarks.sandbox_discoveries DATA`."""

import random
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import typer

from benchmarks.sandbox_posts import reddit_posts
from folkgraph.analysis.lift import q_values
from folkgraph.english.tokens import search_words
from folkgraph.splits.sandbox import Sandbox


def discoveries(data: Path, divisions: int = 3) -> None:
    """Divide authors at random, and count the lexica of common words that pass; then plant a difference."""
    posts = reddit_posts(data / "reddit_college").dropna(subset="author")
    common = posts["text"].head(20_000).map(search_words).explode().value_counts().index[:1000].tolist()
    for community in ("AskAcademia", "ApplyingToCollege"):
        for seed in range(divisions):
            for kept in (1.0, 0.3):  # then the first group's authors also write less than the second's
                found = _divided(posts[posts["community"] == community], common, seed, kept)
                print(
                    f"{community}, division {seed}, {kept:.0%} of the first group's posts: {found}",
                    flush=True,
                )


def _divided(posts: pd.DataFrame, common: list[str], seed: int, kept: float) -> str:
    chance = random.Random(seed)
    groups = {author: chance.choice("ab") for author in sorted(set(posts["author"]))}
    table = posts[["text", "author"]].assign(demographic=posts["author"].map(groups), topic="all")
    table = table[[group == "b" or chance.random() < kept for group in table["demographic"]]]
    rates = table["demographic"].map({"a": 0.01, "b": 0.003})
    table.loc[[chance.random() < rate for rate in rates], "text"] += " planted0"
    sides = [("a", "b"), ("b", "a")]
    batch = [(*sides[number % 2], chance.sample(common, chance.randint(3, 15))) for number in range(1000)]
    frame = pd.DataFrame([*batch, ("a", "b", ["planted0"])], columns=["target", "contrast", "lexicon"])
    with tempfile.TemporaryDirectory() as folder:
        sandbox = Sandbox(folder)
        sandbox.import_posts(table)
        results = sandbox.test(frame.assign(topic="all"), save=False, triviality=False)
    by_posts, null = np.array(q_values(list(results["p_value"])))[:-1], results[:-1]
    return (
        f"of 1,000, {np.sum(by_posts < 0.05)} pass by posts and {np.sum(null['q_value'] < 0.05)} by authors "
        f"(p < 0.05: {np.mean(null['author_p_value'] < 0.05):.1%}); "
        f"planted q = {results['q_value'].iloc[-1]:.1g}"
    )


if __name__ == "__main__":
    typer.run(discoveries)
