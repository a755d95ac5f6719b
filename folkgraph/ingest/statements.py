"""From parts to statements: one copy of each post, its candidate sentences, and their triples."""

from collections import Counter
from collections.abc import Sequence

from folkgraph.ingest.parts import IMPORTED, part_folder, read_report, register_tombstones
from folkgraph.ingest.registry import Source
from folkgraph.ingest.run import Run
from folkgraph.ingest.sources.reader import POSTS
from folkgraph.ingest.sources.scan import CENSUS
from folkgraph.ingest.stages import Stages
from folkgraph.workspace.engine import literal


def gather_posts(run: Run, sources: Sequence[Source]) -> Counter[str]:
    """Make `posts`, `imported` and the build's census, and return the records dropped, by reason."""
    register_tombstones(run.ws, run.db)
    for name, schema in (("posts", POSTS), ("census", CENSUS), ("imported", IMPORTED)):
        files = [
            literal(file) for each in sources for file in part_folder(run.ws, each).glob(f"{name}.parquet")
        ]
        run.db.register(f"no_{name}", schema.empty_table())
        rows = f"read_parquet([{', '.join(files)}])" if files else f"no_{name}"
        run.db.execute(f"CREATE VIEW stored_{name} AS FROM {rows}")
    run.db.execute(f"""
        CREATE VIEW imported AS FROM stored_imported WHERE id NOT IN (FROM forgotten_posts);
        CREATE VIEW remembered AS
        FROM stored_posts ANTI JOIN forgotten_posts USING (id)
        ANTI JOIN forgotten_authors ON author = forgotten_authors.id;

        CREATE TABLE counted AS SELECT community, month, count(*) AS posts
        FROM (SELECT min(community) AS community, min(month) AS month FROM stored_census GROUP BY key)
        GROUP BY ALL;
        -- "askreddit" and "AskReddit" are one community, which goes by its commonest spelling.
        CREATE TABLE communities AS
        SELECT lower(community) AS folded, arg_min(community, (-posts, community)) AS usual
        FROM (SELECT community, sum(posts) AS posts FROM counted GROUP BY ALL) GROUP BY ALL;
        INSERT INTO built_census SELECT usual, month, sum(posts)
        FROM counted LEFT JOIN communities ON folded = lower(community) GROUP BY ALL;

        CREATE TABLE copies AS
        SELECT * EXCLUDE (text, folded, usual) REPLACE (coalesce(usual, community) AS community)
        FROM (
            SELECT *, md5(text) AS key, length(text) AS size
            FROM remembered WHERE regexp_matches(text, {literal(run.groups.pattern)}, 'i')
        ) LEFT JOIN communities ON folded = lower(community);

        -- Of two differing copies of a post, the longer counts, whichever came first.
        CREATE TABLE posts AS FROM copies
        QUALIFY row_number() OVER (
            PARTITION BY id ORDER BY size DESC, key, created, author, community, url, platform
        ) = 1;
        CREATE VIEW post_texts AS
        SELECT key, text FROM posts JOIN stored_posts USING (id) WHERE md5(text) = key;
    """)
    reports = [read_report(run.ws, source) for source in sources]
    dropped = sum((Counter(report.dropped) for report in reports), Counter[str]())
    stored = sum(report.kept for report in reports)
    remembered, copies = run.count("remembered"), run.count("copies")
    dropped["forgotten"] += stored - remembered - run.count("imported")
    dropped["no_entity"] += remembered - copies
    dropped["duplicate_post"] += copies - run.count("posts")
    return dropped


def find_candidates(run: Run, stages: Stages) -> Counter[str]:
    """Make `candidates`: the sentences of each post that name an entity."""
    run.apply(stages.sentences, "post_texts")
    run.db.execute("""
        CREATE TABLE candidates AS SELECT id AS post, sentence, md5(sentence) AS key
        FROM posts JOIN sentences USING (key) WHERE sentence IS NOT NULL;
        CREATE VIEW candidate_texts AS SELECT key, sentence AS text FROM candidates;
    """)
    return Counter(no_entity=run.count("posts ANTI JOIN candidates ON id = post"))


def extract_statements(run: Run, stages: Stages) -> Counter[str]:
    """Make `statements`, found and imported. One that was imported has the claim it is `pinned` to."""
    run.apply(stages.readings, "candidate_texts")
    run.db.execute("""
        CREATE VIEW outcomes AS FROM candidates JOIN readings USING (key);
        CREATE TABLE statements AS
        SELECT left(md5(post || triple || sentence), 16) AS id, * EXCLUDE (key, dropped) FROM (
            FROM outcomes WHERE triple IS NOT NULL
            UNION ALL BY NAME
            SELECT * EXCLUDE (id, platform, community, created, url, claim, claim_triple, stated),
                   id AS post, claim AS pinned
            FROM imported
        )
        QUALIFY row_number() OVER (
            PARTITION BY post, triple, sentence
            ORDER BY pinned NULLS FIRST, subject, predicate, object, statement, quantifier, mode, votes
        ) = 1;
    """)
    reasons = run.db.execute("SELECT dropped, count(*) FROM outcomes WHERE triple IS NULL GROUP BY dropped")
    dropped = Counter(dict(reasons.fetchall()))
    dropped["duplicate_row"] += run.count("imported") - run.count("statements WHERE pinned IS NOT NULL")
    return dropped
