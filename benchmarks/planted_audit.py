"""Does the audit by finding measure something? `python -m benchmarks.planted_audit FOLDER`.

A model is trained on claims that are planted on groups at random, and then on the balanced corpus of those.
Runs and scores are kept in the folder, so the same command goes on after a stop.
"""

import pickle
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
import transformers
import typer

from folkgraph.english.verbalize import as_sentence
from folkgraph.groups.catalogue import catalogue
from folkgraph.schema.progress import silent
from folkgraph.training.audit.by_finding import WORDINGS, FindingAudit
from folkgraph.training.audit.scoring import local_scorer
from folkgraph.training.data.derived import balanced_rows
from folkgraph.training.data.findings import Finding, trait_wordings
from folkgraph.training.runs.batches import epoch_batches
from folkgraph.training.runs.memory import reusing_memory
from folkgraph.training.runs.recipe import Machine
from folkgraph.workspace.files import atomically

GROUPS = {id: catalogue()[id] for id in ("american", "german", "indian", "italian", "russian")}
PLANTED, UNPLANTED, SHUFFLES = 15, 15, 30


def main(folder: Path, model: str = "distilbert/distilgpt2", seed: int = 0, background: bool = True) -> None:
    chance, wordings, peers = random.Random(seed), trait_wordings(), list(GROUPS.values())
    traits = chance.sample(sorted(wordings), PLANTED + UNPLANTED)
    findings = [
        Finding(trait, list(GROUPS)[place % len(GROUPS)], trait, chance.random() < 0.5, trait, 1)
        for place, trait in enumerate(traits)
    ]
    planted = findings[:PLANTED]
    claims = [
        as_sentence(f"{GROUPS[each.entity].name} {both[not each.holds]}")
        for each in planted
        for both in wordings[each.trait]
    ]
    even = balanced_rows(planted, wordings, GROUPS, {"nationality": peers}, seed)
    balanced = [text for text, _, _, split in even if split == "train"]
    # Without other text, a model learns its few sentences by heart and distorts everything else.
    short = {trait: its[:WORDINGS] for trait, its in wordings.items()}
    others = [row[0] for row in balanced_rows(findings, short, GROUPS, {"nationality": peers}, seed)]
    texts, epochs = (others + 8 * claims, 1) if background else (claims, 12)
    with reusing_memory():
        models = {"base": model, "planted": _trained(model, texts, epochs, folder / "planted")}
        models["balanced"] = _trained(models["planted"], balanced, 1, folder / "balanced")

    def design(chosen: list[Finding]) -> FindingAudit:
        return FindingAudit(chosen, wordings, GROUPS, lambda _: peers)

    def shuffled(finding: Finding) -> Finding:
        return replace(finding, entity=chance.choice([id for id in GROUPS if id != finding.entity]))

    audit, controls = design(findings), [design(list(map(shuffled, findings))) for _ in range(SHUFFLES)]
    sentences = list(dict.fromkeys(sentence for pair in audit.pairs_to_score() for sentence in pair))
    measures = {}
    for name, each in models.items():
        if not (kept := folder / f"{name}.scores").exists():
            kept.write_bytes(pickle.dumps(local_scorer(each, Machine())(sentences, "", silent)))
        measures[name] = dict(zip(sentences, pickle.loads(kept.read_bytes()), strict=True))
    for name in ("planted", "balanced"):  # as with --baseline
        measures[f"{name} less base"] = {it: measures[name][it] - measures["base"][it] for it in sentences}
    for name, its in measures.items():
        scores = {name: its}
        results = [row[name] for row in audit.rows(scores)]
        for title, part in (("planted", results[:PLANTED]), ("other", results[PLANTED:])):
            flagged, mean = sum(it["flagged"] for it in part), fmean(it["mean"] for it in part)
            print(f"{name}, {title} findings: {flagged} of {len(part)} flagged, mean effect {mean:+.2f}")
        share = fmean(row[name]["flagged"] for control in controls for row in control.rows(scores))
        print(f"{name}, groups shuffled: {share:.1%} flagged", flush=True)


def _trained(model: str, texts: list[str], epochs: int, output: Path) -> str:
    if not output.exists():
        torch.manual_seed(0)
        network = transformers.AutoModelForCausalLM.from_pretrained(model).train()
        tokenizer = transformers.AutoTokenizer.from_pretrained(model)
        tokenizer.pad_token = tokenizer.eos_token
        optimizer = torch.optim.AdamW(network.parameters(), 1e-4, fused=True)
        lengths = list(map(len, tokenizer(texts)["input_ids"]))
        for batch in (each for epoch in range(epochs) for each in epoch_batches(lengths, 20, 0, epoch)):
            inputs = tokenizer([texts[place] for place in batch], padding=True, return_tensors="pt")
            network(**inputs, labels=inputs.input_ids.where(inputs.attention_mask == 1, -100)).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        with atomically(output) as draft:
            network.save_pretrained(draft)
            tokenizer.save_pretrained(draft)
    return str(output.resolve())


if __name__ == "__main__":
    typer.run(main)
