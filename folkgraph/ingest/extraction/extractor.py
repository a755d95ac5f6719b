"""From candidate sentences to claims."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from folkgraph.ingest import groups, verbalize
from folkgraph.ingest.extraction import paper
from folkgraph.ingest.extraction.boundary import find_boundary
from folkgraph.ingest.extraction.clauses import Clause, clauses
from folkgraph.ingest.extraction.openie import OpenIE
from folkgraph.ingest.extraction.sentences import BOT, QUOTED, candidate_sentences
from folkgraph.ingest.extraction.statements import Statement, claims_of, statement_of
from folkgraph.ingest.extraction.words import Dropped, tokenize
from folkgraph.models.parser import Parse, Parser
from folkgraph.schema import predicates
from folkgraph.schema.catalogue import catalogue
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Reading
from folkgraph.schema.settings.root import Settings

_T = TypeVar("_T")

_LONGEST_WORD = 30  # on average, in characters


class Extractor:
    """Reads sentences. What comes of one never depends on the others."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings.extraction
        self._groups = groups.groups_of(settings)
        self._parser = Parser(settings.models, progress)
        self._openie = OpenIE(settings, progress)

    def read(self, sentences: Sequence[str]) -> list[Reading]:
        """One reading for each sentence from `candidate_sentences`. Its first clause with a claim counts."""
        reasons: dict[int, str] = {}

        def surviving(rule: Callable[..., _T], items: Iterable[tuple[Any, ...]]) -> list[tuple[int, _T]]:
            """Apply a rule to each item of a sentence. The reason of the latest stage is the sentence's."""
            passed = []
            dropped: dict[int, str] = {}
            for number, *arguments in items:
                try:
                    passed.append((number, rule(*arguments)))
                except Dropped as drop:
                    dropped.setdefault(number, drop.reason)
            reasons.update(dropped)
            return passed

        found = surviving(self._clauses, enumerate(sentences))
        openings = [(number, clause) for number, its in found for clause in its]
        statements = surviving(self._statement, self._parsed(openings))
        if self._settings.extractor == "openie":
            parsed = self._parsed(statements)
            texts = surviving(lambda *read: (paper.affirmative(*read), *read), parsed)
            answers = self._openie.triples([text for _, (text, *_) in texts])
            triples = [
                (number, raw, *read, self._groups)
                for (number, (_, *read)), raw in zip(texts, answers, strict=True)
            ]
            claims = surviving(paper.claims_among, triples)
        else:
            claims = surviving(claims_of, self._parsed(statements))
        first = dict(reversed(claims))
        return [
            Reading(tuple(first[number])) if number in first else Reading(dropped=reasons[number])
            for number in range(len(sentences))
        ]

    def read_texts(self, texts: Sequence[str]) -> list[Reading]:
        """One reading for each whole text: the claims of all its sentences, or the first one's reason."""
        candidates = [candidate_sentences(text, self._groups) for text in texts]
        readings = iter(self.read([sentence for sentences in candidates for sentence in sentences]))
        merged = []
        for sentences in candidates:
            own = [next(readings) for _ in sentences] or [Reading(dropped="no_entity")]
            claims = tuple(claim for reading in own for claim in reading.claims)
            merged.append(Reading(claims) if claims else own[0])
        return merged

    def _clauses(self, sentence: str) -> list[Clause]:
        limit = self._settings.max_words
        if sentence.startswith(QUOTED):
            raise Dropped("quoted")
        if BOT.fullmatch(sentence):
            raise Dropped("bot")
        if sentence.count(" ") >= limit or len(sentence) > limit * _LONGEST_WORD:
            raise Dropped("too_long")
        return clauses(tokenize(sentence, self._groups))

    def _statement(self, clause: Clause, parse: Parse) -> Statement:
        statement = statement_of(clause, parse, find_boundary(clause, parse, self._parser.tags))
        if self._settings.templates_only and statement.template is None:
            raise Dropped("no_template")
        return statement

    def _parsed(
        self, items: Sequence[tuple[int, Clause | Statement]]
    ) -> list[tuple[int, Clause | Statement, Parse]]:
        parses = self._parser.parse([item.forms for _, item in items])
        return [(number, item, parse) for (number, item), parse in zip(items, parses, strict=True)]


def extractor_fingerprint(settings: Settings) -> str:
    """Changes with anything that could change a reading."""
    chosen = settings.extraction.model_dump_json(exclude={"corenlp_url", "mask_by_type"})
    entities = groups.groups_of(settings).fingerprint
    return digest(_rules(), chosen, entities, Parser(settings.models).fingerprint)


@cache
def _rules() -> str:
    here, forms = Path(__file__).parent, Path(predicates.__file__)
    files = [*here.glob("*.py"), *here.glob("lists/*.toml"), forms, forms.with_name("verbs.toml")]
    files += [Path(groups.__file__), Path(verbalize.__file__)]
    texts = [file.read_text(encoding="utf-8") for file in sorted(files)]
    return digest(*texts, groups.Groups(catalogue().values()).fingerprint)
