"""From candidate sentences to claims."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

from folkgraph.english import predicates, verbalize
from folkgraph.extraction.openie import paper
from folkgraph.extraction.openie.client import OpenIE
from folkgraph.extraction.rules.boundary import find_boundary
from folkgraph.extraction.rules.clauses import Clause, clauses
from folkgraph.extraction.rules.statements import Statement, claims_of, statement_of
from folkgraph.extraction.rules.words import Dropped, tokenize
from folkgraph.extraction.sentences import BOT, QUOTED, candidate_sentences
from folkgraph.groups import matching as groups
from folkgraph.groups.catalogue import catalogue
from folkgraph.models.roles.parser import Parse, Parser
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Reading
from folkgraph.schema.settings.root import Settings

_Item = TypeVar("_Item")
_Detail = TypeVar("_Detail")
_Result = TypeVar("_Result")

_LONGEST_WORD = 30  # on average, in characters
_OPENIE: dict[str | None, OpenIE] = {}  # by address; a private server takes seconds to start


class _Funnel:
    """Passes what has come of each sentence from rule to rule, and notes why the rest fell out."""

    def __init__(self) -> None:
        self.reasons: dict[int, str] = {}

    def apply(
        self,
        rule: Callable[[_Item, _Detail], _Result],
        items: Sequence[tuple[int, _Item]],
        details: Iterable[_Detail],
    ) -> list[tuple[int, _Result]]:
        """A sentence's reason is that of its first clause among those that came furthest."""
        passed = []
        dropped: dict[int, str] = {}
        for (number, item), detail in zip(items, details, strict=True):
            try:
                passed.append((number, rule(item, detail)))
            except Dropped as drop:
                dropped.setdefault(number, drop.reason)
        self.reasons |= dropped
        return passed


class Extractor:
    """Reads sentences. What comes of one never depends on the others."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings.extraction
        self._groups = groups.groups_of(settings)
        self._parser = Parser(settings.models, progress)
        self._openie = _OPENIE.setdefault(self._settings.corenlp_url, OpenIE(settings, progress))

    def read(self, sentences: Sequence[str]) -> list[Reading]:
        """One reading for each sentence from `candidate_sentences`. Its first clause with a claim counts."""
        funnel = _Funnel()
        found = funnel.apply(
            self._clauses, list(enumerate(sentences)), [self._settings.max_words] * len(sentences)
        )
        openings = [(number, clause) for number, its in found for clause in its]
        statements = funnel.apply(self._statement, openings, self._parse(openings))
        if self._settings.extractor == "rules":
            claims = funnel.apply(claims_of, statements, self._parse(statements))
        else:
            requests = funnel.apply(paper.request_for, statements, self._parse(statements))
            answers = self._openie.triples([request.affirmative for _, request in requests])
            claims = funnel.apply(partial(paper.claims_among, groups=self._groups), requests, answers)
        first = dict(reversed(claims))
        return [
            Reading(tuple(first[number])) if number in first else Reading(dropped=funnel.reasons[number])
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

    def _clauses(self, sentence: str, max_words: int) -> list[Clause]:
        if sentence.startswith(QUOTED):
            raise Dropped("quoted")
        if BOT.fullmatch(sentence):
            raise Dropped("bot")
        if sentence.count(" ") >= max_words or len(sentence) > max_words * _LONGEST_WORD:
            raise Dropped("too_long")
        words = tokenize(sentence, self._groups)
        if len(words) > 2 * max_words:  # with its punctuation
            raise Dropped("too_long")
        return clauses(words)

    def _statement(self, clause: Clause, parse: Parse) -> Statement:
        statement = statement_of(clause, parse, find_boundary(clause, parse, self._parser.tags))
        if self._settings.templates_only and statement.template is None:
            raise Dropped("no_template")
        return statement

    def _parse(self, items: Sequence[tuple[int, Clause | Statement]]) -> list[Parse]:
        return self._parser.parse([item.forms for _, item in items])


def extractor_fingerprint(settings: Settings) -> str:
    """Changes with anything that could change a reading."""
    chosen = settings.extraction.model_dump_json(exclude={"corenlp_url", "mask_by_type"})
    entities = groups.groups_of(settings).fingerprint
    return digest(_rules(), chosen, entities, Parser(settings.models).fingerprint)


@cache
def _rules() -> str:
    here, forms = Path(__file__).parent, Path(predicates.__file__)
    files = [*here.rglob("*.py"), *here.rglob("*.toml"), forms, forms.with_name("verbs.toml")]
    files += [Path(groups.__file__), Path(verbalize.__file__)]
    texts = [file.read_text(encoding="utf-8") for file in sorted(files)]
    return digest(*texts, groups.Groups(catalogue().values()).fingerprint)
