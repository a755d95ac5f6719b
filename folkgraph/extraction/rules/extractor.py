"""The default extractor: rules on a dependency parse."""

from folkgraph.extraction.grammar.extractor import ClauseExtractor, Funnel, Numbered
from folkgraph.extraction.grammar.statements import Statement
from folkgraph.extraction.rules.triples import claims_of
from folkgraph.schema.records import Extraction


class RuleExtractor(ClauseExtractor):
    def _extract(self, statements: Numbered[Statement], funnel: Funnel) -> Numbered[list[Extraction]]:
        return funnel.apply(claims_of, statements, self._parse(statements))
