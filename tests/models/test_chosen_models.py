import os
import pickle
import subprocess
import sys
from pathlib import Path

import huggingface_hub.constants
import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer

from folkgraph.models.backends import int8_layers, runtime
from folkgraph.models.backends.computation import has_exact_signed_products
from folkgraph.models.backends.convert import convert
from folkgraph.models.backends.int8 import Int8
from folkgraph.models.backends.interface import softmax
from folkgraph.models.backends.pytorch import PyTorch, load
from folkgraph.models.download import hub
from folkgraph.models.errors import ModelError
from folkgraph.models.roles.acceptability import Acceptability
from folkgraph.models.roles.embedder import Embedder
from folkgraph.models.roles.sentiment import Sentiment
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.settings.models import ModelSettings
from tests.models.checkpoints import tiny

TEXTS = ["Sailors love tea.", "Bakers hate rain.", "Old farmers rarely leave their village."]


def fp32(**names):
    return ModelSettings(device="cpu", precision="fp32", **names)


@pytest.mark.parametrize(
    ("labels", "logits", "expected"),
    [
        (3, [1, 2, 3], [1, 2, 3]),  # unnamed, as the paper's are
        (["Positive", "NEG", "neutral"], [3, 1, 2], [1, 2, 3]),
        (["POSITIVE", "NEGATIVE"], [3, 1], [1, -np.inf, 3]),
    ],
)
def test_sentiment_labels_are_read_by_meaning(tmp_path, labels, logits, expected):
    scores = Sentiment(fp32(sentiment=tiny(tmp_path, "roberta", labels, bias=logits))).scores(TEXTS[:1])
    assert scores == pytest.approx(softmax(np.array([expected], np.float32)))


@pytest.mark.parametrize(("labels", "logits"), [(2, [0, 3]), (["acceptable", "unacceptable"], [3, 0])])
def test_acceptability_labels_are_read_by_meaning(tmp_path, labels, logits):
    folder = tiny(tmp_path, "distilbert", labels, bias=logits)
    assert Acceptability(fp32(acceptability=folder)).scores(TEXTS[:1]) == pytest.approx([0.9526], abs=1e-4)


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "roberta"])
@pytest.mark.parametrize("signed", {False, has_exact_signed_products()})
def test_a_converted_classifier_answers_as_the_original(tmp_path, monkeypatch, architecture, signed):
    monkeypatch.setattr(int8_layers, "has_exact_signed_products", lambda: signed)
    folder = Path(tiny(tmp_path / "model", architecture, 3))
    convert(folder, "classify", tmp_path / "int8")
    expected = PyTorch(folder, "classify", fp32()).forward(TEXTS[2:])
    assert Int8(tmp_path / "int8", "classify").forward(TEXTS[2:]) == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize(("pooling", "kept"), [("mean", True), ("cls", True), ("max", False)])
def test_an_embedder_is_converted_only_if_its_answers_stay(tmp_path, pooling, kept):
    model = SentenceTransformer(tiny(tmp_path / "bare", "bert", auto_class="AutoModel"), device="cpu")
    model[1] = type(model[1])(64, pooling)
    model.save(str(tmp_path / "model"), create_model_card=False)
    convert(tmp_path / "model", "embed", tmp_path / "int8")
    assert (tmp_path / "int8" / "model.bin").exists() == kept


def test_an_architecture_without_int8_runs_in_pytorch_whatever_its_batch(tmp_path, monkeypatch, capfd):
    folder = tiny(tmp_path / "model", "mpnet", auto_class="AutoModel")
    expected = SentenceTransformer(folder, device="cpu").encode(TEXTS, normalize_embeddings=True)
    monkeypatch.setattr(hub, "cache_folder", lambda: tmp_path / "cache")
    capfd.readouterr()
    for precision in ("auto", "fp32"):
        embed = Embedder(ModelSettings(embedder=folder, device="cpu", precision=precision)).embed
        assert embed(TEXTS) == pytest.approx(expected, abs=0.02)
        assert np.array_equal(embed(TEXTS), np.concatenate([embed([text]) for text in TEXTS]))
    assert capfd.readouterr() == ("", "")


def test_onnx_runtime_is_told_not_to_report_before_it_is_imported(tmp_path):
    program = """
import os, sys
told = []
sys.addaudithook(
    lambda event, about: event == "import" and about[0] == "onnxruntime"
    and told.append(os.environ.get("ORT_DISABLE_TELEMETRY") or os._exit(3))
)
from folkgraph.models.backends.computation import has_exact_signed_products
has_exact_signed_products()
print(*told)
"""
    bare = {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=bare, text=True).strip() == "1"
    assert {file.suffix for file in tmp_path.rglob("*") if file.is_file()} == {
        ".onnx"
    }  # and no id of the machine


def test_a_fingerprint_follows_the_files_and_the_precision(tmp_path):
    def fingerprint(**options):
        return Embedder(ModelSettings(embedder=str(tmp_path), **options)).fingerprint

    before = fingerprint()
    assert before == fingerprint(sentiment="another/model") != fingerprint(precision="fp32")
    (tmp_path / "model.safetensors").write_bytes(b"new weights")
    assert fingerprint() != before


def damaged(folder, fault):
    labels = ["joy", "fear", "anger"] if fault == "labels" else 3
    tiny(folder, "bert", labels, "AutoModel" if fault == "head" else "AutoModelForSequenceClassification")
    if fault == "weights":
        (folder / "model.safetensors").write_bytes(b"cut short")
    for path in folder.glob({"config": "config.json", "tokenizer": "tokenizer*"}.get(fault, "nothing")):
        path.unlink()
    return str(folder)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("labels", "its labels are joy, fear, anger"),
        ("head", "lacks the weights classifier"),
        ("weights", "header"),
        ("config", "config.json"),
        ("tokenizer", "tokenizer"),
    ],
)
def test_an_unfit_checkpoint_is_an_error_that_names_it_and_the_setting(tmp_path, fault, cause):
    with pytest.raises(FolkgraphError, match=f"{tmp_path}.*{cause}.*models.sentiment"):
        Sentiment(fp32(sentiment=damaged(tmp_path, fault))).scores(TEXTS)


@pytest.mark.parametrize("name", ["./no-such-folder", "nobody/no-such-model", "not a name"])
def test_a_missing_model_is_an_error_that_names_it_and_the_setting(name, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(FolkgraphError, match=f"{name}.*models.embedder"):
        Embedder(ModelSettings(embedder=name)).embed(TEXTS)


def test_bf16_is_chosen_only_where_the_cpu_has_it(monkeypatch):
    for native, expected in ((True, torch.bfloat16), (False, torch.float32)):
        monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda native=native: native)
        assert (runtime.dtype("cpu"), runtime.dtype("cpu", "fp32")) == (expected, torch.float32)


def test_rotary_frequencies_stay_in_fp32_beside_bf16_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "dtype", lambda *_: torch.bfloat16)
    folder = Path(tiny(tmp_path, "llama", auto_class="AutoModelForCausalLM"))
    for model in (load(folder, "AutoModelForCausalLM", fp32())[0], PyTorch(folder, "embed", fp32()).model):
        assert {weights.dtype for weights in model.parameters()} == {torch.bfloat16}
        assert {each.dtype for name, each in model.named_buffers() if "inv_freq" in name} == {torch.float32}


@pytest.mark.parametrize(
    ("capability", "fault"), [(None, "finds no CUDA GPU"), ((7, 0), "no kernels.*7.0"), ((8, 6), None)]
)
def test_only_a_gpu_that_torch_can_run_on_is_chosen(monkeypatch, capability, fault):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: bool(capability))
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: capability)
    monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75", "sm_80", "sm_90a", "compute_120"])
    assert runtime.device("auto") == ("cpu" if fault else "cuda")
    if fault:
        with pytest.raises(FolkgraphError, match=f"models.device.*{fault}"):
            runtime.device("cuda")
        monkeypatch.setenv("FOLKGRAPH_DEVICE", "cuda")
        with pytest.raises(FolkgraphError, match=f"FOLKGRAPH_DEVICE.*{fault}"):
            runtime.device("auto")


def test_a_models_error_crosses_to_another_process():
    error = ModelError("nobody/nothing", "models.judge", "there is no such folder")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)
    assert "nobody/nothing" in str(error)
