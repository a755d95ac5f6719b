"""The model card: what a model was made from, and what it is for."""

import json
from pathlib import Path

from folkgraph.training.runs.run_folder import Record

#: For each task: the hub's pipeline tag, a title, and the intended use.
_TASKS = {
    "mlm": (
        "fill-mask",
        "A masked language model trained on claims about social groups",
        "Research on how language models take up stereotypes and cultural knowledge, and as a starting point "
        "for detectors of hate speech. It was trained on what people claim about groups, much of it false or "
        "offensive, and it will repeat those claims. It is no source of facts, and must not be used to judge "
        "people or to write text for the public. `folkgraph audit` measures its bias.",
    ),
    "classifier": (
        "text-classification",
        "A text classifier",
        "Research on the detection of hate speech. It has the biases of its labels and its base model, "
        "such as flagging the mere mention of a group. It must not decide about people without review.",
    ),
    "verbalizer": (
        "text-generation",
        "A model that turns triples into sentences",
        "Wording the claims of a knowledge graph. Its input is `subject | predicate | object`. It can drop "
        "a negation or add content, so check its sentences, as folkgraph does. Its training data's licence "
        "may restrict its use: WebNLG's is non-commercial.",
    ),
}


def model_card(run: Record, result: Record) -> str:
    pipeline, title, use = _TASKS[run["task"]]
    base = run["recipe"]["model"]
    # A card gets published, and a folder's path says more about a machine than about a model.
    local = Path(base).expanduser().is_dir()
    recipe = run["recipe"] | {"model": Path(base).name if local else base}
    header = ["library_name: transformers", f"pipeline_tag: {pipeline}", "tags: [folkgraph]"]
    header += [] if local else [f"base_model: {json.dumps(base.partition('@')[0])}"]
    sections = [
        "\n".join(["---", *header, "---"]),
        f"# {title}\n\nTrained with folkgraph, after StereoKG (Deshpande et al., 2022).",
        f"## Intended use\n\n{use}",
        f"## Data\n\n{_facts(run['data'])}",
        f"## Training\n\n{_facts(recipe)}",
        f"## Results\n\n{_facts(json.loads(json.dumps(result), parse_float=_rounded))}",
    ]
    return "\n\n".join(sections) + "\n"


def _rounded(number: str) -> float:
    return round(float(number), 4)


def _facts(values: Record) -> str:
    """Indented, and so shown as it is: filters and labels are users' text."""
    return "\n".join(f"    {name}: {json.dumps(value, ensure_ascii=False)}" for name, value in values.items())
