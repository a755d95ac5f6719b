"""Terms and concepts: how the words of a triple become nodes that claims share."""

import duckdb

from folkgraph.english.stop_words import FUNCTION_WORDS
from folkgraph.english.tokens import COMPOUND
from folkgraph.workspace.engine import literal


def define_terms(db: duckdb.DuckDBPyConnection) -> None:
    """Give a connection the table macro `with_terms(table)`, which adds `terms`, and `concept(object)`.

    A term is a word of a triple's predicate or object that its sentence has too. A triple spells "does not
    use" as "uses" and "never" as "ever", so there the sentence's own word counts. A concept is an object's
    words without a leading article or intensifier, so "the beer" and "Beer" are one.
    """
    db.execute(rf"""
        CREATE TEMP MACRO words(text) AS
            regexp_extract_all(lower(replace(text, '’', '''')), {literal(COMPOUND)});
        CREATE TEMP MACRO concept(object) AS
            regexp_replace(array_to_string(words(object), ' '), '^((a|an|the|so|very|such) )+', '')[:500];

        CREATE TEMP MACRO with_terms(sayings) AS TABLE
        WITH split AS (
            SELECT *, words(predicate) AS verbs, verbs || words(object) AS said,
                   -- "[user]" stands where something was taken out. A translation has no written words.
                   if(language <> 'en', said, words(regexp_replace(sentence, '\[[a-z]+\]', ' ', 'g')))
                       AS written
            FROM query_table(sayings)
        )
        SELECT * EXCLUDE (verbs, said, written), [
            word FOR word IN said || [
                if('ever' IN verbs AND 'ever' NOT IN written, 'never', NULL),
                if(lemma NOT IN said AND NOT list_has_all(written, verbs), lemma, NULL)
            ] IF word IN written AND length(word) <= 60 AND NOT list_contains({sorted(FUNCTION_WORDS)}, word)
        ] AS terms
        FROM split;
    """)
