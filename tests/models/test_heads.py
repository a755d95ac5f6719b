import shutil
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import folkgraph
from folkgraph.models.download import hub
from folkgraph.models.errors import ModelError
from folkgraph.models.heads import load_head
from folkgraph.models.roles import topicality
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.settings.models import ModelSettings

DEFAULT = ModelSettings()


def saved_again(name, folder, nudge):
    """A copy whose files differ, as another version of transformers would save it."""
    shutil.copytree(hub.fetch(name), folder, ignore=shutil.ignore_patterns("*.safetensors"))
    tensors = load_file(hub.fetch(name) / "model.safetensors")
    tensors = {key: each for key, each in tensors.items() if not key.endswith("position_ids")}
    tensors[min(tensors)] = tensors[min(tensors)] + np.float32(nudge)
    save_file(tensors, folder / "model.safetensors", {"format": "pt", "saved": "again"})
    return str(folder)


@pytest.mark.parametrize(
    "path", sorted(Path(folkgraph.__file__).parent.rglob("*.npz")), ids=lambda it: it.name
)
def test_every_head_fits_its_pinned_model_and_names_its_data(path):
    head = load_head(path)
    assert head.data
    for role, fitted in head.fitted_on.items():
        assert fitted["model"] in hub._PINNED
        assert head.fits(head.network(role, DEFAULT))


@pytest.mark.parametrize("name", [DEFAULT.sentiment, DEFAULT.entailment])
def test_a_copy_of_a_sentiment_model_keeps_its_head(name):
    texts = ["People are kind.", "People eat noodles.", "People are cruel."]
    own, copy = (Sentiment(ModelSettings(sentiment=str(it))).scores(texts) for it in (name, hub.fetch(name)))
    assert np.array_equal(own, copy)
    assert own.argmax(axis=1).tolist() == [2, 1, 0]


@pytest.mark.parametrize(
    ("name", "cause"),
    [(DEFAULT.sentiment, "lacks the weights"), (DEFAULT.entailment, "weights are not those")],
)
def test_other_weights_under_the_same_configuration_are_refused(tmp_path, name, cause):
    tuned = ModelSettings(sentiment=saved_again(name, tmp_path / "tuned", 0.1), precision="fp32")
    with pytest.raises(ModelError, match=rf"{cause}.*models\.sentiment"):
        Sentiment(tuned).scores(["People are kind."])


@pytest.mark.parametrize("nudge", [0, 0.1])
def test_a_head_reads_its_own_encoder_whatever_the_embedder_is(tmp_path, nudge):
    copy, head = saved_again(DEFAULT.embedder, tmp_path / "copy", nudge), load_head(topicality.HEAD)
    assert head.network("embedder", ModelSettings(embedder=copy)).name == (
        DEFAULT.embedder if nudge else copy
    )
    assert head.network("embedder", ModelSettings(embedder="lab/other")).name == DEFAULT.embedder
