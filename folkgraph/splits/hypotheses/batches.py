"""Testing a batch of hypotheses, and keeping the results true to the splits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from typing import Any

from folkgraph.analysis.lift import q_values
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.splits.context import Context
from folkgraph.splits.corpus.demographics import describe, entity_of
from folkgraph.splits.hypotheses.hypothesis import Hypothesis
from folkgraph.splits.hypotheses.split_pair import Authors
from folkgraph.splits.hypotheses.triviality import trivialities
from folkgraph.splits.index.ranking import parse_lexica
from folkgraph.splits.index.store import OTHERS, Splits
from folkgraph.workspace.hypotheses import decoded, save_batch

#: A row of the ledger's `hypothesis_tests`.
Result = dict[str, Any]


def run_batch(
    context: Context,
    hypotheses: Mapping[str, Hypothesis],
    *,
    save: bool = True,
    triviality: bool = True,
) -> list[Result]:
    """A result for each hypothesis, in order. Its key says where it came from, for errors."""
    ws = context.ws
    described, entity = cache(partial(describe, ws)), cache(partial(entity_of, ws))
    scores: Sequence[float | None] = [None] * len(hypotheses)
    if triviality:  # it takes minutes for a large batch, so it comes before the lock
        targets = (result["target"] for result in _resolved(Splits(ws), hypotheses))
        cases = [
            (each.lexicon, each.seed_terms or described(target).seed_terms)
            for each, target in zip(hypotheses.values(), targets, strict=True)
        ]
        scores = trivialities(context, cases)
    with ws.lock("splits"):
        splits = Splits(ws)
        results = list(_resolved(splits, hypotheses))
        _measure(splits, results, context.progress)
        for result, score in zip(results, scores, strict=True):
            result["triviality"] = score
        if save:
            links = (
                {
                    "target_entity": entity(each["target"]),
                    "contrast_entity": None if each["contrast"] == OTHERS else entity(each["contrast"]),
                }
                for each in results
            )
            rows = [result | link for result, link in zip(results, links, strict=True)]
            with ws.ledger.write() as db:
                save_batch(db, digest(*sorted(each["id"] for each in results)), rows)
    return results


def refresh(context: Context) -> None:
    """After the splits change, test again each batch that used them. The caller is inside `changing_splits`.

    A hypothesis is withdrawn when a split of it has gone. So is one that half of the authors chose, since
    the halves have changed with the posts.
    """
    with context.ws.lock("splits"):
        splits = Splits(context.ws)
        version = cache(splits.version)
        with context.ws.ledger.read() as db:
            rows = [
                decoded(row) for row in db.execute("SELECT * FROM hypothesis_tests ORDER BY batch, number")
            ]
        for batch, members in groupby(rows, lambda row: str(row.pop("batch"))):
            results = list(members)
            stale = {each["id"] for each in results if each["evidence"] != version(*_comparison(each))}
            if stale:
                kept = [each for each in results if each["id"] not in stale or _repeatable(splits, each)]
                _measure(splits, kept, context.progress)
                with context.ws.ledger.write() as db:
                    save_batch(db, batch, kept)


def tested_authors(result: Result) -> Authors:
    return "held_out" if result["held_out"] else "all"


def _repeatable(splits: Splits, result: Result) -> bool:
    return not result["held_out"] and all(splits.sides(*_comparison(result)))


def _resolved(splits: Splits, hypotheses: Mapping[str, Hypothesis]) -> Iterator[Result]:
    names = cache(splits.names)
    for where, each in hypotheses.items():
        try:
            target, contrast, topic = names(each.target, each.contrast, each.topic)
        except FolkgraphError as error:
            raise FolkgraphError(f"{where}: {error}") from None
        terms = sorted(set(map(str.lower, each.lexicon)))
        yield {
            "id": digest(target, contrast, topic, each.needs_other_half, each.claim, *terms),
            "target": target,
            "contrast": contrast,
            "topic": topic,
            "lexicon": list(each.lexicon),
            "origin": each.origin,
            "held_out": each.needs_other_half,
            "triple": each.claim,
            "prompt": each.prompt,
            "batch_size": len(hypotheses),
        }


def _measure(splits: Splits, results: list[Result], progress: Progress) -> None:
    """Fill in the evidence, opening each pair of splits once."""
    by_pair = defaultdict(list)
    for result in results:
        by_pair[_comparison(result), tested_authors(result)].append(result)
    done = 0
    for (names, authors), group in by_pair.items():
        progress("Measuring lift", done, len(results))
        version, lexica = splits.version(*names), parse_lexica([result["lexicon"] for result in group])
        for result, evidence in zip(group, splits.pair(*names, authors).test(lexica), strict=True):
            result.update(vars(evidence), evidence=version)
        done += len(group)
    # A deleted member still counts as a test that was made, or deleting failures would make discoveries.
    deleted = [1.0] * (results[0]["batch_size"] - len(results) if results else 0)
    p_values = [each["author_p_value"] for each in results] + deleted
    for result, q_value in zip(results, q_values(p_values), strict=False):
        result["q_value"] = q_value


def _comparison(result: Result) -> tuple[str, str, str]:
    return result["target"], result["contrast"], result["topic"]
