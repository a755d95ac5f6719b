"""What the extractors that read clause by clause share: all the steps before the triple."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from folkgraph.extraction.candidates import THEY, Named, sentence_passages
from folkgraph.extraction.grammar.boundary import find_boundary
from folkgraph.extraction.grammar.clauses import clause_at
from folkgraph.extraction.grammar.rewording import reworded
from folkgraph.extraction.grammar.scopes import with_scopes
from folkgraph.extraction.grammar.sites import Site, sites
from folkgraph.extraction.grammar.statements import Statement, statement_of
from folkgraph.extraction.grammar.templates import MAY_FIT
from folkgraph.extraction.grammar.words import Dropped, tokenize
from folkgraph.extraction.screen.promise import reasons_to_drop
from folkgraph.extraction.sentences import QUOTED
from folkgraph.groups import matching
from folkgraph.models.parsing.parse import Parse
from folkgraph.models.roles.meaning import Interpreter
from folkgraph.models.roles.parser import Parser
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

_COMPONENTS = (
    "folkgraph.extraction.grammar",
    "folkgraph.english",
    "folkgraph.groups.aliases",
    "folkgraph.groups.matching",
    "folkgraph.groups.senses",
    "folkgraph.models.roles.meaning",
)
#: Tagging an account at the end passes its words on with credit, and does not disown them.
_CREDIT = re.compile(r",? (?:says|via|per|h/t|cc) \[user\](?=\W*$)")
_LONGEST_WORD = 30  # on average, in characters
_USUAL_LENGTH = 20  # words


class Funnel:
    """Passes what has come of each sentence from rule to rule, and notes why the rest fell out."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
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
    #: A sentence that is less likely than this to give a statement is not parsed.
    least_promise = 0.13

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings.extraction
        self._groups = matching.groups_of(settings)
        self._parser = Parser(settings.models, progress)
        self._interpreter = Interpreter(settings.models, progress)

    @property
    def fingerprint(self) -> str:
        own = type(self).__module__.rpartition(".")[0]
        chosen = self._settings.templates_only, self._settings.max_words
        return digest(
            code_fingerprint(*_COMPONENTS, own),
            chosen,
            self._parser.fingerprint,
            self._interpreter.fingerprint,
        )

    def prepare(self) -> None:
        self._parser.fetch()
        self._interpreter.noun_kinds(["food"])

    def passages(self, texts: Sequence[str]) -> list[list[Passage]]:
        """Each sentence that names a group, or says "they" after one that does, with what surrounds it."""
        return sentence_passages(texts, self._groups, self._screen)

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        funnel = Funnel(passages)
        found: list[list[Extraction]] = [[] for _ in passages]
        for number, extractions in self._extract(self.statements(funnel), funnel):
            found[number] += extractions
        return [
            Reading(tuple(its)) if its else Reading(dropped=funnel.reasons[number])
            for number, its in enumerate(found)
        ]

    def statements(self, funnel: Funnel) -> Numbered[Statement]:
        """Every clause whose subject is a group. Each step is dearer than the last, and sees fewer."""
        passages = list(enumerate(funnel.passages))
        found = funnel.apply(self._sites, passages, [self._groups] * len(passages))
        places = [(number, site) for number, its in found for site in its]
        statements = _outermost(funnel.apply(self._statement, places, self._parse(places)))
        nouns = sorted({each.noun for _, statement in statements for each in statement.subjects if each.noun})
        kinds = dict(zip(nouns, self._interpreter.noun_kinds(nouns), strict=True))
        return funnel.apply(with_scopes, statements, [kinds] * len(statements))

    @abstractmethod
    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        """The triples of each statement that has any."""

    def _screen(self, sentences: Sequence[Named]) -> list[str | None]:
        obstacles = [self._obstacle(each.text) for each in sentences]
        rest = [each for each, obstacle in zip(sentences, obstacles, strict=True) if not obstacle]
        reasons = iter(reasons_to_drop(rest, self._groups, self.least_promise, _USUAL_LENGTH))
        return [obstacle or next(reasons) for obstacle in obstacles]

    def _obstacle(self, sentence: str) -> str | None:
        most = self._settings.max_words
        if sentence.count(" ") >= most or len(sentence) > most * _LONGEST_WORD:
            return "too_long"
        return "no_template" if self._settings.templates_only and not MAY_FIT.search(sentence) else None

    def _sites(self, passage: Passage, groups: matching.Groups) -> list[Site]:
        if passage.dropped:
            raise Dropped(passage.dropped)
        sentence = _CREDIT.sub("", passage.text.removeprefix(QUOTED))
        words = tokenize(sentence, groups)
        if len(words) > 2 * self._settings.max_words:  # with its punctuation
            raise Dropped("too_long")
        earlier = passage.before.rpartition("\n")[2] if THEY.search(sentence) else ""
        return sites(tokenize(earlier, groups) if earlier else [], reworded(words))

    def _statement(self, site: Site, parse: Parse) -> Statement:
        clause = clause_at(site, parse)
        statement = statement_of(clause, find_boundary(clause, parse, self._parser.tags))
        if self._settings.templates_only and statement.template is None:
            raise Dropped("no_template")
        return statement

    def _parse(self, items: Sequence[tuple[int, Site | Statement]]) -> list[Parse]:
        return self._parser.parse([item.forms for _, item in items])


def _outermost(statements: Numbered[Statement]) -> Numbered[Statement]:
    """A group inside another's subject has no clause of its own: "Germans who love Italians are few"."""
    kept: Numbered[Statement] = []
    for number, statement in statements:
        outer = kept[-1][1] if kept and kept[-1][0] == number else None
        if outer and outer.covers(statement):
            if not outer.is_object:
                continue
            kept.pop()  # "They fear Italians and Germans love them"
        kept.append((number, statement))
    return kept
