"""Model-written posts with their labels: whole comments, and frames that are filled with clauses."""

import random
import re
import tomllib

from benchmarks.labelled import LABELS

EXAMPLES = tomllib.loads((LABELS / "examples.toml").read_text(encoding="utf-8"))


def entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split("|")]


def written_comments() -> list[tuple[str, str]]:
    """Each is about a group X, which becomes the Canadians, and may name two more."""
    groups = {"X": "Canadians", "Y": "Germans", "Z": "Swedes"}
    lines = (LABELS / "comments.txt").read_text(encoding="utf-8").splitlines()
    named = (re.sub(r"\b[XYZ]\b", lambda letter: groups[letter[0]], line).partition("|") for line in lines)
    return [(comment, label) for label, _, comment in named]


def written_posts(lot: random.Random, fillings: int) -> list[tuple[str, str]]:
    """Each frame is filled so many times, and three posts in ten lose their capitals and commas."""
    clauses = {name: entries(text) for name, text in EXAMPLES["clauses"].items()}
    posts = [(post, "asserts") for post in clauses["general"]]
    posts += [(post, "event") for post in clauses["particular"]]
    frames = [(frame, label) for label, its in EXAMPLES["frames"].items() for frame in entries(its)]
    for frame, label in [*frames, *[("{}.", "asserts")] * 25] * fillings:
        clause = f"{lot.choice(clauses['subjects'])} {lot.choice(clauses['predicates'])}"
        post = frame.format(clause[0].upper() + clause[1:] if frame[0] == "{" else clause)
        before, after = (lot.choice(clauses[side]) * (lot.random() < 0.2) for side in ("before", "after"))
        post = f"{before} {post} {after}".strip()
        posts.append((post if lot.random() < 0.7 else post.lower().replace(",", "").rstrip("."), label))
    return posts
