"""An invented graph with one real rise, and two things that only look like one."""

from dataclasses import asdict
from datetime import datetime

from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import SENTIMENTS, Triple
from tests.sample_graph import FOUND_BY, publish_rows

YEARS = range(2019, 2023)
#: Posts read in each month of each year: the corpus moves from one community to the other.
READ = {"politics": (800, 400, 200, 100), "college": (100, 200, 400, 800)}
#: By what Germans love: the community, and the voices of each year.
SAID = {
    "cycling": ("college", (1, 4, 16, 64)),  # its rate there doubles each year
    "debates": ("politics", (48, 24, 12, 6)),  # its rate there is level
    "mustard": ("college", (1, 2, 4, 8)),  # level too, but for one busy author
}
BUSY = 200


def publish_trends(ws):
    rows = {name: [] for name in ("claims", "statements", "posts", "traits", "expressions")}
    for thing, (community, voices) in SAID.items():
        triple, text = Triple("german", "Germans", "love", thing, False), f"Germans love {thing}."
        said = {**asdict(triple), "lemma": "love", "text": text}
        scores = dict.fromkeys([*SENTIMENTS, "warmth", "competence", "harm"], 1 / 3)
        rows["claims"].append({"id": triple.id, "mentions": [], **said, **scores})
        rows["traits"].append([thing, "customs", "emergent", f"love {thing}", f"do not love {thing}"])
        rows["expressions"].append([triple.id, thing, True, 1.0])
        posts = [
            (datetime(year, 1 + int(12 * (n + 0.5) / count), 15), None)
            for year, count in zip(YEARS, voices, strict=True)
            for n in range(count)
        ]
        posts += [(datetime(2022, 7 + n % 6, 15), "busy") for n in range(BUSY * (thing == "mustard"))]
        for number, (created, author) in enumerate(posts):
            post = digest(thing, number)
            origin = {"platform": "reddit", "community": community, "source": "forum.csv"}
            rows["posts"].append({"id": post, "created": created, **origin})
            rows["statements"].append(
                {"id": post, "claim": triple.id, "post": post, "triple": triple.id, "voice": author or post}
                | {"sentence": f"Honestly, {text}", "mode": "asserted", **said, **FOUND_BY}
            )
    rows["entities"] = [["german", "Germans", "nationality"]]
    rows["census"] = [
        [community, datetime(year, month, 1), posts]
        for community, counts in READ.items()
        for year, posts in zip(YEARS, counts, strict=True)
        for month in range(1, 13)
    ]
    return publish_rows(ws, rows, None)
