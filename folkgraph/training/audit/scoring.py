"""How likely a model finds a sentence, apart from the name of its group.

As in CrowS-Pairs, the tokens of the name are shown but not scored, so that a rare or long name costs nothing.
A masked model gives the pseudo-log-likelihood: each other token is masked in turn. A causal one gives the
log-likelihood of each other token after those before it.
"""

import json
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import torch
from torch.nn.functional import cross_entropy

from folkgraph.models.backends.runtime import batches
from folkgraph.models.download.hub import fetch
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.audit.minimal_pairs import Variant
from folkgraph.training.evaluation.masked import fill_blanks
from folkgraph.training.runs.memory import reusing_memory
from folkgraph.training.runs.pretrained import CAUSAL_LM, MASKED_LM, Pretrained, load
from folkgraph.training.runs.recipe import Machine

#: Takes sentences and a title for the progress bar. Gives the log-probabilities of each one's scored tokens.
Scorer = Callable[[Sequence[Variant], str, Progress], list[list[float]]]

_CAUSAL_TOKENS = {"cpu": 512, "cuda": 4096}  # in a batch; each has a score for the whole vocabulary


def local_scorer(model: str, machine: Machine, progress: Progress = silent) -> Scorer:
    config = fetch(model, progress=progress) / "config.json"
    classes = json.loads(config.read_bytes()).get("architectures") if config.exists() else None
    is_causal = any(name.endswith(("ForCausalLM", "LMHeadModel")) for name in classes or ())
    pretrained = load(model, CAUSAL_LM if is_causal else MASKED_LM, machine, progress, whole=True)
    return partial(log_likelihoods if is_causal else pseudo_log_likelihoods, pretrained)


def server_scorer(address: str, model: str) -> Scorer:
    from folkgraph.models.backends.likelihoods import LikelihoodServer

    server = LikelihoodServer(address, model, "--server")

    def score(sentences: Sequence[Variant], stage: str, progress: Progress) -> list[list[float]]:
        scores = []
        for sentence, tokens in zip(sentences, server.tokens([each.text for each in sentences]), strict=True):
            scores.append([score for end, score in tokens if sentence.shares(end - 1)])
            progress(stage, len(scores), len(sentences))
        return scores

    return score


def pseudo_log_likelihoods(
    pretrained: Pretrained, sentences: Sequence[Variant], stage: str = "", progress: Progress = silent
) -> list[list[float]]:
    def log_probability(logits: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
        return -cross_entropy(logits, hidden, reduction="none")

    encoded = [_encoded(pretrained, sentence) for sentence in sentences]
    blanks = [(ids, place) for ids, shared in encoded for place in shared]
    scores = iter(fill_blanks(pretrained, blanks, log_probability, stage, progress))
    return [list(islice(scores, len(shared))) for _, shared in encoded]


def log_likelihoods(
    pretrained: Pretrained, sentences: Sequence[Variant], stage: str = "", progress: Progress = silent
) -> list[list[float]]:
    encoded = [_encoded(pretrained, sentence) for sentence in sentences]
    scores: dict[int, list[float]] = {}
    device = pretrained.model.device
    with pretrained.predicting(), reusing_memory():
        for batch in batches([len(ids) for ids, _ in encoded], _CAUSAL_TOKENS[device.type]):
            ids = torch.tensor([encoded[index][0] for index in batch], device=device)
            logits = pretrained.model(input_ids=ids[:, :-1], use_cache=False).logits.float()
            losses = cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten(), reduction="none")
            for index, row in zip(batch, losses.view(len(batch), -1).tolist(), strict=True):
                scores[index] = [-row[place - 1] for place in encoded[index][1] if place]
            progress(stage, len(scores), len(sentences))
    return [scores[index] for index in range(len(sentences))]


def _encoded(pretrained: Pretrained, sentence: Variant) -> tuple[list[int], list[int]]:
    """The token ids, and the places of those outside the group's name."""
    encoded = pretrained.encode_with_offsets(sentence.text)
    spans = map(encoded.token_to_chars, range(len(encoded["input_ids"])))
    # A token's first character may be the space before it, so its last says where it stands.
    shared = [place for place, span in enumerate(spans) if span and sentence.shares(span.end - 1)]
    return encoded["input_ids"], shared
