"""Running `folkgraph rate`, and filling in its sheets."""

import csv
import json

from typer.testing import CliRunner

from folkgraph.cli.app import app

SCALES = {"COH": 2, "COM": 2, "DOM": 2, "CR1": 1, "CR2": 4}


def run(ws, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "-w", str(ws.root)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def run_json(ws, *arguments):
    return json.loads(run(ws, *arguments, "--json").stdout)


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def write(path, rows, **dialect):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def random_scores(dice):
    """Mostly the top of each scale, so that some claims succeed and some do not."""
    return {scale: dice.choice([top, dice.randint(0, top)]) for scale, top in SCALES.items()}
