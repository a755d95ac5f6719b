"""A real llama.cpp server, which enforces JSON schemas, on a model of the Llama architecture from the hub."""

import json
import subprocess
from contextlib import contextmanager, suppress

import gguf
import httpx2
from filelock import FileLock
from safetensors import safe_open

from folkgraph.models.backends.runtime import threads
from folkgraph.models.download import hub
from folkgraph.schema.identifiers import digest
from folkgraph.toolchain.conda import conda_prefix
from folkgraph.workspace.files import atomically
from tests.processes import eventually, free_port, running


@contextmanager
def llama_server(name, *options):
    """Yields the server's address. The model is converted once, to 8 bits."""
    programs = conda_prefix("llama", ["llama.cpp * cpu*"]) / "bin"
    model, port = hub.cache_folder() / f"{digest(hub.version(name))}.gguf", free_port()
    with FileLock(model.with_suffix(".lock")):
        if not model.exists():
            with atomically(model) as draft:
                wide = draft.with_name("16-bit.gguf")
                _convert(hub.fetch(name), wide)
                subprocess.run(
                    [programs / "llama-quantize", wide, draft, "Q8_0"], check=True, capture_output=True
                )
    serve = [programs / "llama-server", "-m", model, "--host", "127.0.0.1", "--port", port, "-t", threads()]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def is_ready():
        assert process.poll() is None, "llama-server has ended"
        with suppress(httpx2.HTTPError):
            return httpx2.get(f"http://127.0.0.1:{port}/health").is_success

    with running(*serve, "-c", 4096, "--parallel", 1, "--no-warmup", *options, **quiet) as process:
        eventually(is_ready)
        yield f"http://127.0.0.1:{port}/v1"


def _convert(folder, file):
    config, tokenizer, extras = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("config", "tokenizer", "tokenizer_config")
    )
    layers, heads, shared = (
        config[f"num_{each}"] for each in ("hidden_layers", "attention_heads", "key_value_heads")
    )
    writer = gguf.GGUFWriter(file, "llama")
    writer.add_block_count(layers)
    writer.add_head_count(heads)
    writer.add_head_count_kv(shared)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, special = tokenizer["model"]["vocab"], {each["id"] for each in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    kinds = gguf.TokenType
    writer.add_token_types(
        [kinds.CONTROL if id in special else kinds.NORMAL for id in range(len(vocabulary))]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(extras["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    with safe_open(folder / "model.safetensors", "pt") as weights:
        for name in weights.keys():  # noqa: SIM118 (it is no mapping)
            tensor = weights.get_tensor(name)
            # llama.cpp rotates neighbouring dimensions, where transformers rotates the two halves of a head.
            if count := {"q_proj": heads, "k_proj": shared}.get(name.split(".")[-2]):
                tensor = tensor.reshape(count, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
            values = tensor.half() if tensor.ndim > 1 else tensor.float()
            writer.add_tensor(names.get_name(name, [".weight"]), values.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
