"""Tune the model of `folkgraph.models.roles.meaning`: `python -m benchmarks.fit_meaning DATA`.

It learns from `labels/clauses.tsv` (real clauses, model-labelled) and from `labels/comments.txt` and
`labels/examples.toml` (model-written).
A label's number, where it has one, is the count of its predicate's words that really belong to the clause.
The tuned model is then shrunk: a part of it learns to imitate the whole on unlabelled clauses.
"""

import random
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.clauses import SETTINGS, Found, find_clauses
from benchmarks.labelled import is_held_out, read_labels, read_texts
from benchmarks.shrinking import shrunk
from benchmarks.tuning import Example, Pointing
from benchmarks.written_posts import EXAMPLES, written_comments, written_posts
from folkgraph.extraction.rules.marking import marked
from folkgraph.groups.matching import groups_of
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.meaning import ANSWERS, HEAD, STANCES, noun_text
from folkgraph.schema.progress import silent

DATA = (
    "model-labelled clauses of Reddit, RedditBias, Quora, OLID and Stormfront posts; model-written examples"
)
LAYERS, EPOCHS, RATE = 4, 3, 2.5e-4
FILLINGS = 4  # of each frame, in each epoch
RUN_ON = 0.1  # the share of clauses that are made to run on into what follows them

#: The files on whose clauses the shrunk model imitates the whole one, and how often it meets each.
IMITATED = {
    "reddit_*/*.ndjson.zst": 1,
    "group_questions/questions.csv": 1,
    "redditbias/annotated.csv.zst": 3,
    "olid/train.csv": 2,
    "wsf/wsf.csv": 2,
}
HEADS, NEURONS, SHRINKING_RATE = 20, 1280, 4e-4

_FOLLOWED = re.compile(r"(?P<clause>.*)» (?:[.,!] )?(?:¶ )?(?P<rest>(?:[\w']+ )+)(?P<after>.*)")


def example(found: Found, label: str) -> Example:
    answer, _, length = label.replace("prescribes", "asserts").partition(" ")
    text, places = marked(found.candidate, found.passage, groups_of(SETTINGS))
    place = places[min(int(length or len(places)), len(places) - 1)]
    return Example(text, ANSWERS.index(answer), place if answer in STANCES else None)


def real_examples(data: Path) -> list[Example]:
    rows = [row for row in read_labels("clauses", data) if not is_held_out(row.post)]
    labels = {(row.post, (row.start, row.end)): row.label for row in rows}
    return [
        example(found, label)
        for found in find_clauses(sorted({row.post for row in rows}))
        if (label := labels.get((found.text, found.span)))
    ]


def comment_examples() -> list[Example]:
    comments = dict(written_comments())
    return [
        example(found, comments[found.text])._replace(place=None)
        for found in find_clauses(list(comments))
        if found.candidate.extractions[0].triple.entity == "canadian"
        and found.candidate.statement.clause.site.pronoun is None
    ]


def written_examples(lot: random.Random) -> list[Example]:
    posts = dict(written_posts(lot, FILLINGS))
    nouns = [(noun, kind) for kind, its in EXAMPLES["nouns"].items() for noun in its.split()]
    return [
        *(example(found, posts[found.text]) for found in find_clauses(list(posts))),
        *(Example(noun_text(noun), ANSWERS.index(kind)) for noun, kind in nouns),
    ]


def running_on(whole: Example, lot: random.Random) -> Example:
    """The same clause with its closing mark some words too late, as a parser puts it in run-on text."""
    parts = _FOLLOWED.fullmatch(f"{whole.text} ")
    if not parts or whole.place != len(parts["clause"]):
        return whole
    words = parts["rest"].split()
    words.insert(lot.randint(1, min(len(words), 7)), "»")
    return whole._replace(text=f"{parts['clause']}{' '.join(words)} {parts['after']}".strip())


def epochs(real: Sequence[Example]) -> list[list[Example]]:
    """The written comments are left out of the last, since real ones are harder and less evenly mixed."""
    lot, comments = random.Random(0), comment_examples()
    chosen = [[*real, *written_examples(lot), *comments * (number < EPOCHS - 1)] for number in range(EPOCHS)]
    return [[running_on(each, lot) if lot.random() < RUN_ON else each for each in its] for its in chosen]


def unlabelled_examples(data: Path) -> Iterator[Example]:
    groups = groups_of(SETTINGS)
    for pattern, times in IMITATED.items():
        texts = {text for file in data.glob(pattern) for _, text in read_texts(file)}
        posts = sorted(text for text in texts if groups.named_in(text) and not is_held_out(text))
        for start in range(0, len(posts), 5000):
            for found in find_clauses(posts[start : start + 5000], screened=pattern.startswith("reddit_")):
                yield from [example(found, "asserts")] * times


def imitated(unlabelled: Iterable[Example], vocabulary: Iterable[str]) -> list[Example]:
    """Every word of the vocabulary is also shown as a noun, since few nouns are labelled."""
    lot = random.Random(0)
    clauses = [*unlabelled, *comment_examples(), *written_examples(lot), *written_examples(lot)]
    nouns = [Example(noun_text(word)) for word in sorted(vocabulary) if word.isascii() and word.isalpha()]
    return [running_on(each, lot) if lot.random() < RUN_ON else each for each in clauses] + nouns


def main(data: Path) -> None:
    network = Network("embedder", SETTINGS.models, silent)
    model = Pointing(network.folder, LAYERS, len(ANSWERS))
    for loss in model.fit(epochs(real_examples(data)), RATE, model.loss):
        print(f"loss {loss:.3f}", flush=True)
    examples = imitated(unlabelled_examples(data), model.tokenizer.get_vocab())
    save_head(HEAD, [network], DATA, **shrunk(model, examples, HEADS, NEURONS, SHRINKING_RATE))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
