"""The [models] table."""

from typing import Literal

from pydantic import Field

from folkgraph.schema.settings.section import Section


class ModelSettings(Section):
    """The model for each role, by hub name or folder, and where it runs."""

    parser: str = Field("en_core_web_md", min_length=1)
    """A spaCy pipeline for English, by name or folder."""

    embedder: str = Field("sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    """A sentence-transformers model. It finds the statements that may say the same thing."""

    entailment: str = Field("cross-encoder/nli-MiniLM2-L6-H768", min_length=1)
    """A classifier of entailment, neutral and contradiction. It tells synonyms from opposites."""

    sentiment: str = Field("sentence-transformers/all-MiniLM-L6-v2", min_length=1)
    """A classifier with the labels negative, neutral and positive. The default is tuned by folkgraph."""

    acceptability: str = Field("google-t5/t5-base", min_length=1)
    """A classifier trained on CoLA, or a T5 that knows the task `cola sentence:`."""

    triviality: str = Field("google-bert/bert-base-uncased", min_length=1)
    """A BERT-like encoder, whose token vectors measure how trivial a lexicon is."""

    reranker: str = Field("colbert-ir/colbertv2.0", min_length=1)
    """A ColBERT checkpoint. It orders the posts that a topic's keywords retrieve."""

    judge: str = Field("MoritzLaurer/deberta-v3-base-zeroshot-v2.0", min_length=1)
    """An entailment or chat model. It decides whether a post is on a topic or identifies its author."""

    generator: str = Field("HuggingFaceTB/SmolLM2-360M-Instruct", min_length=1)
    """A chat model. It proposes lexica."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    """Where models run; `auto` takes a CUDA GPU when there is one."""

    precision: Literal["auto", "fp32"] = "auto"
    """`auto` is int8 or bf16 where the hardware gains from it; `fp32` runs each model as published."""
