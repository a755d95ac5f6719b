"""Identifiers: hashes of content, so that the same input has the same ids everywhere."""

import hashlib

from folkgraph.english.tokens import words

_NOT_AN_AUTHOR = {"", "[deleted]", "[removed]"}


def digest(*parts: object) -> str:
    """Sixteen hexadecimal digits that stand for the parts."""
    return hashlib.blake2b("\x1f".join(map(str, parts)).encode(), digest_size=8).hexdigest()


def triple_id(entity: str, subject: str, predicate: str, object: str, negated: bool) -> str:
    """Case, punctuation and where the predicate ends do not change a triple's id; polarity does."""
    return digest(entity, " ".join(words(f"{subject} {predicate} {object}")), negated)


def pseudonym(key: bytes, name: str | None) -> str | None:
    """A keyed hash of a person's name, or None where the name stands for nobody in particular."""
    name = (name or "").strip().lower()
    if name in _NOT_AN_AUTHOR:
        return None
    return hashlib.blake2b(name.encode(), key=key, digest_size=8).hexdigest()
