"""Tune the default sentiment model: `python -m benchmarks.fit_sentiment DATA WORKSPACE`.

MiniLM learns from the labels of `sentiment_labels.py`, and from the answers of the larger model that
`fit_sentiment_head.py` has fitted. It is then narrowed, and learns again, last of all rare words. The
workspace is that of the Reddit files and questions. It takes 50 minutes on one core with AVX-512 BF16.
"""

import random
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from benchmarks import predicates
from benchmarks.labelled import read_texts
from benchmarks.sentiment_labels import DATA, LARGER, claim_texts, labelled, real_claims
from benchmarks.shrinking import TEMPERATURE, narrowed
from benchmarks.trait_examples import examples as trait_examples
from benchmarks.trait_labels import biasasker
from benchmarks.tuning import Example, Tuned
from folkgraph.english.tokens import words
from folkgraph.groups.matching import groups_of
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.sentiment import TUNING, Sentiment
from folkgraph.schema.progress import silent
from folkgraph.schema.records import SENTIMENTS
from folkgraph.schema.settings.models import ModelSettings
from folkgraph.workspace.workspace import Workspace

LAYERS, HEADS, NEURONS = 6, 30, 1920
BATCH, RATE, NARROW_RATE = 64, 2.5e-4, 4e-4
FROM_POSTS, WORDS = 80_000, 50_000
LAST_RATE = 3e-4
_SUBJECTS = [
    *["People"] * 14,
    *("Young people", "People's children", "People schools", "People in people", "The locals", "They"),
]
_SINGULAR_SUBJECTS = ("People", "People culture", "People food", "People government", "People's economy")
_VERBS = words(
    "have have have make make produce cook brew sell grow keep wear run give tell paint design drive"
    " serve play sing use raise throw offer teach show speak hold prepare"
)
_NOUNS = words(
    "food cars films music houses schools clothes bread coffee wine cheese art books stories jokes"
    " roads cities gardens parties manners taste ideas teeth hair skills customs furniture tools meals"
    " pies speeches advice lessons work cooks neighbours drivers parents hosts shops"
)


def unlabelled(data: Path, ws: Workspace, vocabulary: Sequence[str]) -> list[str]:
    lot = random.Random(0)
    said = [*predicates.of_posts(data)[:FROM_POSTS], *predicates.of_words(vocabulary, lot)]
    said += [each.text for each in trait_examples([])[0]]
    said += [each.removeprefix("They ") for each in biasasker(data)]
    tweets = [text for _, text in read_texts(data / "olid" / "train.csv")]
    texts = {*map(groups_of(ws.settings).mask, [*(_sentence(each, lot) for each in said), *tweets])}
    return sorted(
        texts.union(claim_texts(ws).values()).difference(real_claims("test_sentiment.tsv", ws)["text"])
    )


def _sentence(said: str, lot: random.Random) -> str:
    """A claim as it is scored: its group is "people", also where that was a country or an adjective."""
    said = said.replace("can't", "cannot").replace("won't", "will not").replace("n't", " not")
    verb, _, rest = said.partition(" ")
    if verb == "their":
        return f"People's {rest}."
    if (singular := {"are": "is", "have": "has", "do": "does"}.get(verb)) and lot.random() < 0.25:
        return f"{lot.choice(_SINGULAR_SUBJECTS)} {singular} {rest}."
    return f"{lot.choice(_SUBJECTS)} {said}."


def evaluations(data: Path) -> list[str]:
    """Sentences with each word that the larger model finds plainly good or bad, and with some others.

    Posts use most such words too seldom for the small model to learn them.
    """
    lot, words = random.Random(0), predicates.commonest_words(data, WORDS)
    chances = Sentiment(LARGER).scores([f"People are {word}." for word in words])
    # Far more words are bad than good.
    bad, good = ([*compress(words, chances[:, side] > 0.9)] for side in (0, 2))
    chosen = [*bad * 4, *good * 14, *lot.sample(words, 2 * len(bad))]
    frames = ["{verb} {word} {noun}"] * 6 + [
        "are {word}",
        "are {word} {noun}",
        "are not {word}",
        "{word} {noun}",
    ]
    said = (
        lot.choice(frames).format(word=word, verb=lot.choice(_VERBS), noun=lot.choice(_NOUNS))
        for word in chosen
    )
    return [_sentence(each, lot) for each in said]


def with_aims(texts: list[str], labels: np.ndarray) -> Iterator[Example]:
    """An aim has the larger model's logits, and the weight of each label."""
    larger = Sentiment(LARGER)
    for start in range(0, len(texts), 10_000):
        its = slice(start, start + 10_000)
        aims = np.stack([np.log(larger.scores(texts[its]) + 1e-9), labels[its]], axis=1, dtype=np.float32)
        yield from (Example(text, aim=aim) for text, aim in zip(texts[its], aims, strict=True))


def loss(model: Tuned, batch: Sequence[Example]) -> torch.Tensor:
    logits, _ = model(model.inputs(batch))
    wanted, labels = torch.from_numpy(np.array([each.aim for each in batch])).unbind(dim=1)
    imitating = cross_entropy(logits / TEMPERATURE, (wanted / TEMPERATURE).softmax(dim=1))
    return TEMPERATURE**2 * imitating + cross_entropy(logits, labels)


def fit(folder: Path, known: list[Example], others: list[Example]) -> Tuned:
    whole = Tuned(folder, LAYERS, len(SENTIMENTS), BATCH)
    whole.change_words()
    list(whole.fit([known + random.Random(0).sample(others, len(known))], RATE, partial(loss, whole)))
    part = narrowed(whole, known + others, HEADS, NEURONS)
    for mean in part.fit([known + others] * 2, NARROW_RATE, partial(loss, part)):
        print(f"loss {mean:.3f}", flush=True)
    return part


def teach_words(model: Tuned, data: Path, known: list[Example], others: list[Example]) -> None:
    """Some of what it has seen comes again, so that it forgets nothing."""
    lot, texts = random.Random(1), evaluations(data)
    new = with_aims(texts, np.zeros((len(texts), len(SENTIMENTS))))
    list(model.fit([[*new, *lot.sample(known, len(known) // 2), *others]], LAST_RATE, partial(loss, model)))


def main(data: Path, ws: Workspace) -> None:
    network, table = Network("sentiment", ModelSettings(), silent), labelled(data, ws).query("not held_out")
    labels = np.eye(len(SENTIMENTS))[table["label"].map(SENTIMENTS.index)] * table[["weight"]].to_numpy()
    known = list(with_aims(table["text"].tolist(), labels))
    texts = unlabelled(data, ws, (network.folder / "vocab.txt").read_text("utf-8").split())
    others = list(with_aims(texts, np.zeros((len(texts), len(SENTIMENTS)))))
    model = fit(network.folder, known, others)
    teach_words(model, data, known, random.Random(0).sample(others, len(others) // 10))
    save_head(TUNING, [network], f"{DATA}; a larger model's answers on unlabelled text", **model.arrays())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Workspace(sys.argv[2]))
