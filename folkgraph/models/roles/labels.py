"""Reading a classifier's outputs by what they mean, whatever their order in the checkpoint."""

from collections.abc import Sequence

from folkgraph.models.backends.interface import Floats, Text, softmax
from folkgraph.models.backends.network import Network

#: Other names that checkpoints give to a label.
_ALIASES = {
    "neg": "negative",
    "neu": "neutral",
    "pos": "positive",
    "ungrammatical": "unacceptable",
    "grammatical": "acceptable",
}


def probabilities(network: Network, labels: Sequence[str], texts: Sequence[Text]) -> Floats:
    """A sequence classifier's probabilities, with a column for each of `labels`."""
    columns = _columns(network, labels)
    return softmax(network.run("classify", texts))[:, columns]


def outputs(network: Network) -> dict[str, str]:
    """The name of each output, by its number. transformers saves none for two that were never named."""
    return dict(network.config.get("id2label", {"0": "LABEL_0", "1": "LABEL_1"}))


def _columns(network: Network, labels: Sequence[str]) -> list[int]:
    names = outputs(network)
    found = {_ALIASES.get(name.lower(), name.lower()): int(column) for column, name in names.items()}
    if found.keys() == set(labels):
        return [found[label] for label in labels]
    # Unnamed outputs, as in both of the paper's classifiers, follow the order of the training set's labels.
    if found.keys() == {f"label_{column}" for column in range(len(labels))}:
        return list(range(len(labels)))
    raise network.error(f"its labels are {', '.join(names.values())}, not {', '.join(labels)}")
