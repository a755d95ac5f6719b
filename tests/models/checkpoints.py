"""Tiny checkpoints with random weights, saved as published ones are."""

import torch
import transformers

from folkgraph.models.download import hub
from folkgraph.schema.settings.models import ModelSettings

SIZES = {"hidden_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 64}


def tiny(folder, architecture, labels=None, auto_class="AutoModelForSequenceClassification", bias=None):
    """`labels` is a list of names or a number of unnamed outputs; `bias` fixes the classifier's logits."""
    donor = ModelSettings().entailment if architecture == "roberta" else ModelSettings().embedder
    tokenizer = transformers.AutoTokenizer.from_pretrained(hub.fetch(donor))
    if architecture in ("distilbert", "mpnet"):
        tokenizer.model_input_names = tokenizer.init_kwargs["model_input_names"] = [
            "input_ids",
            "attention_mask",
        ]
    named = {"id2label": dict(enumerate(labels))} if isinstance(labels, list) else {"num_labels": labels or 2}
    config = transformers.AutoConfig.for_model(
        architecture, vocab_size=len(tokenizer), initializer_range=0.15, **SIZES, **named
    )
    torch.manual_seed(0)
    model = getattr(transformers, auto_class).from_config(config)
    if bias:
        *_, weight, output_bias = model.parameters()
        weight.data.zero_()
        output_bias.data = torch.tensor(bias, dtype=torch.float32)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
