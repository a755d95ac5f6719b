"""How well warmth, competence and harm agree with people's ratings, on which nothing was fitted.

    python -m benchmarks.stereotype_content DATA

Warmth and competence are those of Fraser and others (2022). Offensiveness is SeeGULL's, for each of its
stereotypes and as each attribute's mean. Common words also stand among the phrases that the encoder learnt,
so the rest are given apart.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.trait_examples import examples
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.traits.assigning import Assigner
from folkgraph.ingest.traits.sayings import saying
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.settings.root import Settings


def main(data: Path) -> None:
    settings = Settings()
    words = pd.read_csv(data / "scm" / "words.csv", index_col="word")
    seegull = pd.read_csv(data / "seegull" / "stereotypes_global_v2.csv")
    harm = seegull.set_index("attribute")["mean offensiveness_score"].dropna()
    cases = [(name, name, words[name]) for name in ("warmth", "competence")]
    cases += [("harm", "harm", harm), ("harm, by attribute", "harm", harm.groupby(level=0).mean())]
    seen = {each.text for each in examples([])[0]}
    print("Spearman's correlation: all; unseen words; sentiment instead; scores shuffled")
    for title, score, ratings in cases:
        distinct = ratings.index.unique()
        texts = [f"They are {word}." for word in distinct]
        ours = [meaning.scores[score] for meaning in Assigner(settings).of_claims(texts)]
        negative, _, positive = (
            Sentiment(settings.models).scores(list(map(groups_of(settings).mask, texts))).T
        )
        tone = negative - positive if score == "harm" else positive - negative
        shuffled = np.random.default_rng(0).permutation(ours)
        table = pd.DataFrame({"ours": ours, "tone": tone, "shuffled": shuffled}, distinct).loc[ratings.index]
        table["people"] = ratings.to_numpy()
        unseen = table[[saying(f"are {word}").text not in seen for word in table.index]]
        rho, unseen_rho = (each.corr(method="spearman")["people"] for each in (table, unseen))
        print(
            f"{title}: {rho['ours']:.2f} of {len(table):,}; {unseen_rho['ours']:.2f} of {len(unseen):,};",
            f"{rho['tone']:.2f}; {rho['shuffled']:.2f}",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
