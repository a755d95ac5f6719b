"""From parts to posts: one copy of each."""

from collections import Counter

from folkgraph.ingest.parts import part_folder, read_report
from folkgraph.ingest.sources.identity.gather import gather_posts
from folkgraph.ingest.stage import Run
from folkgraph.workspace.tombstones import tombstones


def gather(run: Run) -> None:
    sources = [source for source in run.sources if source.kind != "import"]
    parts = [part_folder(run.ws, source) for source in sources]
    run.dropped += gather_posts(run.db, parts, tombstones(run.ws), run.groups.pattern)
    reports = [read_report(run.ws, source) for source in sources]
    run.dropped += sum((Counter(report.dropped) for report in reports), Counter[str]())
    run.dropped["forgotten"] += sum(report.kept for report in reports) - run.count("remembered")
