"""Real posts and lexica for the sandbox's benchmarks."""

import json
from pathlib import Path

import pandas as pd
import pyarrow as pa

from folkgraph.ingest.sources.discover import source_files
from folkgraph.ingest.sources.reader import read_posts


def reddit_posts(folder: Path) -> pd.DataFrame:
    """Every post, in an order that mixes the subreddits and is the same each time."""
    slabs = [slab for file in source_files([folder]) for slab in read_posts(file, key=b"benchmark")]
    return pa.concat_tables(slabs).sort_by("id").to_pandas().sample(frac=1, random_state=0, ignore_index=True)


def topic_keywords(data: Path) -> dict[str, list[str]]:
    """The words and phrases of the 200 topics of SPLITS!, which are much like a model's lexica."""
    categories = json.loads((data / "splits" / "topics.json").read_bytes())
    return {topic: keywords for topics in categories.values() for topic, keywords in topics.items()}
