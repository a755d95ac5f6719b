"""Lift the slow, plain way: loops over posts, exact fractions, and scipy's own test."""

import math
from fractions import Fraction

import numpy as np
from scipy.stats import hypergeom


def occurrences(words, term):
    return sum(words[start : start + len(term)] == term for start in range(len(words)))


def scores(texts, lexicon):
    posts = [text.split() for text in texts]
    worded = sum(map(bool, posts))
    terms = [term.split() for term in sorted(set(lexicon))]
    holders = {word: sum(word in post for post in posts) for term in terms for word in term}
    mean = sum(map(len, posts)) / worded if worded else 1
    found = []
    for post in posts:
        total = 0.0
        for term in terms:
            idf = sum(math.log(1 + (worded - holders[word] + 0.5) / (holders[word] + 0.5)) for word in term)
            count = occurrences(post, term)
            total += idf * count / (count + 0.9 * (0.6 + 0.4 * len(post) / mean))
        found.append(np.float32(total))
    return found


def lift_and_p(target, contrast, lexicon, percent):
    found = scores(target + contrast, lexicon)
    cut = max(1, math.floor(len(found) * Fraction(percent) / 100))
    edge = sorted(found, reverse=True)[cut - 1]
    ours = found[: len(target)]
    room = cut - sum(score > edge for score in found)
    hits = sum(int(score > edge) for score in ours) + Fraction(
        int(room) * ours.count(edge), found.count(edge)
    )
    lift = hits / cut / Fraction(len(target), len(found))
    return float(lift), hypergeom.sf(math.floor(hits) - 1, len(found), len(target), cut)
