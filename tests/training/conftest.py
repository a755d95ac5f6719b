import json
import re

import pytest
from typer.testing import CliRunner

from folkgraph.cli.app import app
from tests.sample_graph import CLAIMS
from tests.training.examples import LABELLED, TRIPLES


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """MiniLM's first layer, with the words that the tests use and a new head."""
    from transformers import AutoTokenizer, BertForMaskedLM, BertTokenizer

    from folkgraph.models.download.hub import fetch

    source, folder = fetch("sentence-transformers/all-MiniLM-L6-v2"), tmp_path_factory.mktemp("bert")
    tokenizer = AutoTokenizer.from_pretrained(source)
    text = f"{CLAIMS} {LABELLED} not do cannot . ? Indians Chinese Hindus Jews Muslims Christians"
    kept = sorted({*tokenizer.all_special_ids, *tokenizer(re.sub(r"\W", r" \g<0> ", text))["input_ids"]})
    model = BertForMaskedLM.from_pretrained(source, num_hidden_layers=1)
    rows = model.get_input_embeddings().weight.data[kept]
    model.resize_token_embeddings(len(kept))
    model.get_input_embeddings().weight.data[:] = rows
    model.save_pretrained(folder)
    vocabulary = {token: id for id, token in enumerate(tokenizer.convert_ids_to_tokens(kept))}
    BertTokenizer(vocab=vocabulary, model_max_length=512).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """The first layer of t5-small's encoder and of its decoder."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    from folkgraph.models.download.hub import fetch

    source, folder = fetch("google-t5/t5-small"), tmp_path_factory.mktemp("t5")
    AutoModelForSeq2SeqLM.from_pretrained(source, num_layers=1, num_decoder_layers=1).save_pretrained(folder)
    AutoTokenizer.from_pretrained(source).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def webnlg(tmp_path_factory):
    folder = tmp_path_factory.mktemp("webnlg")
    for part in ("train", "dev"):
        (folder / f"{part}.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in TRIPLES))
    return folder


@pytest.fixture(scope="session")
def cli(sample_original):
    """Runs a command on the sample graph, and returns what it printed."""

    def run(*arguments, workspace=sample_original):
        arguments = [*map(str, arguments), "--workspace", str(workspace.root)]
        result = CliRunner(env={"COLUMNS": "200"}).invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout) if "--json" in arguments else result.stdout

    return run


@pytest.fixture(scope="session")
def trained(cli, tiny_bert, tmp_path_factory):
    """A model that has learnt the sample's claims."""
    output = tmp_path_factory.mktemp("trained")
    cli("train", "mlm", "--model", tiny_bert, "--kind", "uk", "--output", output, *LEARN)
    return output


LEARN = ("--epochs", 25, "--learning-rate", 1e-3, "--batch-size", 16)
