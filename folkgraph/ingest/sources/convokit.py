"""ConvoKit corpora: a folder or zip of utterances, with the conversations' titles in a file of their own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from folkgraph.ingest.sources.json_records import json_values, open_json
from folkgraph.ingest.sources.records import Records
from folkgraph.ingest.sources.streams import InputFile

UTTERANCES = ("utterances.jsonl", "utterances.json")
CONVERSATIONS = "conversations.json"
CORPUS_FILES = (*UTTERANCES, CONVERSATIONS, "corpus.json", "index.json", "speakers.json", "users.json")

_BETWEEN_MEMBERS = re.compile(r"[\s:,}]*")


def open_corpus(utterances: InputFile, conversations: InputFile | None) -> Records:
    records = open_json(utterances, utterances.head())
    return replace(records, titles=lambda: _titles(conversations)) if conversations else records


def _titles(conversations: InputFile) -> Iterator[tuple[str, str]]:
    members = json_values(conversations, _BETWEEN_MEMBERS, opening="{")
    for id, conversation in zip(members, members, strict=False):
        match conversation:
            case {"meta": {"title": str(title)}} | {"title": str(title)}:
                yield str(id), title
