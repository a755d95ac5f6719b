"""Candidate sentences to scored claims, against the paper's recipe.

The baseline is the paper's templates as a filter, Stanford OpenIE, the same embedder and T5 in fp32 batches
of 64 sorted by length, and community_detection. Four layers of the entailment model stand in for the twelve
of the paper's sentiment model. Both sides start with their models loaded and nothing cached. The baseline is
not charged for turning questions into statements: it is handed folkgraph's, where there is one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import duckdb
import numpy as np

from benchmarks.harness import Comparison, timed
from folkgraph.english.tokens import words
from folkgraph.english.verbalize import verbalize
from folkgraph.extraction.grammar.templates import SLOT, TEMPLATES
from folkgraph.extraction.openie.client import OpenIE
from folkgraph.extraction.reader import Reader
from folkgraph.extraction.sentences import post_sentences
from folkgraph.groups.matching import groups_of
from folkgraph.ingest.clusters import cluster, contradictions
from folkgraph.models.backends.interface import apply_head
from folkgraph.models.download import hub
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.sentiment import HEAD, Sentiment
from folkgraph.schema.settings.root import Settings

SETTINGS = Settings(models={"device": "cpu"}, entities={"base": "stereokg"})
GROUPS = groups_of(SETTINGS)
TEMPLATES_ONLY = Settings(
    models=SETTINGS.models, entities=SETTINGS.entities, extraction={"templates_only": True}
)
SIZES = {"questions": 4000, "Reddit sentences": 10_000}
_PRONOUNS = {"i", "you", "he", "she", "we", "me", "him", "her", "us"}
_WARM_UP = [
    f"Germans {verb} {number} cars." for number in range(50) for verb in ("love", "like", "really love")
]
_TEXTS = {
    "questions": "SELECT text FROM read_csv('{}/group_questions/questions.csv')",
    "Reddit sentences": """
        SELECT concat_ws(E'\\n', title, selftext, body) AS text FROM read_ndjson(
            '{}/reddit_*/*.ndjson.zst', columns = {{title: 'STRING', selftext: 'STRING', body: 'STRING'}})
    """,
}


def candidates(query: str, size: int) -> list[str]:
    """Distinct sentences, without those that folkgraph would drop unread for their length."""
    texts = (
        duckdb.connect()
        .execute("SET enable_progress_bar = false")
        .execute(
            f"FROM ({query}) WHERE regexp_matches(text, ?) ORDER BY md5(text) LIMIT ?",
            [GROUPS.pattern, 2 * size],
        )
        .fetchall()
    )
    every = (sentence.text for post in post_sentences([text for (text,) in texts]) for sentence in post)
    found = dict.fromkeys(filter(GROUPS.named_in, every))
    return [sentence for sentence in found if sentence.count(" ") < SETTINGS.extraction.max_words][:size]


def folkgraph(extractor: Reader, sentences: list[str]) -> int:
    """The stages up to sentiment, without the workspace."""
    counts = Counter(claim.triple for reading in extractor.read_posts(sentences) for claim in reading.claims)
    triples, weights = np.array(list(counts)), np.array(list(counts.values()))
    texts = np.array(list(map(verbalize, triples)), object)
    vectors = Embedder(SETTINGS.models).embed(list(texts))
    entities = np.array([triple.entity for triple in triples])
    labels = np.zeros(len(triples), int)
    for number, entity in enumerate(set(entities)):
        its = entities == entity
        labels[its] = number * len(triples) + cluster(triples[its], vectors[its], weights[its], SETTINGS)
    contested = np.bincount(labels)[labels] > 1
    scores = np.zeros(len(triples))
    scores[contested] = Acceptability(SETTINGS.models).scores(list(texts[contested]))
    chosen = np.array(list({labels[index]: index for index in scores.argsort()}.values()))
    for entity in set(entities):
        its = chosen[entities[chosen] == entity]
        contradictions(triples[its], vectors[its], SETTINGS)
    return len(Sentiment(SETTINGS.models).scores([GROUPS.mask(text) for text in texts[chosen]]))


class Recipe:
    def __init__(self) -> None:
        from folkgraph.models.backends.pytorch import PyTorch

        models = SETTINGS.models.model_copy(update={"precision": "fp32"})
        aliases = {re.escape(alias.lower()) for entity in GROUPS.entities for alias in entity.aliases}
        subject = rf"(?:the )?(?:{'|'.join(sorted(aliases))})(?: people)?"
        templates = (template.lower().replace(SLOT.lower(), subject) for template in TEMPLATES)
        self.templates = re.compile(rf"\b(?:{'|'.join(templates)})\b")
        self.openie = OpenIE(SETTINGS)
        self.embedder = PyTorch(hub.fetch(models.embedder), "embed", models).model
        self.judge = PyTorch(hub.fetch(models.acceptability), "judge", models)
        self.encoder = PyTorch(hub.fetch(models.entailment), "pool", models)

    def __call__(self, sentences: dict[str, str]) -> int:
        """Each sentence comes with its statement."""
        from sentence_transformers.util import community_detection

        statements = [said for sentence, said in sentences.items() if self.templates.search(sentence.lower())]
        by_entity = defaultdict(dict)
        for statement, triples in zip(statements, self.openie.triples(statements), strict=True):
            kept = [
                each
                for each in triples
                if GROUPS.mentioned(each[0]) and _PRONOUNS.isdisjoint(words(" ".join(each)))
            ]
            if kept:  # only its longest triple, which spares the acceptability model the others
                longest = max(kept, key=lambda each: len(" ".join(each)))
                by_entity[GROUPS.mentioned(longest[0])[-1]][statement] = " ".join(longest)
        claims, clusters = [], []
        useful = [statement for triple_of in by_entity.values() for statement in triple_of]
        vectors = dict(zip(useful, self.embedder.encode(useful, batch_size=64), strict=True))
        for triple_of in by_entity.values():
            texts = list(triple_of.values())
            found = community_detection(np.array([vectors[statement] for statement in triple_of]), 0.82, 2)
            clusters += [[texts[index] for index in members] for members in found]
            claims += [texts[index] for index in set(range(len(texts))).difference(*found)]
        scores = self.acceptability({text for members in clusters for text in members})
        claims += [max(members, key=scores.get) for members in clusters]
        self.sentiment({GROUPS.mask(claim) for claim in claims})
        return len(claims)

    def acceptability(self, texts: set[str]) -> dict[str, float]:
        scores = {}
        for batch, inputs in _padded(self.judge.tokenizer, texts, "cola sentence: "):
            start = inputs["input_ids"][:, :1] * 0
            logits = self.judge.model(**inputs, decoder_input_ids=start).logits[
                :, 0, self.judge.verdict_ids()
            ]
            scores |= zip(batch, logits.softmax(dim=1)[:, 1].tolist(), strict=True)
        return scores

    def sentiment(self, texts: set[str]) -> None:
        for _, inputs in _padded(self.encoder.tokenizer, texts):
            mask = inputs["attention_mask"][..., None]
            states = (self.encoder.model(**inputs).last_hidden_state * mask).sum(dim=1) / mask.sum(dim=1)
            apply_head(states.numpy(), np.load(HEAD))


def _padded(tokenizer, texts: set[str], prefix: str = ""):
    ordered: Sequence[str] = sorted(texts, key=len)
    for start in range(0, len(ordered), 64):
        batch = ordered[start : start + 64]
        yield batch, tokenizer([prefix + text for text in batch], padding=True, return_tensors="pt")


def run(data: Path, scale: float) -> list[Comparison]:
    import torch

    torch.set_grad_enabled(False)
    readers, recipe = (Reader(TEMPLATES_ONLY), Reader(SETTINGS)), Recipe()
    folkgraph(readers[1], _WARM_UP)
    recipe({f"Why do {text} {turn}": text for text in _WARM_UP for turn in range(4)})
    goal = 5 if torch.backends.cpu.get_cpu_capability() == "AVX512" else 3
    comparisons = []
    for name, query in _TEXTS.items():
        sentences = candidates(query.format(data), round(SIZES[name] * scale))
        runs = [timed(partial(folkgraph, reader, sentences)) for reader in readers]
        readings = zip(sentences, readers[1].read_posts(sentences), strict=True)
        statements = {text: its.claims[0].statement if its.claims else text for text, its in readings}
        baseline, theirs = timed(partial(recipe, statements))
        for (seconds, ours), how, its_goal in zip(
            runs, ("by the templates", "all read"), (goal, None), strict=True
        ):
            check = f"{ours:,} claims against {theirs:,}; the row model_quality compares the scores with fp32"
            work = f"{len(sentences):,} {name} to scored claims, {how}"
            comparisons.append(Comparison(work, "the paper's recipe", seconds, baseline, its_goal, check))
    return comparisons
