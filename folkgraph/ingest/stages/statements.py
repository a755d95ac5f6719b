"""From posts to statements: the passages that are worth reading, and what the extractor finds in them."""

from functools import partial

import pyarrow as pa

from folkgraph.extraction.reader import Reader
from folkgraph.ingest.rows import STATEMENT, statement_row
from folkgraph.ingest.stage import Run, TextStage
from folkgraph.schema.identifiers import digest
from folkgraph.schema.records import Passage, Reading
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.cache import Row
from folkgraph.workspace.fingerprints import code_fingerprint

READING = STATEMENT.append(pa.field("dropped", pa.string()))


def passages(settings: Settings, inputs: str, outputs: str) -> TextStage:
    code = code_fingerprint("folkgraph.extraction", "folkgraph.english", "folkgraph.groups")
    return TextStage(
        "Finding candidate sentences",
        inputs,
        outputs,
        digest(code, Reader(settings).fingerprint),
        pa.schema({"passage": pa.string(), "dropped": pa.string()}),
        partial(_passages, settings),
        shard_size=6_000,
        parallel=True,
        by_groups=True,
    )


def list_candidates(run: Run) -> None:
    """The `candidates` are the passages that are to be read. The others are only counted."""
    run.db.execute("""
        CREATE TABLE candidates AS SELECT id AS post, md5(passage) AS key, passage AS text
        FROM posts JOIN passages USING (key) WHERE passage IS NOT NULL;
        CREATE TABLE outcomes AS SELECT dropped, count(*) AS number
        FROM posts JOIN passages USING (key) WHERE passage IS NULL GROUP BY ALL;
        CREATE VIEW unread AS SELECT unnest(range(number)) FROM outcomes WHERE dropped IS NOT NULL;
    """)
    reasons = run.db.execute("SELECT coalesce(dropped, 'no_entity'), number FROM outcomes")
    run.dropped.update(dict(reasons.fetchall()))


def readings(settings: Settings, inputs: str, outputs: str) -> TextStage:
    """A passage holds its context, so its key covers that too."""
    return TextStage(
        "Extracting statements",
        inputs,
        outputs,
        digest(Reader(settings).fingerprint, STATEMENT, code_fingerprint("folkgraph.groups")),
        READING,
        partial(_readings, settings),
        shard_size=2_000,
        fetch=lambda progress: Reader(settings, progress).prepare(),
        parallel=True,
        by_groups=True,
    )


def collect(run: Run) -> None:
    """`found` has the statements of every stance. A post that repeats a sentence says it once."""
    run.db.execute("""
        CREATE VIEW outcomes AS
        SELECT post, readings.* EXCLUDE (key) FROM candidates JOIN readings USING (key);
        CREATE TABLE found AS SELECT * EXCLUDE (dropped) FROM outcomes WHERE triple IS NOT NULL;
        DELETE FROM found WHERE rowid IN (
            SELECT rowid FROM found SEMI JOIN (
                SELECT post, triple, sentence FROM found GROUP BY ALL HAVING count(*) > 1
            ) USING (post, triple, sentence)
            QUALIFY row_number() OVER (PARTITION BY post, triple, sentence ORDER BY found) > 1
        );
    """)
    reasons = run.db.execute("SELECT dropped, count(*) FROM outcomes WHERE dropped IS NOT NULL GROUP BY ALL")
    run.dropped.update(dict(reasons.fetchall()))


def _passages(settings: Settings, texts: list[str]) -> list[list[Row]]:
    return [
        [{"dropped": each.dropped} if each.dropped else {"passage": each.packed} for each in its]
        for its in Reader(settings).passages(texts)
    ]


def _readings(settings: Settings, packed: list[str]) -> list[list[Row]]:
    asked = list(map(Passage.unpack, packed))
    return list(map(reading_rows, asked, Reader(settings).read(asked)))


def reading_rows(passage: Passage, reading: Reading) -> list[Row]:
    rows = [statement_row(statement, passage.text) for statement in reading.statements]
    return rows + [{"dropped": reason} for reason in (reading.dropped, *reading.discarded) if reason]
