"""The sandbox's judge: `python -m benchmarks.judge score|rank|fit DATA`."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import typer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.sandbox_posts import reddit_posts, topic_keywords
from folkgraph.models.backends.network import Network
from folkgraph.models.heads import save_head
from folkgraph.models.roles.colbert import ColBERT
from folkgraph.models.roles.judge import POST_CHARACTERS, Judge
from folkgraph.models.roles.topicality import HEAD, Topicality, topic_embedder
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import silent
from folkgraph.schema.settings.root import Settings
from folkgraph.splits.corpus.identification import identifies, phrase_pattern
from folkgraph.splits.corpus.nearness import nearness
from folkgraph.splits.corpus.relevance import colbert_scores
from folkgraph.splits.meanings import Meanings

#: Model-labelled. A case is the hash of a post's id, the phrase or topic asked about, and the answer.
#: The cases of `topic_fitting` share no topic with those of `topic`.
LABELS = Path(__file__).with_name("judge_labels.json")

#: The fitted probability from which a post counts as on topic. It gave the best F1 in cross-validation.
THRESHOLD = 0.4

app = typer.Typer()


@app.command()
def score(data: Path, model: str = Settings().models.judge) -> None:
    """Precision, recall and F1 on 200 cases of each task, which played no part in choosing or fitting."""
    settings, keywords = Settings.model_validate({"models": {"judge": model}}), topic_keywords(data)
    cases = _cases(data)
    judges: dict[tuple[str, str], Callable[[str, list[str]], list[float]]] = {
        ("identification", "the judge"): lambda phrase, posts: identifies(
            Judge(settings), phrase_pattern([phrase]), posts
        ),
        ("topic", "the judge"): lambda name, posts: Topicality(settings, name, keywords[name]).probabilities(
            posts
        ),
        ("topic", "without the embedding"): lambda name, posts: Topicality(settings, name, ()).verdicts(
            posts
        ),
    }
    for (task, name), judge in judges.items():
        groups = cases[task].groupby("subject")["text"]
        said = groups.transform(lambda posts, judge=judge: judge(posts.name, list(posts))) >= 0.5
        _report(f"{task}, {name}", said, cases[task]["label"])
    for task in ("identification", "topic"):
        _report(f"{task}, always yes", cases[task]["label"] | True, cases[task]["label"])


@app.command()
def rank(data: Path) -> None:
    """How well each `splits.ranking` puts the posts on a topic above those that only hold a keyword."""
    settings, keywords, cases = Settings(), topic_keywords(data), _cases(data)["topic_fitting"]
    meanings, posts = Meanings(topic_embedder(settings)), list(cases["text"].str[:POST_CHARACTERS])
    colbert, passage = ColBERT(settings.models), settings.splits.passage

    def by_words(own: pd.Series) -> np.ndarray:
        direction = Topicality(settings, own.name, keywords[own.name]).direction()
        return nearness(posts, direction, meanings)[own.index]

    def by_colbert(own: pd.Series) -> list[float]:
        return colbert_scores(colbert, own.name, keywords[own.name], passage, list(own))

    for name, ranking in (("words", by_words), ("colbert", by_colbert)):
        scores = cases.groupby("subject")["text"].transform(ranking)
        print(f"{name}, {len(cases)} cases: AUC {roc_auc_score(cases['label'], scores):.3f}", flush=True)


@app.command()
def fit(data: Path) -> None:
    """Write the head that joins the default judge's and the default embedder's views of a post."""
    keywords, cases = topic_keywords(data), dict(list(_cases(data)["topic_fitting"].groupby("subject")))
    topics = {name: Topicality(Settings(), name, keywords[name]) for name in cases}
    for topic in topics.values():
        topic.centre = 0
    centre, rows = np.mean([topic.direction() for topic in topics.values()], axis=0), []
    for name, topic in topics.items():
        topic.centre, posts = centre, list(cases[name]["text"])
        rows.append(np.column_stack([topic.log_odds(posts), topic.cosines(posts), np.ones(len(posts))]))
    signals = np.concatenate(rows)
    weights = LogisticRegression(C=1000, fit_intercept=False).fit(signals, pd.concat(cases)["label"]).coef_[0]
    weights[-1] -= np.log(THRESHOLD / (1 - THRESHOLD))
    networks = [Network(role, Settings().models, silent) for role in ("judge", "embedder")]
    save_head(HEAD, networks, "Reddit posts, model-labelled", centre=centre, weights=weights)
    print(f"{len(signals)} cases of {len(topics)} topics give the weights {weights.round(3)}")


def _cases(data: Path) -> dict[str, pd.DataFrame]:
    posts = pd.concat(reddit_posts(data / folder) for folder in ("reddit_college", "reddit_top_2013"))
    texts = dict(zip(map(digest, posts["id"]), posts["text"], strict=True))
    return {
        task: pd.DataFrame(
            [(texts[key], *rest) for key, *rest in cases], columns=["text", "subject", "label"]
        )
        for task, cases in json.loads(LABELS.read_bytes()).items()
    }


def _report(title: str, said: pd.Series, truth: pd.Series) -> None:
    right = (said & truth).sum()
    figures = right / said.sum(), right / truth.sum(), 2 * right / (said.sum() + truth.sum())
    print(f"{title}, {len(truth)} cases:", "P {:.3f}, R {:.3f}, F1 {:.3f}".format(*figures), flush=True)


if __name__ == "__main__":
    app()
