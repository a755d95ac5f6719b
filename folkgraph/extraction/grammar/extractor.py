"""What the extractors that read clause by clause share: all the steps before the triple."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from folkgraph.extraction.grammar.boundary import find_boundary
from folkgraph.extraction.grammar.clauses import Clause, clauses
from folkgraph.extraction.grammar.statements import Statement, statement_of
from folkgraph.extraction.grammar.words import Dropped, tokenize
from folkgraph.extraction.sentences import BOT, QUOTED, candidate_sentences
from folkgraph.groups import matching
from folkgraph.models.roles.parser import Parse, Parser, fetch_parser
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Extraction, Passage, Reading
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint

_Item = TypeVar("_Item")
_Detail = TypeVar("_Detail")
_Result = TypeVar("_Result")

#: Each item with the number of its passage.
Numbered = list[tuple[int, _Item]]

_COMPONENTS = ("folkgraph.extraction.grammar", "folkgraph.english", "folkgraph.groups.matching")
_LONGEST_WORD = 30  # on average, in characters


class Funnel:
    """Passes what has come of each sentence from rule to rule, and notes why the rest fell out."""

    def __init__(self) -> None:
        self.reasons: dict[int, str] = {}

    def apply(
        self,
        rule: Callable[[_Item, _Detail], _Result],
        items: Numbered[_Item],
        details: Iterable[_Detail],
    ) -> Numbered[_Result]:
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


class ClauseExtractor(ABC):
    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings, self._models, self._progress = settings.extraction, settings.models, progress
        self._groups = matching.groups_of(settings)
        self._parser = Parser(settings.models, progress)

    @property
    def fingerprint(self) -> str:
        own = type(self).__module__.rpartition(".")[0]
        chosen = self._settings.templates_only, self._settings.max_words
        return digest(code_fingerprint(*_COMPONENTS, own), chosen, self._parser.fingerprint)

    def prepare(self) -> None:
        fetch_parser(self._models.parser, self._progress)

    def passages(self, text: str) -> list[Passage]:
        return [Passage(sentence) for sentence in candidate_sentences(text, self._groups)]

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        """A sentence's first clause with a claim counts."""
        funnel = Funnel()
        sentences = list(enumerate(passage.text for passage in passages))
        found = funnel.apply(self._clauses, sentences, [self._settings.max_words] * len(sentences))
        openings = [(number, clause) for number, its in found for clause in its]
        statements = funnel.apply(self._statement, openings, self._parse(openings))
        first = dict(reversed(self._extract(statements, funnel)))
        return [
            Reading(tuple(first[number])) if number in first else Reading(dropped=funnel.reasons[number])
            for number in range(len(passages))
        ]

    @abstractmethod
    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        """The triples of each statement that has any."""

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
