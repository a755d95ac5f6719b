"""Invented posts for the sandbox. Germans have a planted liking for beer, and a few other words."""

import random

import pandas as pd
from typer.testing import CliRunner

from folkgraph.cli.app import app
from folkgraph.graph.build.publish import publish
from folkgraph.splits.sandbox import Sandbox
from folkgraph.workspace.ledger.database import mark_changed

COMMON = [f"w{number}" for number in range(300)]
PLANTED = ["beer", "pretzel", "lederhosen"]


def posts(seed=0, authors=120, topics=("Food", "Travel")):
    """Each author has habits of their own, so their posts are not independent."""
    chance, rows = random.Random(seed), []
    for demographic in ("german", "french", "american"):
        for number in range(authors):
            habits = chance.sample(COMMON, 4)
            for _ in range(min(60, int(4 * chance.paretovariate(1.5)))):
                topic = chance.choice(topics)
                words = chance.choices(COMMON, k=chance.randint(4, 20)) + chance.choices(habits, k=3)
                rate = (0.4 if topic == "Food" else 0.1) if demographic == "german" else 0.01
                words += chance.sample(PLANTED, 2) * (chance.random() < rate)
                rows.append((" ".join(words), demographic, topic, f"{demographic}_name_{number}"))
    return pd.DataFrame(rows, columns=["text", "demographic", "topic", "author"])


def hypothesis(lexicon, target="german", contrast="french", topic="Food", **fields):
    return {"target": target, "contrast": contrast, "topic": topic, "lexicon": lexicon, **fields}


def fill(ws):
    """Add splits and 40 tested hypotheses, without a model: the trivialities are made up."""
    sandbox, chance = Sandbox(ws), random.Random(0)
    sandbox.import_posts(posts(authors=300))
    lexica = [[*chance.sample(COMMON, 2), *PLANTED * (number % 2)] for number in range(40)]
    sandbox.test([hypothesis(lexicon) for lexicon in lexica], triviality=False)
    with ws.ledger.write() as db:
        db.execute("UPDATE hypothesis_tests SET triviality = 0.4 + number / 100.0")
        mark_changed(db)
    publish(ws)
    return sandbox


def command(ws, *arguments, input=None):
    arguments = [*map(str, arguments), "--workspace", str(ws.root)]
    return CliRunner().invoke(app, arguments, input=input, catch_exceptions=False)
