"""Fit the network of `folkgraph.extraction.screen`: `python -m benchmarks.fit_screen DATA`.

It learns what the rest of the extractor makes of unlabelled sentences, so fit it after `fit_meaning`.
"""

import random
import sys
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from benchmarks.clauses import SETTINGS, unscreened
from benchmarks.labelled import is_held_out, read_texts
from benchmarks.written_posts import written_comments, written_posts
from folkgraph.extraction.candidates import Named, sentence_passages
from folkgraph.extraction.screen.promise import NETWORK
from folkgraph.extraction.screen.windows import FIRST_WORDS, WIDTH, Vocabulary, tokens, windows
from folkgraph.groups.matching import groups_of
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.schema.progress import silent

#: At most so many posts that name a group are drawn from each file.
DRAWN = {
    "reddit_college/comments.ndjson.zst": 90_000,
    "reddit_college/submissions.ndjson.zst": 6_000,
    "reddit_misc/comments.ndjson.zst": 15_000,
    "reddit_politics_2016/comments.ndjson.zst": 30_000,
    "reddit_politics_2016/submissions.ndjson.zst": 18_000,
    "reddit_top_2013/submissions.ndjson.zst": 60_000,
    "group_questions/questions.csv": 9_000,
    "redditbias/annotated.csv.zst": 15_000,
    "olid/train.csv": 9_000,
    "wsf/wsf.csv": 6_000,
}
COMMONEST_WORDS, DIMENSIONS, HIDDEN = 20_000, 32, 128
EPOCHS, BATCH = 3, 256
LEAST_REASONS = 200  # a rarer one is learnt as `not_general`


def drawn_posts(data: Path) -> list[str]:
    lot, groups = random.Random(0), groups_of(SETTINGS)
    posts = [post for post, _ in chain(written_posts(lot, 24), written_comments())]
    for file, size in DRAWN.items():
        texts = [text for _, text in read_texts(data / file) if len(text) < 3000 and not is_held_out(text)]
        naming = list(filter(groups.named_in, texts))
        posts += lot.sample(naming, min(size, len(naming)))
    return posts


def outcomes(posts: Sequence[str]) -> list[tuple[Named, str | None]]:
    """Each candidate sentence, with the reason why the extractor drops it, if it does."""
    extractor, sentences = unscreened(), []

    def let_all_pass(named: Sequence[Named]) -> list[None]:
        sentences.extend(named)
        return [None] * len(named)

    posts = [
        post
        for post, its in zip(posts, extractor.passages(posts), strict=True)
        if not any(each.dropped for each in its)
    ]
    passages = list(chain.from_iterable(sentence_passages(posts, groups_of(SETTINGS), let_all_pass)))
    return [(each, its.dropped) for each, its in zip(sentences, extractor.read(passages), strict=True)]


def word_vectors(sentences: Sequence[Named]) -> tuple[list[str], torch.Tensor]:
    """The encoder's commonest words and the sentences' own, each with the mean vector of its pieces."""
    folder = Network("embedder", SETTINGS.models, silent).folder
    tokenizer, table = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder).embeddings
    counts = Counter(word for each in sentences for word in set(tokens(each.text, each.mentions)))
    known = tokenizer.convert_ids_to_tokens(range(COMMONEST_WORDS))
    words = [word for word in known if word.isascii() and word.isalpha()]
    words += [word for word, count in counts.most_common() if count >= 25 and not word[0].isdigit()]
    words = list(dict.fromkeys([*FIRST_WORDS, *words]))
    pieces = tokenizer(words, add_special_tokens=False).input_ids
    vectors = torch.stack([table.word_embeddings.weight[its or [0]].mean(dim=0) for its in pieces]).detach()
    return words, (vectors - vectors.mean(dim=0)) / vectors.std()


class Screen(nn.Module):
    """A word's vector is its own plus a projection of the encoder's, so rare words resemble common ones."""

    def __init__(self, vectors: torch.Tensor, answers: int) -> None:
        super().__init__()
        self.vectors, self.projection = vectors, nn.Linear(vectors.shape[1], DIMENSIONS, bias=False)
        self.own = nn.Parameter(torch.zeros(len(vectors), DIMENSIONS))
        self.hidden, self.output = nn.Linear(WIDTH * DIMENSIONS, HIDDEN), nn.Linear(HIDDEN, answers)

    def table(self, words: torch.Tensor) -> torch.Tensor:
        return self.projection(self.vectors[words]) + self.own[words]

    def forward(self, rows: torch.Tensor, owners: torch.Tensor) -> torch.Tensor:
        """For each sentence, the log-probabilities of its places, weighted by their promise."""
        words, places = rows.unique(return_inverse=True)
        seen = nn.functional.dropout(nn.functional.embedding(places, self.table(words)).flatten(1), 0.1)
        chances = self.output(self.hidden(seen).relu()).log_softmax(dim=1)
        is_own = owners == owners.unique()[:, None]
        return chances[:, 0].detach().where(is_own, -torch.inf).softmax(dim=1) @ chances

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        """The first layer is rounded to whole numbers, and the second undoes their scale."""
        table = self.table(torch.arange(len(self.vectors)))
        scales = [127 / each.abs().max() for each in (table, self.hidden.weight)]
        return {
            "vectors": (table * scales[0]).round().to(torch.int8).numpy(),
            "hidden_weight": (self.hidden.weight.T * scales[1]).round().to(torch.int8).numpy(),
            "hidden_bias": (self.hidden.bias * scales[0] * scales[1]).round().numpy(),
            "output_weight": (self.output.weight / scales[0] / scales[1]).numpy(),
            "output_bias": self.output.bias.numpy(),
        }


def fit(examples: Sequence[tuple[Named, str | None]]) -> None:
    torch.manual_seed(0)
    sentences, lot = [each for each, _ in examples], np.random.default_rng(0)
    counts = Counter(reason for _, reason in examples if reason)
    reasons = [None, "not_subject"]
    reasons += sorted(
        reason for reason in counts if counts[reason] >= LEAST_REASONS and reason not in reasons
    )
    answers = torch.tensor([reasons.index(its if its in reasons else "not_general") for _, its in examples])
    words, vectors = word_vectors(sentences)
    rows, owners = (
        torch.tensor(each).long() for each in windows(sentences, groups_of(SETTINGS), Vocabulary(words))
    )
    model = Screen(vectors, len(reasons))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    batches = len(examples) // BATCH
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, EPOCHS * batches, pct_start=0.1)
    for _ in range(EPOCHS):
        dealt = torch.tensor(lot.permutation(len(examples)) % batches)[owners]
        for batch in dealt.argsort().split(dealt.bincount().tolist()):
            chances, wanted = model(rows[batch], owners[batch]), answers[owners[batch].unique()]
            # Whether there is a statement matters more than why there is none.
            either = torch.stack([chances[:, 0], chances[:, 1:].logsumexp(dim=1)], dim=1)
            loss = (
                nn.functional.nll_loss(either, wanted.clamp(max=1))
                + nn.functional.nll_loss(chances, wanted) / 3
            )
            loss.backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
    spelt = np.frombuffer(" ".join(words).encode(), np.uint8)
    data = "the extractor's own readings of Reddit, RedditBias, Quora, OLID and Stormfront posts"
    save_head(NETWORK, [], data, words=spelt, reasons=np.array(reasons[1:]), **model.arrays())


def main(data: Path) -> None:
    posts = drawn_posts(data)
    fit([each for start in range(0, len(posts), 2000) for each in outcomes(posts[start : start + 2000])])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
