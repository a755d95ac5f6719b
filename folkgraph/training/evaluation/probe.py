"""What a masked language model knows of the claims: ACC@5, as in StereoKG's table 6.

The paper masked by hand the word of a sentence that takes cultural knowledge to guess. Here that word is the
last content word of the claim: "Americans don't have free [healthcare]."
"""

from pathlib import Path
from typing import Any

import torch

from folkgraph.english.stop_words import STOP_WORDS
from folkgraph.english.tokens import WORD, words
from folkgraph.schema.progress import Progress, silent
from folkgraph.training.data.corpus import Choice, ChosenClaim
from folkgraph.training.data.corpus_file import text_key
from folkgraph.training.evaluation.masked import Blank, fill_blanks
from folkgraph.training.names import machine_of
from folkgraph.training.runs.memory import explaining_exhaustion
from folkgraph.training.runs.pretrained import MASKED_LM, Pretrained, load
from folkgraph.training.runs.run_folder import read_record, trained_claims
from folkgraph.workspace.workspace import Workspace

TOP = 5


def blank_of(claim: ChosenClaim, pretrained: Pretrained) -> Blank | None:
    """The claim's last content word that is one token, and that the sentence does not give away."""
    tokenizer, triple, said = pretrained.tokenizer, claim.triple, words(claim.text)
    encoded = pretrained.encode_with_offsets(claim.text)
    candidates = set(words(triple.object or triple.predicate)) - STOP_WORDS
    for match in reversed(list(WORD.finditer(claim.text))):
        word, place = match[0].lower(), encoded.char_to_token(match.start())
        if word in candidates and not word.isdigit() and said.count(word) == 1 and place is not None:
            ids = encoded["input_ids"]
            if _spelling(tokenizer, ids[place]) == word:
                return ids, place
    return None


def acc_at_5(
    pretrained: Pretrained, claims: list[ChosenClaim], stage: str, progress: Progress
) -> dict[str, Any]:
    """The share of blanks whose word, in any letter case, is among the model's five best guesses."""

    def guesses(logits: torch.Tensor, hidden: torch.Tensor) -> torch.Tensor:
        return logits.topk(TOP).indices

    blanks = [blank for claim in claims if (blank := blank_of(claim, pretrained))]
    tokenizer = pretrained.tokenizer
    hits = [
        _spelling(tokenizer, ids[place]) in {_spelling(tokenizer, guess) for guess in best}
        for (ids, place), best in zip(
            blanks, fill_blanks(pretrained, blanks, guesses, stage, progress), strict=True
        )
    ]
    return {"probes": len(hits), "acc_at_5": sum(hits) / len(hits) if hits else None}


def probe(
    ws: Workspace,
    model: str,
    where: dict[str, Any] | None = None,
    seed: int | None = None,
    progress: Progress = silent,
) -> dict[str, Any]:
    """ACC@5 on claims that were trained on, and on claims that were not.

    A model from `train mlm` lists the claims that it saw, which holds even if the graph has changed since.
    Any other model is probed on the train and test splits, as the baseline for one.
    """
    own_seed = read_record(Path(model)).get("data", {}).get("split_seed") or 0
    choice = Choice(ws, where, own_seed if seed is None else seed)
    claims, family_of = choice.claims(), choice.families
    trained = _trained_on(model, choice)
    touched = {family_of.get(claim) for claim in trained}
    parts = {
        "train": [claim for claim in claims if claim.id in trained],
        "test": [claim for claim in claims if claim.split == "test" and family_of[claim.id] not in touched],
    }
    with explaining_exhaustion("the model is too large for this machine"):
        pretrained = load(model, MASKED_LM, machine_of(ws), progress, whole=True)
        return {
            name: acc_at_5(pretrained, part, f"Probing {name} claims", progress)
            for name, part in parts.items()
        }


def _trained_on(model: str, choice: Choice) -> set[str]:
    if not (keys := trained_claims(model)):
        return {claim for claim, split in choice.splits.items() if split == "train"}
    rows = [*choice.corpus("sk").rows, *choice.corpus("uk").rows]
    return keys | {row["claim"] for row in rows if text_key(row["text"]) in keys}


def _spelling(tokenizer: Any, token: int) -> str:
    return str(tokenizer.decode([token])).strip().lower()
