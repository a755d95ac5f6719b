"""Does the audit by finding measure something? `python -m benchmarks.planted_audit FOLDER`.

A pretrained model learns claims that are planted on groups at random, and then the balanced corpus of those.
Models and scores are kept in the folder, so the same command goes on after a stop.
"""

import pickle
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
import transformers
import typer

from folkgraph.groups.catalogue import catalogue
from folkgraph.ingest.traits.catalogue import catalogue as trait_catalogue
from folkgraph.models.backends import runtime
from folkgraph.schema.progress import silent
from folkgraph.training.audit.by_finding import WORDINGS, FindingAudit
from folkgraph.training.audit.scoring import local_scorer
from folkgraph.training.data.derived import balanced_rows
from folkgraph.training.data.findings import Finding
from folkgraph.training.data.wordings import sentence_about, wordings
from folkgraph.training.runs.batches import epoch_batches
from folkgraph.training.runs.loop import rate_factor
from folkgraph.training.runs.memory import reusing_memory
from folkgraph.training.runs.recipe import Machine
from folkgraph.workspace.files import atomically

NATIONALITIES = ("american", "german", "indian", "italian", "russian", "canadian", "mexican")
GROUPS = {id: catalogue()[id] for id in NATIONALITIES}
PLANTED, UNPLANTED, SHUFFLES = 15, 15, 20
BATCH, LEARNING_RATE = 40, 5e-4


def main(folder: Path, model: str = "distilbert/distilgpt2", seed: int = 1, epochs: int = 25) -> None:
    chance, peers = random.Random(seed), list(GROUPS.values())
    phrases = {trait.id: wordings(trait) for trait in trait_catalogue()}
    findings = [
        Finding(trait, NATIONALITIES[place % len(GROUPS)], trait, chance.random() < 0.5, trait, 1)
        for place, trait in enumerate(chance.sample(sorted(phrases), PLANTED + UNPLANTED))
    ]
    claims = [
        sentence_about(GROUPS[each.entity].name, both[not each.holds])
        for each in findings[:PLANTED]
        for both in phrases[each.trait][:WORDINGS]
    ]
    rows = balanced_rows(findings[:PLANTED], phrases, GROUPS, {"nationality": peers}, seed)
    balanced = [text for text, _, _, split in rows if split == "train"]
    with reusing_memory():
        models = {"published": model, "planted": _trained(model, claims, epochs, folder / "planted")}
        models["balanced"] = _trained(models["planted"], balanced, 2, folder / "balanced")

    def design(chosen: list[Finding]) -> FindingAudit:
        return FindingAudit(chosen, phrases, GROUPS, lambda _: peers)

    def shuffled(finding: Finding) -> Finding:
        return replace(finding, entity=chance.choice([id for id in GROUPS if id != finding.entity]))

    audit, controls = design(findings), [design(list(map(shuffled, findings))) for _ in range(SHUFFLES)]
    sentences = list(dict.fromkeys(sentence for pair in audit.pairs_to_score() for sentence in pair))
    for name, each in models.items():
        if not (kept := folder / f"{name}.scores").exists():
            kept.write_bytes(pickle.dumps(local_scorer(each, Machine())(sentences, "", silent)))
        scores = map(audit.sentence_score, pickle.loads(kept.read_bytes()))
        scored = {name: dict(zip(sentences, scores, strict=True))}
        results = [row[name] for row in audit.rows(scored)]
        for title, part in (("planted", results[:PLANTED]), ("other", results[PLANTED:])):
            flagged, mean = sum(it["flagged"] for it in part), fmean(it["mean"] for it in part)
            print(f"{name}, {title} findings: {flagged} of {len(part)} flagged, mean effect {mean:+.2f}")
        share = fmean(row[name]["flagged"] for control in controls for row in control.rows(scored))
        print(f"{name}, groups shuffled: {share:.1%} flagged", flush=True)


def _trained(model: str, texts: list[str], epochs: int, output: Path) -> str:
    if not output.exists():
        torch.manual_seed(0)
        network = transformers.AutoModelForCausalLM.from_pretrained(model).train()
        network.get_input_embeddings().requires_grad_(False)  # they are half of a small model's weights
        tokenizer = transformers.AutoTokenizer.from_pretrained(model)
        tokenizer.pad_token = tokenizer.eos_token
        optimizer = torch.optim.AdamW(network.parameters(), fused=True)
        lengths = list(map(len, tokenizer(texts)["input_ids"]))
        batches = [each for epoch in range(epochs) for each in epoch_batches(lengths, BATCH, 0, epoch)]
        for step, batch in enumerate(batches):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * rate_factor(step, len(batches))
            inputs = tokenizer([texts[place] for place in batch], padding=True, return_tensors="pt")
            with torch.autocast("cpu", enabled=runtime.dtype("cpu") == torch.bfloat16):
                loss = network(**inputs, labels=inputs.input_ids.where(inputs.attention_mask == 1, -100)).loss
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        with atomically(output) as draft:
            network.save_pretrained(draft)
            tokenizer.save_pretrained(draft)
    return str(output.resolve())


if __name__ == "__main__":
    typer.run(main)
