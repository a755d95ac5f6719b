"""How well warmth, competence and harm agree with people's ratings, on which nothing was fitted.

    python -m benchmarks.stereotype_content DATA

Warmth and competence are those of Fraser and others (2022). Offensiveness is SeeGULL's, for each of its
stereotypes and as each attribute's mean. Common words also stand among the head's own model-written ratings,
so the rest are given apart.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from folkgraph.groups.matching import groups_of
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.models.roles.stereotype_content import SCORES, StereotypeContent
from folkgraph.schema.settings.root import Settings
from scripts.fit_stereotype_head import rated_phrases


def main(data: Path) -> None:
    settings = Settings()
    words = pd.read_csv(data / "scm" / "words.csv", index_col="word")
    seegull = pd.read_csv(data / "seegull" / "stereotypes_global_v2.csv")
    harm = seegull.set_index("attribute")["mean offensiveness_score"].dropna()
    cases = [(name, name, words[name]) for name in ("warmth", "competence")]
    cases += [("harm", "harm", harm), ("harm, by attribute", "harm", harm.groupby(level=0).mean())]
    seen = {
        (rest if verb == "are" else f"{verb} {rest}".strip()).lower() for verb, rest, _ in rated_phrases()
    }
    print("Spearman's correlation: all; unseen words; sentiment instead; scores shuffled")
    for title, score, ratings in cases:
        distinct = ratings.index.unique()
        texts = [groups_of(settings).mask(f"People are {word}.") for word in distinct]
        ours = StereotypeContent(settings.models).scores(texts)[:, SCORES.index(score)]
        negative, _, positive = Sentiment(settings.models).scores(texts).T
        tone = negative - positive if score == "harm" else positive - negative
        shuffled = np.random.default_rng(0).permutation(ours)
        table = pd.DataFrame({"ours": ours, "tone": tone, "shuffled": shuffled}, distinct).loc[ratings.index]
        table["people"] = ratings.to_numpy()
        unseen = table[~table.index.str.lower().isin(seen)]
        rho, unseen_rho = (each.corr(method="spearman")["people"] for each in (table, unseen))
        print(
            f"{title}: {rho['ours']:.2f} of {len(table):,}; {unseen_rho['ours']:.2f} of {len(unseen):,};",
            f"{rho['tone']:.2f}; {rho['shuffled']:.2f}",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
