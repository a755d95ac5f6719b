"""Triviality, against scoring one lexicon at a time in fp32."""

import json
import random
import tempfile
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from benchmarks.harness import Comparison, timed
from benchmarks.sandbox_posts import topic_keywords
from folkgraph.models.backends import runtime
from folkgraph.models.download import hub
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import paper_demographics
from folkgraph.splits.hypotheses.triviality import trivialities
from folkgraph.workspace.workspace import Workspace

LEXICA = 500


def run(data: Path, scale: float) -> list[Comparison]:
    chance, topics = random.Random(0), list(topic_keywords(data).values())
    seeds = [demographic.seed_terms for demographic in paper_demographics().values()]
    cases = [
        (chance.sample(chance.choice(topics), chance.randint(5, 15)), chance.choice(seeds))
        for _ in range(max(1, int(LEXICA * scale)))
    ]
    reference = list(map(json.loads, (data / "splits/triviality_reference.jsonl").read_text().splitlines()))
    with tempfile.TemporaryDirectory() as folder:
        work = Context(Workspace(folder))
        # This also loads the model, which the baseline's time leaves out too.
        scored = trivialities(work, [(each["lexicon"], each["seed_terms"]) for each in reference])
        seconds, ours = timed(lambda: trivialities(work, cases))
        checkpoint = hub.fetch(work.ws.settings.models.triviality)
    runtime.quiet()
    tokenizer, model = AutoTokenizer.from_pretrained(checkpoint), AutoModel.from_pretrained(checkpoint)

    @torch.inference_mode()
    def vectors(terms: list[str]) -> torch.Tensor:
        return model(**tokenizer(", ".join(terms), return_tensors="pt")).last_hidden_state[0]

    def one_at_a_time(lexicon: list[str], seed_terms: list[str]) -> float:
        tokens, basis = vectors(lexicon), torch.linalg.qr(vectors(seed_terms).T).Q
        return float((tokens @ basis).norm(dim=1).sum() / tokens.norm(dim=1).sum())

    one_at_a_time(*cases[0])
    baseline_seconds, theirs = timed(lambda: [one_at_a_time(*case) for case in cases])
    off = np.abs(np.subtract(scored, [each["triviality"] for each in reference])).max()
    return [
        Comparison(
            work=f"Score the triviality of {len(cases):,} distinct lexica, cold cache",
            baseline="transformers in fp32, a lexicon and its seed terms at a time",
            seconds=seconds,
            baseline_seconds=baseline_seconds,
            goal=5,
            check=f"within {np.abs(np.subtract(ours, theirs)).max():.4f} of the baseline, "
            f"and within {off:.4f} of the SPLITS! authors' code on their {len(reference)} lexica",
        )
    ]
