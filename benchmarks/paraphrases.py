"""How many real paraphrases clustering misses, and how many of those that it joins are false.

    python -m benchmarks.paraphrases DATA

`labels/paraphrases.tsv` holds 800 pairs, drawn at random from real posts' triples, each with its nearest
other about the same group, from cosine 0.85. They are model-labelled: `same` where only wording, emphasis or
chatter differs, and `different` where one is narrower, more frequent or about a part of the group. `unclear`
pairs are left out. A triple is given by the spans of its subject, predicate and object. The rules were chosen
on the even rows.
"""

import csv
import sys
from itertools import combinations, product
from pathlib import Path

import numpy as np

from benchmarks.labelled import LABELS, read_texts
from folkgraph.english.verbalize import verbalize
from folkgraph.ingest.clusters import cluster
from folkgraph.models.roles.embedder import Embedder
from folkgraph.schema.records import Triple
from folkgraph.schema.settings.root import Settings

METHODS = {"default": Settings(), "cosine alone, as in the paper": Settings(preset="paper")}

#: For a null control: no two of these say the same, so every join is false.
_QUALITIES = "loud big heavy cheap small old fast bright soft sweet"
_THINGS = "churches cake books markets shoes movies cars gardens"


def labelled_pairs(data: Path) -> list[tuple[int, list[Triple], bool]]:
    with (LABELS / "paraphrases.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    wanted = {(row[f"file{side}"], row[f"id{side}"]) for row in rows for side in "12"}
    files = {file for file, _ in wanted}
    posts = {
        (file, id): text for file in files for id, text in read_texts(data / file) if (file, id) in wanted
    }

    def triple(row: dict[str, str], side: str) -> Triple:
        post = posts[row[f"file{side}"], row[f"id{side}"]]
        parts = [post[slice(*map(int, span.split(":")))] for span in row[f"spans{side}"].split()]
        return Triple("group", *parts, negated=row[f"negated{side}"] == "1")

    return [
        (number, [triple(row, side) for side in "12"], row["label"] == "same")
        for number, row in enumerate(rows)
        if row["label"] != "unclear"
    ]


def labels_of(triples: list[Triple], settings: Settings) -> np.ndarray:
    vectors = Embedder(Settings().models).embed(list(map(verbalize, triples)))
    return cluster(triples, vectors, [1] * len(triples), settings)


def main(data: Path) -> None:
    pairs = labelled_pairs(data)
    same, is_test = np.array([(same, number % 2 == 1) for number, _, same in pairs]).T
    unrelated = [
        Triple("german", "Germans", verb, f"{quality} {thing}", False)
        for verb, quality, thing in product(["collect", "love"], _QUALITIES.split(), _THINGS.split())
    ]
    for name, settings in METHODS.items():
        joined = np.array([len(set(labels_of(triples, settings))) == 1 for _, triples, _ in pairs])
        print(name)
        for half, rows in (("even rows", ~is_test), ("odd rows", is_test)):
            right = (joined & same & rows).sum()
            print(
                f"  {half}: {right} of {(joined & rows).sum()} joined pairs are paraphrases;",
                f"{right} of {(same & rows).sum()} paraphrases are joined",
            )
        false = sum(one == other for one, other in combinations(labels_of(unrelated, settings), 2))
        print(f"  false joins among {len(unrelated)} invented triples that all differ: {false}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
