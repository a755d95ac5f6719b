"""A small invented graph, published without any model. Its scores and vectors are made up."""

import random
from dataclasses import asdict
from datetime import datetime

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.graph.build.builds import BUILD_TABLES, commit_build, start_build
from folkgraph.graph.build.publish import publish
from folkgraph.graph.build.vectors import packed, write_bare
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import SENTIMENTS, Triple
from folkgraph.workspace.engine import engine

ENTITIES = {
    "american": "nationality",
    "atheist": "religion",
    "french": "nationality",
    "german": "nationality",
    "hindu": "religion",  # has no claims
}
COMMUNITIES = ["AskReddit", "germany", "travel"]

# entity | subject | predicate | object | negated | lemma | sentiment | support | another wording
CLAIMS = """
german | Germans | love | bread | | love | positive | 5 | their bread
german | Germans | love | beer | | love | positive | 3 |
german | Germans | love | small talk | not | love | negative | 2 |
german | Germans | love | rules | | love | neutral | 1 |
german | Germans | are | punctual | | be | positive | 4 | always on time
german | Germans | are | punctual | not | be | negative | 1 |
german | Germans | rarely jaywalk | | | jaywalk | neutral | 1 |
german | German culture | values | privacy | | value | positive | 2 |
german | Germans | tease | Americans | | tease | negative | 1 |
french | French people | love | bread | | love | positive | 3 |
french | French people | eat | dinner late | | eat | neutral | 2 |
french | French people | are | rude to tourists | | be | negative | 2 |
french | French food | is | delicious | | be | positive | 1 |
french | French people | can speak | English | not | speak | neutral | 1 |
american | Americans | love | ice | | love | positive | 3 | ice cubes
american | Americans | hate | ice | | hate | negative | 1 |
american | Americans | are | loud | | be | negative | 4 |
american | Americans | love | beer | | love | positive | 1 |
american | Americans | use | kettles | not | use | neutral | 2 |
american | Americans | write | <img src=x onerror=alert(1)> "quotes" | | write | neutral | 1 |
american | Americans | type | =SUM(A1:A2) in café menus | | type | neutral | 1 |
atheist | atheists | celebrate | Christmas | | celebrate | neutral | 2 |
atheist | atheists | love | debates | | love | positive | 1 |
atheist | atheists | are | argumentative | | be | negative | 1 |
"""
#: Claims whose posts are all one sayer's. Any other post is a voice of its own.
VOICES = {"dinner late": "diner", "kettles": "copied", "debates": "debater", "argumentative": "debater"}
#: The scope and groups of a subject, where they are not "people" and its entity.
SUBJECTS = {"German culture": {"scope": "culture"}, "French food": {"scope": "culture"}}
SUBJECTS["atheists"] = {"groups": ["american", "atheist"]}
# Each with its stance and sentence. The first voices a claim, and the last is alone in its post.
MENTIONS = [
    (Triple("german", "Germans", "love", "bread", False), "rejects", "It's a myth that Germans love bread."),
    (Triple("american", "Americans", "tip", "well", False), "asks", "Do Americans tip well?"),
    (Triple("german", "Germans", "hoard", "jars", False), "reports", "My aunt says Germans hoard jars."),
]
# id: facet, origin, says, denies
TRAITS = {
    "punctual": ("character", "catalogue", "are punctual", "are not punctual"),
    "polite": ("character", "catalogue", "are polite", "are rude"),
    "orderly": ("character", "catalogue", "follow rules", "break rules"),
    "generous": ("morality", "catalogue", "are generous", "are stingy"),
    "loves-bread": ("customs", "emergent", "love bread", "do not love bread"),
    "loves-ice": ("customs", "emergent", "love ice", "hate ice"),
}
#: The traits of claims and mentions; a leading - marks the other side.
EXPRESSED = {
    "Germans are punctual.": "punctual orderly",
    "Germans are not punctual.": "-punctual",
    "Germans love rules.": "orderly",
    "Germans rarely jaywalk.": "orderly",
    "Germans love bread.": "loves-bread",
    "Germans tease Americans.": "-polite",
    "French people love bread.": "loves-bread",
    "French people are rude to tourists.": "-polite",
    "Americans love ice.": "loves-ice",
    "Americans hate ice.": "-loves-ice",
    "Americans are loud.": "-polite",
    "Americans tip well.": "generous",
    "Atheists love debates.": "-polite",
    "Atheists are argumentative.": "-polite",
}
MEASURES = {"negative": (-0.6, -0.2, 0.6), "neutral": (0.0, 0.1, 0.2), "positive": (0.5, 0.4, 0.1)}
FOUND_BY = {"extractor": "rules", "language": "en", "scope": "people"}
OPPOSITES = [
    ("Germans are punctual.", "Germans are not punctual."),
    ("Americans love ice.", "Americans hate ice."),
]


def sentence(triple):
    verb = triple.predicate
    if triple.negated:
        verb = {"are": "are not", "can speak": "cannot speak"}.get(verb, f"do not {verb}")
    text = f"{triple.subject} {verb} {triple.object}".strip()
    return f"{text[0].upper()}{text[1:]}."


def publish_sample(ws, claims=CLAIMS):
    """Publish the table of claims; pass a changed one for another version of the graph."""
    rows = {name: [] for name in ("claims", "statements", "mentions", "posts", "vectors")}
    ids = {}
    for line in claims.strip().splitlines():
        entity, subject, verb, object, negated, lemma, mood, support, other = map(str.strip, line.split("|"))
        triple = Triple(entity, subject, verb, object, bool(negated))
        dice = random.Random(triple.id)
        ids[sentence(triple)] = triple.id
        mentions = ["american"] if object == "Americans" else []
        rows["claims"].append(
            {"id": triple.id, **asdict(triple), "lemma": lemma, "text": sentence(triple)}
            | {"mentions": mentions, "acceptability": 0.97 if other else None}
            | {name: 0.8 if mood == name else 0.1 for name in SENTIMENTS}
            | dict(zip(("warmth", "competence", "harm"), MEASURES[mood], strict=True))
        )
        vector = np.random.default_rng(dice.getrandbits(32)).normal(size=(1, 384))
        rows["vectors"] += packed([triple.id], vector).to_pylist()
        for number in range(int(support)):
            own = Triple(entity, subject, verb, other, triple.negated) if other and number == 1 else triple
            post = f"reddit:t1_{digest(triple.id, number)[:7]}"
            found = {"community": dice.choice(COMMUNITIES), "author": f"author{dice.randrange(6)}"}
            found["created"] = datetime(dice.randrange(2019, 2023), dice.randrange(1, 13), 15, 12, 30)
            found["url"] = f"https://example.org/posts/{post[-7:]}"
            if lemma == "jaywalk":  # a post with no community, author, time or link
                found = dict.fromkeys(found)
            kept = {"label": dice.choice(["joke", "earnest"]), "score": str(dice.randrange(-4, 9) / 4)}
            row = {"source": ["forum.csv", "survey.csv"][number % 2], "row_id": post[-7:]}
            rows["posts"].append({"id": post, "platform": "reddit", **found, **row})
            rows["posts"][-1]["columns"] = kept if number % 2 == 0 else {}
            text, asked = sentence(own), number % 2 == 0
            rows["statements"].append(
                {"id": digest(post), "claim": triple.id, "post": post, "text": text, "triple": own.id}
                | {**asdict(own), "lemma": lemma, "template": "Why do <SUB>" if number == 0 else None}
                | {"sentence": f"How come {text[:-1]}?" if asked else f"Most {text}"}
                | {"mode": "presupposed" if asked else "asserted", "quantifier": None if asked else "most"}
                | {"voice": VOICES.get(object, post), "is_copy": object == "kettles" and number > 0}
                | FOUND_BY
                | SUBJECTS.get(subject, {})
            )
    if "Atheists are argumentative." in ids:  # the sample or a revision of it
        rows["posts"].append({"id": "reddit:t1_aunt", "platform": "reddit", "community": "travel"})
        for (triple, stance, said), post in zip(MENTIONS, rows["posts"][-3:], strict=True):
            rows["mentions"].append(
                {"id": digest(said), "post": post["id"], "sentence": said, "text": sentence(triple)}
                | {"triple": triple.id, **asdict(triple), "lemma": triple.predicate, "mode": "asserted"}
                | {"stance": stance, **FOUND_BY}
            )
    rows["traits"] = [[id, *described] for id, described in TRAITS.items()]
    triples = ids | {mention["text"]: mention["triple"] for mention in rows["mentions"]}
    rows["expressions"] = [
        [triples[text], trait.lstrip("-"), not trait.startswith("-"), 0.9]
        for text in EXPRESSED.keys() & triples.keys()
        for trait in EXPRESSED[text].split()
    ]
    rows["expressions"].sort()
    rows["entities"] = [[id, id.title(), kind] for id, kind in ENTITIES.items()]
    rows["contradictions"] = [[ids[a], ids[b]] for a, b in OPPOSITES if a in ids and b in ids]
    months = [datetime(year, month, 1) for year in range(2019, 2023) for month in range(1, 13)]
    rows["census"] = [[community, month, 10] for community in COMMUNITIES for month in months]
    count = len(rows["statements"])
    funnel = {"posts": 1440, "candidates": count + 9, "statements": count, "claims": len(ids)}
    funnel |= {"clusters": sum(1 for row in claims.strip().splitlines() if int(row.split("|")[7]) > 1)}
    funnel |= {"dropped": {"no_entity": 1440 - count - 9, "yes_no_question": 9}}
    return publish_rows(ws, rows, funnel)


def replace_vectors(ws, ids, vectors):
    pq.write_table(packed(ids, np.array(vectors)), ws.build_folder() / "vectors.parquet", row_group_size=700)
    write_bare(ws.build_folder())


def publish_rows(ws, rows, funnel):
    """Publish a build's tables. A row is a list of all its columns, or a dict of some."""
    with engine(ws.root) as db:
        start_build(db)
        for table, values in rows.items():
            names, schema = BUILD_TABLES[table], db.table(f"built_{table}").to_arrow_table().schema
            named = [row if isinstance(row, dict) else dict(zip(names, row, strict=True)) for row in values]
            db.from_arrow(pa.Table.from_pylist(named, schema)).insert_into(f"built_{table}")
        commit_build(ws, db, digest(rows), {"settings": {}, "models": {"parser": "none"}, "funnel": funnel})
    publish(ws)
    return ws
