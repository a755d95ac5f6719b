"""Fit the heads of `folkgraph.models.roles.meaning`: `python -m benchmarks.fit_meaning DATA`.

They learn from `labels/clauses.tsv` (real clauses, model-labelled) and `labels/examples.toml`
(model-written). No post of the test labels is among them.
"""

import random
import sys
import tomllib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from benchmarks.clauses import SETTINGS, Found, find_clauses, unscreened
from benchmarks.labelled import LABELS, is_held_out, read_labels, read_texts
from folkgraph.extraction.grammar.promise import promise_cues
from folkgraph.extraction.grammar.sites import Site, group_places, pronoun_sites
from folkgraph.extraction.grammar.words import tokenize, without_brackets
from folkgraph.extraction.rules.cues import general_evidence, stance_evidence
from folkgraph.extraction.rules.extractor import GENERAL
from folkgraph.extraction.sentences import QUOTED
from folkgraph.groups.matching import groups_of
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles import meaning
from folkgraph.models.roles.meaning import CUE_SLOTS, MEANINGS, NOUN_KINDS, Evidence, Heads
from folkgraph.schema.progress import silent

EXAMPLES = tomllib.loads((LABELS / "examples.toml").read_text(encoding="utf-8"))
DATA = (
    "model-labelled clauses of Reddit, RedditBias, Quora, OLID and Stormfront posts; model-written examples"
)
UNLABELLED = {
    "reddit_college/comments.ndjson.zst": 15_000,
    "reddit_misc/comments.ndjson.zst": 4_800,
    "reddit_politics_2016/comments.ndjson.zst": 9_000,
    "reddit_politics_2016/submissions.ndjson.zst": 3_600,
    "reddit_top_2013/submissions.ndjson.zst": 15_000,
    "group_questions/questions.csv": 1_200,
    "redditbias/annotated.csv.zst": 1_200,
}
FILLINGS = 7  # of each frame

#: For each head: the inverse strength of its penalty, and the length of an embedding beside a cue's 1.
TUNING = {"noun": (3.0, 4.0), "general": (0.15, 3.5), "stance": (0.15, 3.0), "promise": (0.3, 0.0)}


def entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split("|")]


def written() -> list[tuple[str, str]]:
    """The model-written posts, each with its label."""
    lot, clauses = random.Random(0), EXAMPLES["clauses"]
    posts = [(post, "asserts") for post in entries(clauses["general"])]
    posts += [(post, "none") for post in entries(clauses["particular"])]
    for stance, frames in EXAMPLES["frames"].items():
        for frame in entries(frames) * FILLINGS:
            clause = (
                f"{lot.choice(entries(clauses['subjects']))} {lot.choice(entries(clauses['predicates']))}"
            )
            post = frame.format(clause[0].upper() + clause[1:] if frame[0] == "{" else clause)
            before, after = (
                lot.choice(entries(clauses[side])) * (lot.random() < 0.2) for side in ("before", "after")
            )
            post = f"{before} {post} {after}".strip()
            posts.append((post if lot.random() < 0.7 else post.lower().replace(",", "").rstrip("."), stance))
    return posts


def labelled_clauses(data: Path) -> list[tuple[Found, str]]:
    rows, examples = read_labels("clauses", data), written()
    posts = sorted({row.post for row in rows})
    labels = {(row.post, (row.start, row.end)): row.label for row in rows}
    real = [(found, labels.get((posts[found.post], found.span))) for found in find_clauses(posts)]
    invented = [(found, examples[found.post][1]) for found in find_clauses([post for post, _ in examples])]
    return [(found, label) for found, label in [*real, *invented] if label]


def shows_stance(found: Found, label: str) -> bool:
    """Whether there is a stance to learn: not where the form of the clause settles it."""
    by_form = found.candidate.extractions[0].stance in ("asks", "rejects") or found.passage.text.startswith(
        QUOTED
    )
    return label != "none" and not by_form


def cue_matrix(cues: Sequence[Sequence[str]]) -> sparse.csr_matrix:
    """A cue that only one example has is left out: it could teach nothing general."""
    slots = [meaning.slots(each) for each in cues]
    columns = np.concatenate(slots).astype(int)
    starts = np.cumsum([0, *map(len, slots)])
    is_shared = np.bincount(columns)[columns] > 1
    return sparse.csr_matrix((is_shared.astype(float), columns, starts), (len(cues), CUE_SLOTS))


def fit(name: str, evidence: Sequence[Evidence], answers: Sequence[int]) -> None:
    strength, length = TUNING[name]
    vectors = Heads(SETTINGS.models).vectors(evidence)
    features = sparse.hstack([vectors * length, cue_matrix([each.cues for each in evidence])], "csr")
    model = LogisticRegression(C=strength, max_iter=500).fit(features, answers)
    weights, bias = model.coef_, model.intercept_
    if len(weights) == 1:
        weights, bias = np.vstack([0 * weights, weights]), np.array([0, *bias])
    save_head(
        meaning.HEADS / f"{name}.npz",
        [Network("embedder", SETTINGS.models, silent)] if length else [],
        DATA,
        output_weight=(weights[:, :-CUE_SLOTS] * length).astype(np.float32),
        output_bias=bias.astype(np.float32),
        cue_weight=weights[:, -CUE_SLOTS:].T.astype(np.float16),
    )


def fit_nouns() -> None:
    nouns = [(noun, kind) for kind, its in EXAMPLES["nouns"].items() for noun in its.split()] * 2
    fit(
        "noun",
        [meaning.noun_evidence(noun) for noun, _ in nouns],
        [NOUN_KINDS.index(kind) for _, kind in nouns],
    )


def fit_promise(posts: Sequence[str]) -> None:
    """This head learns from the others, on unlabelled posts, which words for a group end in a statement."""
    groups = groups_of(SETTINGS)
    posts = list(filter(groups.named_in, posts))
    clauses = find_clauses(posts)
    chances = Heads(SETTINGS.models).chances(
        "general", [general_evidence(found.candidate) for found in clauses]
    )
    general = {
        tuple(promise_cues(found.candidate.statement.clause.site))
        for found, chance in zip(clauses, chances, strict=True)
        if chance[1] >= GENERAL
    }
    cues = []
    for passage in chain.from_iterable(map(unscreened().passages, posts)):
        earlier, words = (
            without_brackets(tokenize(text, groups))
            for text in (passage.before.rpartition("\n")[2], passage.text.removeprefix(QUOTED))
        )
        sites = [
            *(Site(words, place) for place in group_places(words)),
            *pronoun_sites([*earlier, *words], len(earlier)),
        ]
        cues += map(promise_cues, sites)
    fit("promise", [Evidence((), each) for each in cues], [tuple(each) in general for each in cues])


def unlabelled(data: Path) -> list[str]:
    lot, posts = random.Random(0), [post for post, _ in written()]
    for file, size in UNLABELLED.items():
        texts = [text for _, text in read_texts(data / file) if not is_held_out(text) and len(text) < 4000]
        posts += lot.sample(texts, size)
    return posts


def main(data: Path) -> None:
    fit_nouns()  # first, since it decides which clauses are found
    clauses, groups = labelled_clauses(data), groups_of(SETTINGS)
    fit(
        "general",
        [general_evidence(found.candidate) for found, _ in clauses],
        [label != "none" for _, label in clauses],
    )
    meant = [(found, label) for found, label in clauses if shows_stance(found, label)]
    evidence = [stance_evidence(found.candidate, found.passage, groups) for found, _ in meant]
    fit("stance", evidence, [MEANINGS.index(label) for _, label in meant])
    fit_promise(unlabelled(data))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
