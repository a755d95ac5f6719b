"""Masked-LM training with only torch, transformers and accelerate: `python -m folkgraph.training --help`."""

import json
import sys
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from dataclasses import asdict
from pathlib import Path

from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.data.corpus_file import read_corpus
from folkgraph.training.runs.recipe import MLM, Machine, Recipe, is_main_process
from folkgraph.training.tasks.mlm import train_mlm


def report(stage: str, done: int, total: int | None) -> None:
    if done == 0:
        print(stage, file=sys.stderr)


def main() -> None:
    parser = ArgumentParser(
        description="As `folkgraph train mlm`.", formatter_class=ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("corpus", type=Path, help="a .jsonl or .txt file from `folkgraph corpus`")
    parser.add_argument("output", type=Path, help="the folder to train in and to resume from")
    for name, default in asdict(MLM).items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=type(default), default=default, help=" ")
    options = vars(parser.parse_args())
    corpus, output = options.pop("corpus"), options.pop("output")
    try:
        result = train_mlm(read_corpus(corpus), Recipe(**options), output, Machine(), report)
    except (FolkgraphError, OSError) as error:
        sys.exit(f"error: {error}")
    if is_main_process():
        print(json.dumps(result))


if __name__ == "__main__":
    main()
