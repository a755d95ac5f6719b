"""A language model on a sample of the frozen comments: `python -m benchmarks.language_model DATA`.

Without `--server`, llama.cpp serves the model here. The gate is off, so that the model alone is scored.
"""

import random
import time
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import typer

from benchmarks.labelled import read_labels
from folkgraph.analysis.intervals import wilson
from folkgraph.extraction.reader import Reader
from folkgraph.schema.settings.root import Settings
from tests.models.llama import llama_server


def main(
    data: Path,
    model: str = "HuggingFaceTB/SmolLM2-360M-Instruct",
    server: str | None = None,
    posts: int = 20,
    longest: int = 200,
    answer_tokens: int = 600,
) -> None:
    """Score `posts` comments of at most `longest` characters, beside the rules and a blind guess."""
    short = [each for each in read_labels("test_comments", data) if len(each.span) <= longest]
    sample = random.Random(0).sample(short, min(posts, len(short)))
    texts, stances = [each.span for each in sample], [each.label.split()[0] for each in sample]
    _report("Every comment asserts", stances, [True] * len(texts), [True] * len(texts))
    with nullcontext(server) if server else llama_server(model) as address:
        llm = {
            "server": address,
            "model": model,
            "gate": False,
            "requests": 1,
            "answer_tokens": answer_tokens,
        }
        for name, extractor in (("Rules", "rules"), (model, "llm")):
            start = time.perf_counter()
            readings = Reader(Settings(extraction={"extractor": extractor}, llm=llm)).read_posts(texts)
            _report(
                name, stances, [bool(it.statements) for it in readings], [bool(it.claims) for it in readings]
            )
            reasons = Counter(reason for it in readings for reason in (it.dropped, *it.discarded) if reason)
            print(
                f"  {time.perf_counter() - start:.0f} s; dropped: {dict(reasons.most_common())}", flush=True
            )


def _report(name: str, stances: list[str], found: list[bool], claimed: list[bool]) -> None:
    rows = list(zip(stances, found, claimed, strict=True))
    shares = {
        "generalisations found": [found for stance, found, _ in rows if stance != "none"],
        "false alarms": [found for stance, found, _ in rows if stance == "none"],
        "asserting, precision": [stance == "asserts" for stance, _, claimed in rows if claimed],
        "asserting, recall": [claimed for stance, _, claimed in rows if stance == "asserts"],
    }
    print(name)
    for title, hits in shares.items():
        low, high = wilson(sum(hits), len(hits)) if hits else (0, 1)
        print(f"  {title}: {sum(hits)} of {len(hits)} ({low:.2f} to {high:.2f})", flush=True)


if __name__ == "__main__":
    typer.run(main)
