"""From parts to posts: one copy of each."""

from collections import Counter

from folkgraph.ingest.intake import scope_of
from folkgraph.ingest.parts import part_folders, read_report
from folkgraph.ingest.sources.identity.gather import gather_posts
from folkgraph.ingest.stage import Run
from folkgraph.workspace.tombstones import tombstones


def gather(run: Run) -> None:
    sources = [source for source in run.sources if source.kind != "import"]
    parts = [part for source in sources for part in part_folders(run.ws, source)]
    # A file that was searched for just these groups gave only posts that name one.
    scope = scope_of(run.ws)
    are_sifted = all((source.kind, source.scope) == ("file", scope) for source in sources)
    run.dropped += gather_posts(run.db, parts, tombstones(run.ws), "" if are_sifted else run.groups.pattern)
    reports = [read_report(run.ws, source) for source in sources]
    run.dropped += sum((Counter(report.dropped) for report in reports), Counter[str]())
    run.dropped["forgotten"] += sum(report.kept for report in reports) - run.count("remembered")
