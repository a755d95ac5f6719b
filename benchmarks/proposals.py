"""What the sandbox proposes on real posts, and how much of it holds on held-out authors.

    python -m benchmarks.proposals DATA WORKSPACE [SOURCE...] [--no-screen]

The workspace should have the graph of the Reddit files. It gains splits, with a subreddit for each
demographic. Fifty proposals are drawn from each source and tested as one batch, on the half of the authors
that no source sees. One is trivial if it holds a word of the seed terms, or scores 0.7: midway between
the paper's means for lexica from a model and from the literature.
"""

from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from folkgraph.english.predicates import stem
from folkgraph.english.tokens import search_words
from folkgraph.splits.corpus.demographics import describe
from folkgraph.splits.reports.results import supported
from folkgraph.splits.sandbox import Sandbox

DRAWN = 50
POSTS = 20_000  # of each subreddit, at most
TRIVIAL = 0.7
SPLITS = {
    ("reddit_college", "University"): {
        "AskAcademia": "academics",
        "college": "students",
        "ApplyingToCollege": "teenagers",
    },
    ("reddit_politics_2016", "Politics"): {
        "Conservative": "conservatives",
        "Republican": "Republicans",
        "democrats": "Democrats",
        "Liberal": "liberals",
        "Libertarian": "libertarians",
    },
}


def import_splits(sandbox: Sandbox, data: Path) -> None:
    for (folder, topic), demographics in SPLITS.items():
        posts = pd.read_json(data / folder / "comments.ndjson.zst", lines=True, dtype=False)
        posts = posts.assign(demographic=posts["subreddit"].map(demographics), text=posts["body"]).dropna(
            subset="demographic"
        )
        chosen = posts.sample(frac=1, random_state=0).groupby("demographic").head(POSTS)
        sandbox.import_posts(chosen[["text", "demographic", "author"]], topic=topic)


def is_trivial(sandbox: Sandbox, result: pd.Series) -> bool:
    seeds = describe(sandbox.ws, result["target"]).seed_terms
    own, said = ({*map(stem, search_words(" ".join(terms)))} for terms in (seeds, result["lexicon"]))
    return result["triviality"] >= TRIVIAL or not own.isdisjoint(said)


def main(
    data: Path,
    workspace: Path,
    sources: Annotated[list[str] | None, typer.Argument()] = None,
    screen: bool = True,
) -> None:
    sandbox = Sandbox(workspace)
    if sandbox.splits().empty:
        import_splits(sandbox, data)
    for source in sources or ("data", "graph", "model"):
        # Unscreened, the model is asked for the very themes that screening chooses from.
        count = 20 if source == "model" and not screen else 10
        proposed = sandbox.propose(source, count=count, screen=screen)
        drawn = proposed.sample(min(DRAWN, len(proposed)), random_state=0)
        results = sandbox.test(drawn.assign(held_out=True), save=False)
        results["supported"] = results.index.isin(supported(results).index)
        results["trivial"] = results.apply(lambda row: is_trivial(sandbox, row), axis=1)
        for row in results.itertuples():
            print(
                f"{'S' if row.supported else '-'}{'T' if row.trivial else '-'} {row.target}:",
                ", ".join(row.lexicon),
            )
        good = (results["supported"] & ~results["trivial"]).sum()
        print(
            f"{source}: of {len(results)}, {results['supported'].sum()} supported, {good} also not trivial\n"
        )


if __name__ == "__main__":
    typer.run(main)
