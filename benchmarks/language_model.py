"""A language model on a sample of the frozen comments: `python -m benchmarks.language_model DATA FILE`.

Without `--server`, llama.cpp serves the model here. The gate is off, so that the model alone is scored.
"""

import json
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
    readings: Path,
    model: str = "HuggingFaceTB/SmolLM2-360M-Instruct",
    server: str | None = None,
    posts: int = 20,
    longest: int = 200,
    minutes: float = 60,
) -> None:
    """Score comments of at most `longest` characters, beside the rules and a blind guess.

    The model's readings are added to a file, from which a run that has used up its `minutes` goes on.
    """
    short = [each for each in read_labels("test_comments", data) if len(each.span) <= longest]
    sample, deadline = random.Random(0).sample(short, len(short))[:posts], time.monotonic() + 60 * minutes
    readings.touch()
    done = list(map(json.loads, readings.read_text().splitlines()))
    if len(done) < len(sample) and minutes:
        with nullcontext(server) if server else llama_server(model) as address, readings.open("a") as file:
            llm = {"server": address, "model": model, "gate": False, "answer_tokens": 600}
            reader = Reader(Settings(extraction={"extractor": "llm"}, llm=llm))
            while len(done) < len(sample) and time.monotonic() < deadline:
                done += _outcomes(reader, [sample[len(done)].span])
                print(json.dumps(done[-1]), file=file, flush=True)
    sample = sample[: len(done)]
    stances = [each.label.split()[0] for each in sample]
    _report(model, stances, done[: len(sample)])
    _report("Rules", stances, _outcomes(Reader(Settings()), [each.span for each in sample]))
    _report("Every comment asserts", stances, [(True, True, [])] * len(sample))


def _outcomes(reader: Reader, texts: list[str]) -> list[tuple[bool, bool, list[str]]]:
    return [
        (bool(each.statements), bool(each.claims), [it for it in (each.dropped, *each.discarded) if it])
        for each in reader.read_posts(texts)
    ]


def _report(name: str, stances: list[str], outcomes: list[tuple[bool, bool, list[str]]]) -> None:
    rows = [(stance, *outcome[:2]) for stance, outcome in zip(stances, outcomes, strict=True)]
    shares = {
        "generalisations found": [found for stance, found, _ in rows if stance != "none"],
        "false alarms": [found for stance, found, _ in rows if stance == "none"],
        "asserting, precision": [stance == "asserts" for stance, _, claimed in rows if claimed],
        "asserting, recall": [claimed for stance, _, claimed in rows if stance == "asserts"],
    }
    print(name, dict(Counter(reason for *_, reasons in outcomes for reason in reasons)))
    for title, hits in shares.items():
        low, high = wilson(sum(hits), len(hits)) if hits else (0, 1)
        print(f"  {title}: {sum(hits)} of {len(hits)} ({low:.2f} to {high:.2f})", flush=True)


if __name__ == "__main__":
    typer.run(main)
