import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st
from safetensors.torch import load_file

from folkgraph.schema.errors import FolkgraphError
from folkgraph.training.data.corpus import Choice
from folkgraph.training.data.corpus_file import Corpus
from folkgraph.training.evaluation.masked import logits_at
from folkgraph.training.runs.batches import epoch_batches
from folkgraph.training.runs.pretrained import MASKED_LM, load
from folkgraph.training.runs.recipe import Machine, Recipe
from folkgraph.training.runs.run_folder import read_record
from folkgraph.training.tasks.mlm import MaskedLanguageModelling, train_mlm
from tests.processes import free_port

EVERY_STEP = Machine(checkpoint_seconds=0)


class Stopped(Exception):
    pass


def stop_at(epoch, step):
    def progress(stage, done, total):
        if stage.startswith(f"Epoch {epoch} ") and done == step:
            raise Stopped

    return progress


def weights(folder):
    return (folder / "model.safetensors").read_bytes()


@pytest.fixture(scope="module")
def corpus(sample_original):
    return Choice(sample_original, None, 0).corpus("sk")


@pytest.fixture(scope="module")
def recipe(tiny_bert):
    return Recipe(tiny_bert, epochs=2, learning_rate=1e-3, batch_size=8)


@pytest.fixture(scope="module")
def unbroken(corpus, recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbroken")
    train_mlm(corpus, recipe, folder, Machine())
    return folder


def test_the_loss_falls(trained):
    losses = [epoch["loss"] for epoch in read_record(trained)["result"]["epochs"]]
    assert sum(losses[-3:]) < sum(losses[:3]) / 2


def test_the_folder_loads_as_a_pipeline(trained):
    guesses = transformers.pipeline("fill-mask", str(trained))("Americans are [MASK].")
    assert "loud" in [guess["token_str"] for guess in guesses]
    assert not (trained / "checkpoint.pt").exists()


def test_the_card_records_graph_filters_seed_and_use(cli, tiny_bert, sample_original, tmp_path):
    from huggingface_hub import ModelCard

    options = ("--entity", "german", "--since", "2001", "--seed", 7, "--epochs", 1)
    cli("train", "mlm", "--model", tiny_bert, "--output", tmp_path, *options)
    card = ModelCard.load(tmp_path / "README.md")
    assert card.data.pipeline_tag == "fill-mask"
    for fact in (
        sample_original.graph_folder().name,
        '"eq": "german"',
        "2001-01-01",
        "seed: 7",
        "Intended use",
    ):
        assert fact in card.text
    assert tiny_bert not in card.content


@pytest.mark.parametrize(("epoch", "step"), [(1, 0), (1, 2), (1, 3), (2, 1)])
def test_a_resumed_run_matches_an_unbroken_one(corpus, recipe, unbroken, tmp_path, epoch, step):
    with pytest.raises(Stopped):
        train_mlm(corpus, recipe, tmp_path, EVERY_STEP, stop_at(epoch, step))
    stages = []
    result = train_mlm(corpus, recipe, tmp_path, Machine(), lambda stage, *_: stages.append(stage))
    assert (f"Resuming after step {3 * (epoch - 1) + step}" in stages) == ((epoch, step) != (1, 0))
    assert weights(tmp_path) == weights(unbroken)
    assert result == read_record(unbroken)["result"]


@pytest.mark.parametrize("machine", [EVERY_STEP, Machine()], ids=["checkpoint", "model"])
def test_a_failed_write_leaves_the_run_resumable(corpus, recipe, unbroken, tmp_path, machine):
    with pytest.raises(Stopped):
        train_mlm(corpus, recipe, tmp_path, EVERY_STEP, stop_at(1, 1))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, limits[1]))
    try:
        with pytest.raises(FolkgraphError, match="is the disk full"):
            train_mlm(corpus, recipe, tmp_path, machine)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    train_mlm(corpus, recipe, tmp_path, Machine())
    assert weights(tmp_path) == weights(unbroken)


BARE_MACHINE = """
import os, signal, sys
from functools import partial
for package in "pydantic duckdb pyarrow spacy platformdirs onnxruntime scipy sklearn pandas datasets".split():
    sys.modules[package] = None
import torch, benchmarks.mlm
import folkgraph.training.__main__ as trainer

def save(state, path, whole=torch.save):
    whole(state, path)
    if state["position"]["step"] == 5:
        os.truncate(path, 1000)
        os.kill(os.getpid(), signal.SIGKILL)

torch.save = save
trainer.Machine = partial(trainer.Machine, checkpoint_seconds=0)
trainer.main()
"""


def test_a_run_on_a_bare_machine_killed_in_a_checkpoint_resumes(cli, tiny_bert, unbroken, tmp_path):
    file, output = tmp_path / "sk.jsonl", tmp_path / "model"
    cli("corpus", file)
    options = ("--model", tiny_bert, "--epochs", "2", "--learning-rate", "1e-3", "--batch-size", "8")
    killed = subprocess.run([sys.executable, "-c", BARE_MACHINE, file, output, *options], capture_output=True)
    assert killed.returncode == -signal.SIGKILL, killed.stderr.decode()
    cli("train", "mlm", "--corpus", file, "--output", output, *options)
    assert weights(output) == weights(unbroken)
    assert {path.name for path in output.iterdir()} == {path.name for path in unbroken.iterdir()}


def test_accelerate_launch_with_two_processes(tiny_bert, sample_original, unbroken, tmp_path):
    port = free_port()
    launch = (
        f"accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port} -m folkgraph"
    )
    train = "train mlm --epochs 2 --learning-rate 1e-3 --batch-size 8 --json"
    paths = ["--model", tiny_bert, "--output", tmp_path, "--workspace", sample_original.root]
    done = subprocess.run(
        [sys.executable, "-m", *launch.split(), *train.split(), *paths],
        capture_output=True,
        text=True,
        env=os.environ | {"OMP_NUM_THREADS": "1", "CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo"},
    )
    assert done.returncode == 0 and "leaked" not in done.stderr, done.stderr
    result = json.loads(done.stdout)
    assert result["hardware"].startswith("2 × CPU")
    assert result["epochs"][1]["loss"] < result["epochs"][0]["loss"]
    assert (
        load_file(tmp_path / "model.safetensors").keys() == load_file(unbroken / "model.safetensors").keys()
    )


def test_other_work_is_never_overwritten(corpus, recipe, unbroken, tmp_path):
    before = weights(unbroken)
    with pytest.raises(FolkgraphError, match="differs in epochs"):
        train_mlm(corpus, replace(recipe, epochs=1), unbroken, Machine())
    with pytest.raises(FolkgraphError, match="differs in data"):
        train_mlm(replace(corpus, rows=corpus.split("train")[1:]), recipe, unbroken, Machine())
    rated = replace(corpus, rows=[row | {"graph": "a later version"} for row in corpus.rows])
    assert train_mlm(rated, recipe, unbroken, Machine(), stop_at(1, 0))["sentences"]
    assert weights(unbroken) == before
    (tmp_path / "README.md").write_text("mine")
    with pytest.raises(FolkgraphError, match="holds other files"):
        train_mlm(corpus, recipe, tmp_path, Machine())


def test_one_folder_takes_one_run_at_a_time(corpus, recipe, tmp_path):
    with pytest.raises(FolkgraphError, match="another process is training"):
        train_mlm(
            corpus, recipe, tmp_path, Machine(), lambda *_: train_mlm(corpus, recipe, tmp_path, Machine())
        )


def test_failures_end_in_one_clear_line(corpus, recipe, tiny_t5, tmp_path, monkeypatch):
    with pytest.raises(FolkgraphError, match="corpus is empty"):
        train_mlm(Corpus([], {}), recipe, tmp_path, Machine())
    with pytest.raises(FolkgraphError, match=r"cannot use the model '\./nothing'"):
        train_mlm(corpus, replace(recipe, model="./nothing"), tmp_path, Machine())
    with pytest.raises(FolkgraphError, match="does not load as a masked language model"):
        train_mlm(corpus, replace(recipe, model=tiny_t5), tmp_path, Machine())
    with pytest.raises(FolkgraphError, match="learning rate must lie between"):
        replace(recipe, learning_rate=float("nan"))
    monkeypatch.setattr(MaskedLanguageModelling, "forward", lambda *_: torch.empty(2**55))
    with pytest.raises(FolkgraphError, match="out of memory: lower the batch size"):
        train_mlm(corpus, recipe, tmp_path, Machine())


@pytest.mark.parametrize("architecture", ["bert", "roberta", "distilbert", "albert", "electra", "deberta-v2"])
def test_scoring_only_the_chosen_positions_changes_no_score(architecture):
    size = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.AutoConfig.for_model(architecture, vocab_size=50, **size)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    inputs = {"input_ids": torch.arange(5, 26).view(3, 7)}
    chosen = inputs["input_ids"] % 4 == 0
    torch.testing.assert_close(logits_at(model, inputs, chosen), model(**inputs).logits[chosen])


def test_masking_follows_bert_and_spares_special_tokens(corpus, recipe):
    pretrained = load(recipe.model, MASKED_LM, Machine())
    objective, tokenizer = MaskedLanguageModelling(pretrained, corpus, recipe), pretrained.tokenizer
    encoded = pretrained.encode(["germans love bread " * 30, "bread", "ice [MASK]"] * 200)
    assert tokenizer.mask_token_id not in encoded[2]
    torch.manual_seed(0)
    batch = objective.collate([{"input_ids": ids} for ids in encoded[::3] + encoded[1::3]])
    chosen = batch["labels"] != -100
    assert chosen[:200].sum() / (200 * 90) == pytest.approx(0.15, abs=0.01)
    assert chosen[200:, 1].all() and chosen[200:].sum() == 200
    assert (batch["input_ids"][chosen] == tokenizer.mask_token_id).float().mean() == pytest.approx(
        0.8, abs=0.03
    )


@given(st.lists(st.integers(1, 40), max_size=300), st.integers(1, 9), st.integers(0, 5))
def test_an_epoch_holds_each_example_once(lengths, size, epoch):
    batches = epoch_batches(lengths, size, 0, epoch)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert len(batches) == -(-len(lengths) // size)


def test_a_model_without_its_tokenizer_is_refused(tiny_bert, tmp_path):
    shutil.copytree(tiny_bert, tmp_path / "bare", ignore=shutil.ignore_patterns("tokenizer*", "vocab*"))
    with pytest.raises(FolkgraphError, match="tokenizer's files are missing"):
        load(str(tmp_path / "bare"), MASKED_LM, Machine())


def test_a_text_is_cut_to_the_models_positions_when_its_tokenizer_states_no_limit(tiny_bert):
    pretrained = load(tiny_bert, MASKED_LM, Machine())
    pretrained.tokenizer.model_max_length = 10**30
    with pretrained.predicting():
        logits = pretrained.model(**pretrained.inputs(pretrained.encode(["not " * 600], 1024))).logits
    assert 500 < logits.shape[1] <= 512


def test_weights_that_do_not_fit_their_configuration_are_refused(tiny_bert, tmp_path):
    shutil.copytree(tiny_bert, tmp_path, dirs_exist_ok=True)
    transformers.AutoConfig.from_pretrained(tmp_path, intermediate_size=8).save_pretrained(tmp_path)
    with pytest.raises(FolkgraphError, match="does not load as a masked language model"):
        load(str(tmp_path), MASKED_LM, Machine())
