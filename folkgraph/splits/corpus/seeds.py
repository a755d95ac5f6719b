"""Growing a seed set by the overlap of subreddits' users (SPLITS!, section 3.1)."""

import json
from collections.abc import Sequence
from pathlib import Path

import duckdb
import pandas as pd

from folkgraph.analysis.groupness import cosine, jaccard
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import read_demographics, subreddit
from folkgraph.splits.corpus.dumps import Dumps
from folkgraph.splits.index.store import changing_splits, comparable, known_name
from folkgraph.splits.user_json import json_object
from folkgraph.workspace.engine import engine
from folkgraph.workspace.files import atomically


def communities(db: duckdb.DuckDBPyConnection) -> list[str]:
    """The subreddits of the view `activity`, those with most users first."""
    rows = db.execute(
        """SELECT min(community) FROM activity
           GROUP BY lower(community) ORDER BY count(DISTINCT author) DESC, 1"""
    ).fetchall()
    if not rows:
        raise FolkgraphError(
            "no post has both an author and a subreddit; `splits import` takes labelled posts"
        )
    return [name for (name,) in rows]


def suggest_seeds(context: Context, paths: Sequence[Path], seeds: Sequence[str]) -> pd.DataFrame:
    """Every other subreddit that shares users with the seeds, the best by either measure first."""
    if not seeds:
        raise FolkgraphError("name at least one seed subreddit")
    with changing_splits(context.ws) as scratch, engine(scratch) as db:
        Dumps(context, db, paths).define_activity()
        known = communities(db)
        chosen = [known_name("subreddit", subreddit(seed), known).lower() for seed in seeds]
        db.execute(
            "CREATE TABLE ours AS SELECT DISTINCT author FROM activity WHERE lower(community) IN ?", [chosen]
        )
        found = db.execute(
            """SELECT min(spelling) AS subreddit, count(*) AS users, count(ours.author) AS shared
               FROM (SELECT lower(community) AS community, min(community) AS spelling, author
                     FROM activity GROUP BY ALL) LEFT JOIN ours USING (author)
               WHERE community NOT IN ? GROUP BY community HAVING shared > 0 ORDER BY subreddit""",
            [chosen],
        ).df()
        [(users,)] = db.execute("SELECT count(*) FROM ours").fetchall()
    for measure in (jaccard, cosine):
        found[measure.__name__] = measure(found["shared"].to_numpy(), found["users"].to_numpy(), users)
    best_rank = found[["jaccard", "cosine"]].rank(ascending=False).min(axis=1)
    ranked = found.assign(rank=best_rank).sort_values(
        ["rank", "cosine"], ascending=[True, False], kind="stable"
    )
    return ranked.drop(columns="rank").reset_index(drop=True)


def accept_seeds(path: Path, demographic: str, seeds: Sequence[str]) -> None:
    """Add subreddits to a demographic's seed set in a file, which is made if need be."""
    written, known = (json_object(path, "{}"), read_demographics(path)) if path.exists() else ({}, {})
    name = next((each for each in written if comparable(each) == comparable(demographic)), demographic)
    before = known[name.strip()].seed_set if name in written else ()
    merged = list({seed.lower(): seed for seed in map(subreddit, [*before, *seeds])}.values())
    fields = written[name] if isinstance(written.get(name), dict) else {}
    with atomically(path) as draft:
        document = json.dumps(written | {name: fields | {"seed_set": merged}}, indent=2, ensure_ascii=False)
        draft.write_text(document + "\n", encoding="utf-8")
