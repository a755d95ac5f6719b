"""Reading the candidates with a language model, in place of `statements.readings`.

Its answers are paid for, so they are cached as they came, and are read anew in every build.
"""

from collections import Counter
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.extraction.llm.answers import UNCLEAR
from folkgraph.extraction.llm.extractor import Estimate, LanguageModelExtractor
from folkgraph.extraction.llm.questions import Question
from folkgraph.extraction.normalise import normalise
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.statements import READING, reading_rows
from folkgraph.schema.records import Passage
from folkgraph.workspace.cache import text_key
from folkgraph.workspace.engine import literal

_AT_ONCE = 20_000  # passages


def read(run: Run) -> None:
    extractor, schema = _extractor(run), READING.insert(0, pa.field("key", pa.string()))
    run.define("readings", schema.empty_table())
    run.db.execute("CREATE TABLE asked (key STRING)")
    for keys, passages in _candidates(run):
        questions = extractor.questions(passages)
        readings = [normalise(each, "llm") for each in extractor.answer(questions, ask=not run.erasing)]
        run.unfinished |= any(reading.dropped in UNCLEAR for reading in readings)
        rows = [
            row | {"key": key}
            for key, passage, reading in zip(keys, passages, readings, strict=True)
            for row in reading_rows(passage, reading)
        ]
        run.db.from_arrow(pa.Table.from_pylist(rows, schema)).insert_into("readings")
        asked = [text_key(each.message) for each in questions if isinstance(each, Question)]
        run.db.execute("INSERT INTO asked SELECT unnest(?::STRING[])", [asked])
    assert extractor.answers.cache
    run.keep(extractor.answers.cache, "asked")


def estimate(run: Run) -> Estimate:
    unread = run.count("unread")
    extractor, totals = _extractor(run), Counter(posts=unread, held_back=unread)
    for _, passages in _candidates(run):
        totals.update(vars(extractor.estimate(passages)))
    return Estimate(**totals)


def _extractor(run: Run) -> LanguageModelExtractor:
    return LanguageModelExtractor(run.ws.settings, run.progress, run.ws.folder("cache"))


def _candidates(run: Run) -> Iterator[tuple[list[str], list[Passage]]]:
    file = run.scratch / "passages.parquet"
    run.db.execute(f"COPY (SELECT DISTINCT key, text FROM candidates ORDER BY key) TO {literal(file)}")
    for batch in pq.ParquetFile(file).iter_batches(_AT_ONCE):
        yield batch["key"].to_pylist(), list(map(Passage.unpack, batch["text"].to_pylist()))
