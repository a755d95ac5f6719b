"""Terms and concepts: how the words of a triple become nodes that claims share."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import duckdb

#: Words that say nothing about a group. They are no terms.
FUNCTION_WORDS = """
a an the this that these those some any such so very too as than and or but if not no
am is are was were be been being do does did have has had will would can could
of in on at to for from by with about into over it its they them their there s
""".split()  # noqa: SIM905


def define_terms(db: "duckdb.DuckDBPyConnection") -> None:
    """Give a connection the SQL macros `terms(predicate, object)`, a list, and `concept(object)`.

    A term is a lower-cased word; hyphens hold it together ("ex-muslims"). A concept is an object's words
    without a leading article or intensifier, so "the beer" and "Beer" are one.
    """
    db.execute(rf"""
        CREATE OR REPLACE TEMP MACRO words(text) AS
            regexp_extract_all(lower(replace(text, '’', '''')), '[\pL\pN][\pL\pN\pM]*(?:[''-][\pL\pN]+)*');
        CREATE OR REPLACE TEMP MACRO terms(predicate, object) AS [
            word FOR word IN words(predicate || ' ' || object)
            IF length(word) <= 60 AND NOT list_contains({FUNCTION_WORDS}, word)
        ];
        CREATE OR REPLACE TEMP MACRO concept(object) AS
            regexp_replace(array_to_string(words(object), ' '), '^((a|an|the|so|very|such) )+', '')[:500];
    """)
