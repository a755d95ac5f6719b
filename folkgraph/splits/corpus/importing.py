"""`splits import`: adding ready-labelled posts to the splits."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from folkgraph.extraction.sentences import BOT
from folkgraph.ingest.sources.discover import source_files
from folkgraph.schema.errors import FolkgraphError
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.tables import LABELLED, Labelling, read_labelled
from folkgraph.splits.forget import forgotten
from folkgraph.splits.hypotheses.batches import refresh
from folkgraph.splits.index.indexing import index_splits, stored_posts
from folkgraph.splits.index.store import OTHERS, Split, Splits, changing_splits, comparable, replace_splits
from folkgraph.workspace.engine import engine, literal
from folkgraph.workspace.tombstones import tombstones

#: The paper has 6 demographics and 89 topics. Far more means that a column is not what its name says.
MOST_SPLITS = 5000
LONGEST_NAME = 200


@dataclass(frozen=True)
class Imported:
    rows: int
    dropped: dict[str, int]
    splits: list[Split]  # those that the rows stand in, with the posts that they had before


def import_tables(context: Context, paths: Sequence[Path], labelling: Labelling) -> Imported:
    """Add posts to their splits. One that is there already is not added again."""
    ws, files = context.ws, source_files(paths)
    with changing_splits(ws) as scratch, engine(scratch) as db:
        for number, file in enumerate(files, 1):
            with pq.ParquetWriter(
                scratch / f"{number}.parquet", LABELLED.append(pa.field("signed", pa.bool_()))
            ) as writer:
                for posts in read_labelled(context, file, labelling):
                    writer.write_table(posts.append_column("signed", _signed_by_a_bot(posts)))
        db.execute(f"""
            CREATE VIEW rows AS
            SELECT * EXCLUDE (dropped), parse_filename(filename, true)::INTEGER AS source, CASE
                WHEN dropped IS NOT NULL THEN dropped
                WHEN signed THEN 'bot'
                WHEN coalesce(demographic, '') = '' THEN 'no_demographic'
                WHEN coalesce(topic, '') = '' THEN 'no_topic'
                WHEN {forgotten(db, *tombstones(ws))} THEN 'forgotten'
            END AS dropped
            FROM read_parquet({literal(scratch / "*.parquet")}, filename = true)
        """)
        db.execute(
            "CREATE TABLE tally AS SELECT dropped, demographic, topic, count(*) n FROM rows GROUP BY ALL"
        )
        counts = dict(db.execute("SELECT dropped, sum(n) FROM tally GROUP BY ALL ORDER BY ALL").fetchall())
        if counts.keys().isdisjoint([None, "forgotten"]):
            raise FolkgraphError(f"{paths[0]}: no row has a text, a demographic and a topic")

        before = Splits(ws)
        names = _register_names(db, before)
        touched = [split for split in before.all if (split.demographic, split.topic) in names]
        new = """SELECT its_demographic AS demographic, its_topic AS topic, id, author, text, source
                 FROM rows JOIN names USING (demographic, topic) WHERE dropped IS NULL"""
        old = f"UNION ALL {stored_posts(ws, touched)}" if touched else ""
        db.execute(f"CREATE VIEW posts AS {new} {old}")
        splits = index_splits(context, db, "posts", "import", scratch)
        replace_splits(ws, touched, splits)
        refresh(context)
    return Imported(
        sum(counts.values()), {reason: count for reason, count in counts.items() if reason}, splits
    )


def _signed_by_a_bot(posts: pa.Table) -> pa.ChunkedArray:
    """Bots often set each word of their signature in superscript, with a ^."""
    return pc.match_substring_regex(posts["text"], BOT.pattern.replace(r"\ ", "[ ^]+"), ignore_case=True)


def _register_names(db: duckdb.DuckDBPyConnection, before: Splits) -> set[tuple[str, str]]:
    """Define the table `names`, which gives each label its one spelling, and return the splits named."""
    labels = db.execute("SELECT demographic, topic FROM tally WHERE dropped IS NULL").df()
    if len(labels) > MOST_SPLITS:
        raise FolkgraphError(f"the rows name {len(labels):,} splits, and the limit is {MOST_SPLITS:,}")
    if OTHERS in set(labels["demographic"]):
        raise FolkgraphError(f"a demographic is named {OTHERS!r}, which stands for all the others")
    for column, known in (("demographic", before.demographics), ("topic", list(before.topics))):
        if any(len(name) > LONGEST_NAME for name in labels[column]):
            raise FolkgraphError(f"the name of a {column} is longer than {LONGEST_NAME} characters")
        used = db.execute(
            f"SELECT {column} FROM tally WHERE dropped IS NULL GROUP BY 1 ORDER BY sum(n), 1 DESC"
        )
        # Later ones win: the splits' own spelling, or else that of most rows.
        spellings = {comparable(name): name for name in [*(name for (name,) in used.fetchall()), *known]}
        labels[f"its_{column}"] = labels[column].map(comparable).map(spellings)
    db.register("names", labels.astype("string"))
    return set(zip(labels["its_demographic"], labels["its_topic"], strict=True))
