"""Groups that a workspace's posts generalise about, and that are not yet among its entities.

No parser is used, so that this takes about as long as a scan. A subject is a plural noun, or an adjective
with "people", after "why do" and its like or at the start of a generalising sentence. It counts as a group
if the catalogue knows it, if its ending says so, or if the posts put "who" after it more than "which".
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from folkgraph.english.stop_words import VAGUE_WORDS
from folkgraph.groups.catalogue import known_entities, resolve_entities, slug
from folkgraph.ingest.parts import part_folder
from folkgraph.ingest.registry import Source, registered_sources
from folkgraph.ingest.sources.reader import read_posts
from folkgraph.schema.progress import Progress, silent
from folkgraph.workspace.engine import engine
from folkgraph.workspace.workspace import Workspace

_SOME = r"(?:(?:the|all|most|many|some|so many) )?"
_PLURAL = r"(?:[a-z]{3,}(?:s|ese|ish|ch)|[a-z]*men|children)"
_QUESTION = r"\b(?:why (?:do|are|can|ca)(?:n['’]?t)?|how come|what makes) "
_VERB = r"(?:are|aren['’]?t|don['’]?t|can['’]?t|love|hate|like|believe|think|want|tend|always|never|rarely)"
_SUBJECT = rf"{_SOME}([a-z]+ people|(?:[a-z]+ )??{_PLURAL})"
#: Group 1 is the subject of a question, and group 2 that of a statement.
_SUBJECTS = rf"{_QUESTION}{_SUBJECT}\b|(?:^|[.!?] +|\n){_SUBJECT} {_VERB}\b"
_RELATIVES = rf"\b({_PLURAL}),? (who|which)\b"

_ADD_SUBJECTS = """INSERT INTO subjects SELECT id, concat(found.asked, found.said) FROM (
    SELECT id, unnest(regexp_extract_all(lower(text), ?, ['asked', 'said'])) AS found FROM posts
)"""
_ADD_RELATIVES = """INSERT INTO relatives SELECT found.noun, sum(if(found.word = 'who', 1, -1)) FROM (
    SELECT unnest(regexp_extract_all(lower(text), ?, ['noun', 'word'])) AS found FROM posts
) GROUP BY ALL"""

_OF_PEOPLE = re.compile(r"\w{3,}(?:ists|ians|crats)")
_NOT_A_GROUP = VAGUE_WORDS | {"friends", "guys"}


@dataclass(frozen=True)
class Suggestion:
    subject: str
    posts: int
    kind: str | None  # where the catalogue has the group
    command: str  # that adds it


def suggest(ws: Workspace, progress: Progress = silent) -> tuple[list[Suggestion], list[str]]:
    """The groups, most frequent first, and the paths of the sources that could not be read again."""
    sources = [source for source in registered_sources(ws) if source.kind != "import"]
    readable = [source for source in sources if source.kind == "kept" or source.is_at_its_path()]
    with engine(ws.root) as db:
        db.execute("CREATE TABLE subjects (post STRING, subject STRING)")
        db.execute("CREATE TABLE relatives (noun STRING, person INT64)")
        for done, source in enumerate(readable):
            progress("Reading sources", done, len(readable))
            for posts in _posts(ws, source):
                db.register("posts", posts)
                db.execute(_ADD_SUBJECTS, [_SUBJECTS])
                db.execute(_ADD_RELATIVES, [_RELATIVES])
        counts = db.sql("SELECT subject, count(DISTINCT post) FROM subjects GROUP BY ALL").fetchall()
        people = db.sql("SELECT noun FROM relatives GROUP BY ALL HAVING sum(person) > 1").fetchall()
    gone = sorted({source.path for source in sources} - {source.path for source in readable})
    return _ranked(ws, counts, {noun for (noun,) in people}), gone


def _posts(ws: Workspace, source: Source) -> Iterator[pa.Table]:
    if source.kind == "kept":
        with (part_folder(ws, source) / "posts.parquet").open("rb") as file:
            yield from (
                pa.table(batch) for batch in pq.ParquetFile(file).iter_batches(columns=["id", "text"])
            )
    else:
        yield from read_posts(
            Path(source.path),
            key=ws.key,
            columns=source.columns,
            pattern=f"{_SUBJECTS}|{_RELATIVES}",
            settings=ws.settings.sources,
        )


def _ranked(ws: Workspace, counts: list[tuple[str, int]], people: set[str]) -> list[Suggestion]:
    chosen = resolve_entities(ws.settings.entities)
    # The chosen come last, so that a word which they share with the catalogue is theirs.
    entities = (*known_entities(ws.settings.entities).values(), *chosen)
    by_word = {word.lower(): entity for entity in entities for word in entity.aliases}
    posts: Counter[tuple[str, str | None, str]] = Counter()
    for subject, count in counts:
        first, noun = subject.split()[0], subject.split()[-1]
        named = by_word.get(subject) or by_word.get(first) or by_word.get(noun)
        if named in chosen:
            continue
        if named:
            posts[named.name, named.kind, named.id] += count
        elif noun == "people":
            if first not in _NOT_A_GROUP and not first.endswith("ly"):
                posts[subject, None, f'{slug(subject)} --member "{subject}"'] += count
        elif noun not in _NOT_A_GROUP and (noun in people or _OF_PEOPLE.fullmatch(noun)):
            posts[noun, None, f"{noun} --member {noun}"] += count
    suggestions = [
        Suggestion(subject, count, kind, f"folkgraph entities add {arguments}")
        for (subject, kind, arguments), count in posts.items()
    ]
    return sorted(suggestions, key=lambda suggestion: (-suggestion.posts, suggestion.subject))
