"""Whose voice each statement is.

An author is one voice, and so is a post without one. A statement that stands in a copy of an earlier post's
text has that post's voice instead. Only that statement does: the copier's other posts remain their own, so
copying never joins two people.
"""

from pathlib import Path

from folkgraph.ingest.stage import Run

RULES = Path(__file__).with_name("voices.sql")


def tell_voices(run: Run) -> None:
    run.db.execute(RULES.read_text(encoding="utf-8"))
