"""From candidate sentences to claims."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from folkgraph.ingest import groups, verbalize
from folkgraph.ingest.extraction.boundary import WINDOW, find_boundary
from folkgraph.ingest.extraction.clauses import Clause, clauses
from folkgraph.ingest.extraction.sentences import BOT, QUOTED, candidate_sentences
from folkgraph.ingest.extraction.statements import Statement, claims_of, statement_of
from folkgraph.ingest.extraction.words import Dropped, tokenize
from folkgraph.models.parser import Parser
from folkgraph.schema import predicates
from folkgraph.schema.catalogue import catalogue
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Extraction, Reading
from folkgraph.schema.settings.root import Settings

_LONGEST_WORD = 30  # on average, in characters


class Extractor:
    """Reads sentences. What comes of one never depends on the others."""

    def __init__(self, settings: Settings, progress: Progress = silent) -> None:
        self._settings = settings.extraction
        self._groups = groups.groups_of(settings)
        self._parser = Parser(settings.models, progress)

    def read(self, sentences: Sequence[str]) -> list[Reading]:
        """One reading for each sentence from `candidate_sentences`. Its first clause with a claim counts."""
        reasons: dict[int, str] = {}
        found: list[tuple[int, Clause]] = []
        for number, sentence in enumerate(sentences):
            try:
                found += [(number, clause) for clause in self._clauses(sentence)]
            except Dropped as dropped:
                reasons[number] = dropped.reason

        statements: list[tuple[int, Statement]] = []
        openings = [[word.form for word in (*clause.opening, *clause.words[:WINDOW])] for _, clause in found]
        for (number, clause), parse in zip(found, self._parser.parse(openings), strict=True):
            try:
                statement = statement_of(clause, parse, find_boundary(clause, parse, self._parser.tags))
                if self._settings.templates_only and statement.template is None:
                    raise Dropped("no_template")
                statements.append((number, statement))
            except Dropped as dropped:
                reasons.setdefault(number, dropped.reason)

        claims: dict[int, list[Extraction]] = {}
        forms = [[word.form for word in statement.words] for _, statement in statements]
        for (number, statement), parse in zip(statements, self._parser.parse(forms), strict=True):
            try:
                claims.setdefault(number, claims_of(statement, parse))
            except Dropped as dropped:
                reasons[number] = dropped.reason
        return [
            Reading(tuple(claims[number])) if number in claims else Reading(dropped=reasons[number])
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
