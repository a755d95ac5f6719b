import random
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, hypergeom, nchypergeom_fisher

from folkgraph.analysis.lift import CUTS, q_values, upper_tail
from folkgraph.splits.hypotheses.split_pair import SplitPair
from folkgraph.splits.index import ranking
from folkgraph.splits.index.ranking import Ranking, parse_lexica
from folkgraph.splits.index.segment import Segment, write_segment
from folkgraph.toolchain import maven
from tests.splits import reference


def segment(texts, authors=None):
    authors = np.array(authors or [0] * len(texts), np.uint64)
    posts = pa.table({"text": texts, "author_number": authors, "coin": [False] * len(texts)})
    with tempfile.TemporaryDirectory() as folder:
        write_segment(Path(folder, "segment"), posts)
        return Segment(Path(folder, "segment"))


def evidence(target, contrast, *lexica):
    return list(SplitPair([target], [contrast]).test(parse_lexica(lexica)))


def phrases(fewest, most):
    return st.lists(st.sampled_from("abcde"), min_size=fewest, max_size=most).map(" ".join)


splits = st.lists(phrases(0, 8), min_size=1, max_size=60)
lexica = st.lists(phrases(1, 3) | st.just("absent a"), min_size=1, max_size=4)


@given(splits, splits, lexica, st.integers(1, 59))
def test_lift_and_p_are_those_of_a_plain_reference_however_posts_are_stored(target, contrast, lexicon, seam):
    parts = [segment(part) for part in (target[seam:], target[:seam][::-1]) if part]
    [found] = SplitPair(parts, [segment(contrast)]).test(parse_lexica([lexicon]))
    assert found.matches == sum(score > 0 for score in reference.scores(target + contrast, lexicon))
    for cut in CUTS:
        expected = reference.lift_and_p(target, contrast, lexicon, cut)
        assert (found.lifts[cut], found.p_values[cut]) == pytest.approx(expected)


def test_scores_are_lucenes(tmp_path):
    chance = random.Random(0)
    words = ["The", "cat", "sat,", "on", "a", "mat.", "can't", "well-fed", "café", "42"]
    # Lucene rounds the length of a post of over 40 words.
    posts = [" ".join(chance.choices(words, k=chance.randint(0, 20))) for _ in range(300)]
    lexica = [
        ["cat"],
        ["the cat", "mat"],
        ["cat cat", "well fed", "can't"],
        ["on a mat", "CAFÉ", "42", "dog"],
    ]
    (tmp_path / "posts").write_text("\n".join(posts) + "\n", encoding="utf-8")
    (tmp_path / "lexica").write_text("\n".join(map(",".join, lexica)), encoding="utf-8")
    jars = maven.jars(["org.apache.lucene:lucene-core:9.9.1"])
    program = [maven.java(), "-cp", jars / "*", Path(__file__).with_name("LuceneScores.java")]
    output = subprocess.check_output([*program, tmp_path / "posts", tmp_path / "lexica"], text=True)
    theirs = {(int(n), int(post)): float(score) for n, post, score in map(str.split, output.splitlines())}

    found = Ranking([segment(posts[:100]), segment(posts[100:])]).search(parse_lexica(lexica))
    ours = {(n, post): score for n, matches in enumerate(found) for post, score in zip(*matches, strict=True)}
    assert len(theirs) > 500
    assert ours == pytest.approx(theirs, rel=1e-5)


def test_a_phrase_needs_its_words_in_order_within_one_post():
    posts = segment(["ice", "cream and ice", "Ice-cream!", "ice cold cream", "so much ice"])
    [(matched, _)] = Ranking([posts]).search(parse_lexica([["ice cream"]]))
    assert matched.tolist() == [2]


def test_words_match_however_they_are_encoded():
    posts = segment(["cafe\u0301\u00a0noir", "CAFÉ NOIR", "cafe noir"])
    [(matched, _)] = Ranking([posts]).search(parse_lexica([["café noir"]]))
    assert sorted(matched) == [0, 1]


@pytest.mark.parametrize("lexicon", [["absent"], ["?!"], ['"a" OR (b*']])
def test_a_lexicon_that_matches_nothing_has_no_lift(lexicon):
    [found] = evidence(segment(["a"] * 700, [*range(1, 701)]), segment(["b"] * 1400), lexicon)
    assert (found.matches, set(found.lifts.values()), found.author_p_value) == (0, {1.0}, 1.0)
    assert min(found.p_values.values()) > 0.5


def test_a_batch_too_large_to_score_at_once_gives_the_same_results(monkeypatch):
    sides = segment(["a b", "b c", "a a"] * 50), segment(["c", "b a"] * 50)
    lexica = [["a"], ["?"], ["b c", "a"], ["c"], ["b", "a b"]]
    whole = evidence(*sides, *lexica)
    monkeypatch.setattr(ranking, "_POSTINGS_AT_ONCE", 10)
    assert evidence(*sides, *lexica) == whole


@given(st.integers(1, 500), st.integers(1, 500), st.floats(0, 1), st.floats(0.2, 5))
def test_tails_are_scipys(targets, others, share, odds):
    drawn = max(1, int(share * (targets + others)))
    sizes, below = (targets + others, targets, drawn), np.arange(drawn + 1) - 1
    assert upper_tail(targets, others, drawn) == pytest.approx(hypergeom.sf(below, *sizes), 1e-8, 1e-300)
    noncentral = nchypergeom_fisher.pmf(below + 1, *sizes, odds)[::-1].cumsum()[::-1]
    assert upper_tail(targets, others, drawn, odds) == pytest.approx(noncentral, abs=1e-6)


@given(st.lists(st.floats(0, 1), min_size=1))
def test_q_values_are_scipys(p_values):
    assert q_values(p_values) == pytest.approx(false_discovery_control(p_values).tolist())


def test_one_author_cannot_make_a_result():
    texts, crowd = ["pet word"] * 20 + ["other words"] * 1980, list(range(1, 2001))
    contrast = segment(["other words"] * 2000, crowd)
    [by_one] = evidence(segment(texts, [1] * 20 + crowd[20:]), contrast, ["pet"])
    [by_many] = evidence(segment(texts, crowd), contrast, ["pet"])
    assert by_one.p_values == by_many.p_values
    assert by_one.author_p_value > 0.4
    assert by_many.author_p_value == pytest.approx(by_many.p_values["0.5"])
    assert by_many.author_p_value < 1e-5


@pytest.mark.parametrize("chattiness", [(10, 10), (30, 5), (5, 30)])
def test_authors_habits_pass_by_posts_but_not_by_authors(chattiness):
    chance, words = random.Random(0), [f"w{number}" for number in range(400)]
    sides = []
    for mean in chattiness:
        texts, authors = [], []
        for author in range(1, 601):
            habits = chance.sample(words, 2)
            for _ in range(1 + int(chance.expovariate(1 / mean))):
                texts.append(" ".join(chance.choices(words, k=8) + chance.choices(habits, k=6)))
                authors.append(author)
        sides.append(segment(texts, authors))
    found = evidence(*sides, *(chance.sample(words, 2) for _ in range(1000)))
    assert np.mean([each.p_values["0.5"] < 0.05 for each in found]) > 0.08
    assert sum(q < 0.05 for q in q_values([each.author_p_value for each in found])) <= 10
    assert np.mean([each.author_p_value < 0.05 for each in found]) < 0.07
