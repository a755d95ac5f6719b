"""Where published graphs join what was found in posts. They skip extraction and clustering."""

from folkgraph.ingest.parts import part_folder, read_report, register_tombstones
from folkgraph.ingest.rows import IMPORTED, STATEMENT, TRIPLE
from folkgraph.ingest.stage import Run
from folkgraph.ingest.stages.triples import with_wordings
from folkgraph.schema.records import Origin
from folkgraph.workspace.columns import arrow_fields
from folkgraph.workspace.engine import literal


def join(run: Run) -> None:
    """Make the `statements`, `claims` and `origins` of both. A statement without a claim is a mention."""
    _read(run)
    _join_statements(run)
    _join_claims(run)
    origin = ", ".join(f'"{name}"' for name in arrow_fields(Origin))
    run.db.execute(f"""
        CREATE TABLE origins AS FROM posts WHERE id IN (SELECT post FROM statements)
        UNION ALL BY NAME (
            SELECT {origin} FROM imported ANTI JOIN posts USING (id)
            QUALIFY row_number() OVER (PARTITION BY id ORDER BY {origin}) = 1
        )
    """)


def _read(run: Run) -> None:
    sources = [source for source in run.sources if source.kind == "import"]
    register_tombstones(run.ws, run.db)
    run.define("imported", IMPORTED.empty_table())
    for source in sources:
        rows = f"read_parquet({literal(part_folder(run.ws, source) / 'imported.parquet')})"
        run.db.execute(f"INSERT INTO imported BY NAME FROM {rows} ANTI JOIN forgotten_posts USING (id)")
        report = read_report(run.ws, source)
        run.dropped.update(report.dropped, forgotten=report.kept)
    run.dropped["forgotten"] -= run.count("imported")


def _join_statements(run: Run) -> None:
    """An imported triple keeps the claim that it came with, except that a triple has only one claim."""
    columns = ", ".join(f'"{name}"' for name in STATEMENT.names)
    run.db.execute(f"""
        CREATE TABLE added AS SELECT id AS post, {columns}, claim AS given_claim, votes, voice, is_copy
        FROM imported ANTI JOIN found
          ON (imported.id, imported.triple, imported.sentence) = (found.post, found.triple, found.sentence)
        QUALIFY row_number() OVER (PARTITION BY id, triple, sentence ORDER BY claim, {columns}, votes) = 1;
        CREATE VIEW asserted AS FROM added WHERE stance = 'asserts';

        CREATE TABLE links AS FROM claim_of;
        INSERT INTO links SELECT DISTINCT given_claim, given_claim FROM asserted
        WHERE given_claim NOT IN (SELECT triple FROM links);
        INSERT INTO links SELECT asserted.triple, min(claim)
        FROM asserted JOIN links ON links.triple = given_claim
        WHERE asserted.triple NOT IN (SELECT triple FROM links) GROUP BY ALL;

        CREATE TABLE statements AS
        SELECT left(md5(post || said.triple || sentence), 16) AS id, said.* EXCLUDE (given_claim), claim
        FROM (FROM found UNION ALL BY NAME FROM added) said
        LEFT JOIN links ON links.triple = said.triple AND stance = 'asserts'
        WHERE claim IS NOT NULL OR stance <> 'asserts';
    """)
    added = run.count("added")
    run.dropped["duplicate_row"] += run.count("imported") - added
    run.dropped["incomplete"] += run.count("found") + added - run.count("statements")


def _join_claims(run: Run) -> None:
    """A claim that only imports make is spelt as an export `stated` it, or else in its commonest way."""
    rows = run.db.sql(f"""
        WITH spellings AS (SELECT claim AS id, unnest(claim_triple), stated FROM imported)
        SELECT id, {TRIPLE}, max(stated) AS stated FROM spellings
        WHERE id IN (SELECT claim FROM statements EXCEPT SELECT id FROM representatives) GROUP BY id, {TRIPLE}
        QUALIFY row_number() OVER (PARTITION BY id ORDER BY max(stated) DESC, count(*) DESC, {TRIPLE}) = 1
    """).to_arrow_table()
    run.define("worded", with_wordings(rows))
    run.db.execute("""
        CREATE TABLE claims AS SELECT *, md5(text) AS key FROM (
            SELECT * EXCLUDE (label) FROM representatives UNION ALL BY NAME
            SELECT * EXCLUDE (wording), coalesce(stated.text, wording) AS text, stated.acceptability
            FROM worded
        )
    """)
