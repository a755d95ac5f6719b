"""The users of each demographic. Who they are never leaves the sandbox; only counts do."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from folkgraph.analysis.groupness import groupness, jaccard, prolific
from folkgraph.schema.errors import FolkgraphError, unknown
from folkgraph.splits.corpus.demographics import Demographic, paper_demographics
from folkgraph.splits.corpus.dumps import Dumps
from folkgraph.splits.corpus.seeds import communities

_LARGEST_SUBREDDITS = 6  # as many as the paper has demographics


@dataclass(frozen=True)
class Users:
    """Those who have posted in a demographic's seed subreddits."""

    definition: Demographic
    table: pd.DataFrame  # by pseudonym: `groupness`, and `posts` anywhere
    too_prolific: int  # how many were left out of the table
    absent_seeds: list[str]  # that the dumps do not have

    def above(self, percentile: float) -> pd.DataFrame:
        return self.table[self.table["groupness"] >= np.percentile(self.table["groupness"], percentile)]

    @property
    def members(self) -> pd.DataFrame:
        return self.above(self.definition.percentile)


def default_demographics(dumps: Dumps) -> dict[str, Demographic]:
    """Those of the paper whose seeds the dumps have. Without two of them, the largest subreddits."""
    dumps.define_activity()
    subreddits = communities(dumps.db)
    known = {name.lower() for name in subreddits}
    papers = paper_demographics().items()
    found = {name: each for name, each in papers if not known.isdisjoint(map(str.lower, each.seed_set))}
    if len(found) >= 2:
        return found
    dumps.context.progress(
        "The dumps lack the paper's demographics, so the regulars of their largest subreddits are compared; "
        "--demographics names others",
        0,
        0,
    )
    return {name: Demographic(seed_set=(name,)) for name in subreddits[:_LARGEST_SUBREDDITS]}


def find_users(dumps: Dumps, demographics: Mapping[str, Demographic]) -> dict[str, Users]:
    """Also defines the view `posts`, with all that these users wrote."""
    dumps.define_activity()
    known = {name.lower() for name in communities(dumps.db)}
    users = {name: _users(dumps, name, each, known) for name, each in demographics.items()}
    dumps.define_posts(list({author for each in users.values() for author in each.table.index}))
    return users


def summary(users: Mapping[str, Users]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "demographic": name,
            "users": len(each.table) + each.too_prolific,
            "too_prolific": each.too_prolific,
            "percentile": each.definition.percentile,
            "members": len(each.members),
            "posts": int(each.members["posts"].sum()),
            "absent_seeds": each.absent_seeds,
        }
        for name, each in users.items()
    )


def overlap(users: Mapping[str, Users]) -> pd.DataFrame:
    """How far the demographics' members are the same people (the paper's figure 10)."""
    members = {name: set(each.members.index) for name, each in users.items()}
    rows = []
    for (one, ours), (other, theirs) in combinations(members.items(), 2):
        shared = len(ours & theirs)
        rows.append((one, other, shared, float(jaccard(np.array(shared), len(ours), len(theirs)))))
    return pd.DataFrame(rows, columns=["demographic", "other", "shared", "jaccard"])


def _users(dumps: Dumps, name: str, definition: Demographic, known: set[str]) -> Users:
    seeds = [seed.lower() for seed in definition.seed_set]
    if not seeds:
        raise FolkgraphError(f"the demographic {name!r} has no seed_set")
    if known.isdisjoint(seeds):
        cause = unknown("subreddit", definition.seed_set[0], known)
        raise FolkgraphError(f"the dumps have no author in a seed subreddit of {name!r}: {cause}")
    activity = dumps.db.execute(
        """WITH theirs AS (
               SELECT author, min(lower(community)) AS community FROM activity
               WHERE author IN (SELECT author FROM activity WHERE lower(community) IN $seeds)
               GROUP BY author, id)
           SELECT author, if(community IN $seeds, community, '') AS seed, count(*) AS posts
           FROM theirs GROUP BY ALL""",
        {"seeds": seeds},
    ).df()
    counts = activity.pivot(index="author", columns="seed", values="posts").fillna(0).astype(int)
    in_seeds = counts.drop(columns="", errors="ignore").to_numpy()
    table = pd.DataFrame({"posts": counts.sum(axis=1), "groupness": groupness(in_seeds)})
    excess = prolific(table["posts"].to_numpy(), dumps.context.ws.settings.splits.prolific_share)
    absent = [seed for seed in definition.seed_set if seed.lower() not in known]
    return Users(definition, table[~excess], int(excess.sum()), absent)
