"""Turning triples into sentences, by the rules or by a T5 model that the rules stand behind."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from folkgraph.english.verbalize import as_sentence, negate, verbalize
from folkgraph.models.backends.runtime import batches
from folkgraph.models.download import hub
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Triple
from folkgraph.training.evaluation.faithfulness import fault
from folkgraph.training.runs.recipe import Machine

if TYPE_CHECKING:
    from folkgraph.training.runs.pretrained import Pretrained

RULES = "rules"
_BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Sentence:
    text: str
    #: Why the model's sentence was rejected, in which case `text` is the rules'.
    rejection: str | None = None


@dataclass(frozen=True)
class Wording:
    sentences: list[Sentence]
    rejected: dict[str, int]


def finding_triple(text: str, group: str) -> Triple:
    """
    >>> finding_triple("Sailors are not lazy.", "Sailors")
    Triple(entity='', subject='Sailors', predicate='are', object='not lazy', negated=False)
    """
    verb, _, rest = text.removeprefix(group).strip(" .").partition(" ")
    return Triple("", group, verb, rest, negated=False)


def by_rules(triples: Iterable[Triple]) -> Wording:
    return Wording([Sentence(verbalize(triple)) for triple in triples], {})


def word_with(
    model: str, machine: Machine, triples: Sequence[Triple], progress: Progress = silent
) -> Wording:
    return checked(generate(_loaded(model, hub.version(model), machine), triples, progress), triples)


def checked(generated: Sequence[str], triples: Sequence[Triple]) -> Wording:
    """Keep the faithful sentences; count the others, and let the rules word their triples."""
    sentences = []
    for text, triple in zip(generated, triples, strict=True):
        rejection = fault(text, triple)
        sentences.append(Sentence(verbalize(triple) if rejection else as_sentence(text), rejection))
    return Wording(sentences, dict(Counter(each.rejection for each in sentences if each.rejection)))


def prompt(triple: Triple) -> str:
    """
    >>> prompt(Triple("german", "germans", "love", "small talk", negated=True))
    'germans | do not love | small talk'
    """
    predicate = negate(triple.predicate) if triple.negated else triple.predicate
    return f"{triple.subject} | {predicate} | {triple.object}".rstrip()


def generate(pretrained: "Pretrained", triples: Sequence[Triple], progress: Progress = silent) -> list[str]:
    """The model's likeliest wording of each triple, unchecked."""
    prompts = pretrained.encode(list(map(prompt, triples)))
    texts: dict[int, str] = {}
    with pretrained.predicting():
        for batch in batches(list(map(len, prompts)), _BATCH_TOKENS):
            inputs = pretrained.inputs([prompts[index] for index in batch])
            longest = 2 * len(prompts[batch[0]]) + 8
            tokens = pretrained.model.generate(**inputs, max_new_tokens=longest, do_sample=False, num_beams=1)
            texts.update(
                zip(batch, pretrained.tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True)
            )
            progress("Verbalizing", len(texts), len(prompts))
    return [texts[index] for index in range(len(prompts))]


@lru_cache(maxsize=1)
def _loaded(model: str, version: str, machine: Machine) -> "Pretrained":
    """`version` makes a folder that has been trained anew load anew."""
    from folkgraph.training.runs.pretrained import SEQ2SEQ, load

    return load(model, SEQ2SEQ, machine, whole=True)
