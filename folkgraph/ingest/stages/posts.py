"""From parts to posts: one copy of each."""

from collections import Counter

from folkgraph.ingest.parts import part_folder, read_report, register_tombstones
from folkgraph.ingest.sources.reader import POSTS
from folkgraph.ingest.sources.scan import CENSUS
from folkgraph.ingest.stage import Run
from folkgraph.workspace.engine import literal


def gather(run: Run) -> None:
    sources = [source for source in run.sources if source.kind != "import"]
    register_tombstones(run.ws, run.db)
    for name, schema in (("posts", POSTS), ("census", CENSUS)):
        files = [literal(part_folder(run.ws, each) / f"{name}.parquet") for each in sources]
        run.define(f"no_{name}", schema.empty_table())
        rows = f" UNION ALL BY NAME FROM read_parquet([{', '.join(files)}], union_by_name = true)" * bool(
            files
        )
        run.db.execute(f"CREATE VIEW stored_{name} AS FROM no_{name}{rows}")
    run.db.execute(f"""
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
        CREATE TABLE census AS SELECT usual AS community, month, sum(posts) AS posts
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
            PARTITION BY id ORDER BY size DESC, key, created, author, community, url, platform, source
        ) = 1;
        CREATE VIEW post_texts AS
        SELECT key, text FROM posts JOIN stored_posts USING (id) WHERE md5(text) = key;
    """)
    reports = [read_report(run.ws, source) for source in sources]
    run.dropped += sum((Counter(report.dropped) for report in reports), Counter[str]())
    remembered, copies = run.count("remembered"), run.count("copies")
    run.dropped["forgotten"] += sum(report.kept for report in reports) - remembered
    run.dropped["no_entity"] += remembered - copies
    run.dropped["duplicate_post"] += copies - run.count("posts")
