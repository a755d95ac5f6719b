"""Chat models: one that runs here, or one behind an OpenAI-compatible server.

Where a model refuses, says nothing or is cut off while it thinks, its answer is None, and nobody stores it.
"""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING, Any

from folkgraph.models.backends.network import Network
from folkgraph.models.backends.padding import padded_batches
from folkgraph.models.backends.pretrained import pretrained
from folkgraph.models.backends.thinking import without_thinking
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.root import Settings
from folkgraph.schema.settings.splits import SplitsSettings

if TYPE_CHECKING:
    from folkgraph.models.backends.server import ChatServer, Reply

#: Raise it when replies are read differently.
_READING = 2
# Writing a word is bound by reading the weights, so eight short prompts take little longer than one.
_PADDED_TO, _BATCH_TOKENS = 128, {"cpu": 1024, "cuda": 4096}
_VERDICT_TOKENS, _THINKING_TOKENS = 16, 2048
_LEAST_PROBABILITY = 0.05  # of yes and no together; below it, a local model was about to say something else
_VERDICT = re.compile(
    r"(?i)(?:\A|\b(?:answer|verdict)(?: is)?\b)\W*(yes|no)\b(?!\s*(?:/|or\b|and no\b))"
    r"(?=\s*(?:$|[^\w\s]|(?:it|the|this|that|they|because)\b)| *\n)"
)


def verdict(reply: str) -> float | None:
    """1 for yes and 0 for no.

    >>> [verdict(each) for each in ("**Yes**, it is.", "The answer is no", "No idea.", "I can't say yes.")]
    [1.0, 0.0, None, None]
    """
    said = {word.lower() for word in _VERDICT.findall(reply)}
    return float("yes" in said) if len(said) == 1 else None


class LocalChat:
    """Decoding is greedy, so that an answer depends on its prompt alone."""

    def __init__(self, network: Network) -> None:
        self._network = network

    @property
    def fingerprint(self) -> str:
        return digest(self._network.fingerprint, _READING)

    def replies(self, prompts: Sequence[str], max_tokens: int) -> list[str | None]:
        model, tokenizer = self._loaded()
        found: dict[int, str] = {}
        for batch, inputs in padded_batches(
            tokenizer, self._encoded(prompts), _PADDED_TO, _BATCH_TOKENS[model.device.type], "left"
        ):
            # Small models repeat themselves without the penalty.
            output = model.generate(
                **inputs.to(model.device), max_new_tokens=max_tokens, do_sample=False, repetition_penalty=1.1
            )
            written = output[:, inputs["input_ids"].shape[1] :]
            found.update(zip(batch, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
        return [without_thinking(found[place]) or None for place in range(len(prompts))]

    def affirms(self, prompts: Sequence[str]) -> list[float | None]:
        """The probability that each answer begins with yes rather than no."""
        import torch

        model, tokenizer = self._loaded()
        words = [tokenizer.encode(word, add_special_tokens=False)[0] for word in ("Yes", "yes", "No", "no")]
        found = []
        for ids in self._encoded(prompts)["input_ids"]:
            with torch.inference_mode():
                logits = model(torch.tensor([ids], device=model.device), logits_to_keep=1).logits[0, -1]
            yes, no = logits.float().softmax(dim=0)[words].view(2, 2).sum(dim=1).tolist()
            found.append(yes / (yes + no) if yes + no >= _LEAST_PROBABILITY else None)
        return found

    def _encoded(self, prompts: Sequence[str]) -> Any:
        _, tokenizer = self._loaded()
        chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
        return tokenizer.apply_chat_template(chats, add_generation_prompt=True, enable_thinking=False)

    def _loaded(self) -> tuple[Any, Any]:
        model, tokenizer = pretrained(self._network, "AutoModelForCausalLM")
        if not tokenizer.chat_template:
            raise self._network.error("it is not a chat model")
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        return model, tokenizer


class ServerChat:
    def __init__(self, settings: SplitsSettings, model: str) -> None:
        self._address, self._model = str(settings.server).rstrip("/"), model
        self._requests = settings.server_requests
        self.fingerprint = digest(self._address, model, _READING)

    def replies(self, prompts: Sequence[str], max_tokens: int) -> list[str | None]:
        """A reply that is cut off counts, since the beginning of a list is a list."""
        replies = self._ask(prompts, max_tokens, lambda reply: bool(reply.text))
        return [reply.text or None for reply in replies]

    def affirms(self, prompts: Sequence[str]) -> list[float | None]:
        """1 for yes and 0 for no, since not every server gives probabilities."""

        def read(reply: "Reply") -> float | None:
            # Thinking need not be marked as such, so a reply that is cut off must open with its verdict.
            opens = re.match(r"(?i)\W*(yes|no)\b", reply.text)
            return verdict(reply.text) if opens or not reply.fault else None

        replies = self._ask(prompts, _VERDICT_TOKENS, lambda reply: read(reply) is not None)
        taken = [reply for reply in replies if reply.fault not in ("refused", "too_long")]
        if len(taken) >= 10 and all(read(reply) is None for reply in taken):
            raise self._server.error("none of its answers is yes or no")
        return list(map(read, replies))

    def _ask(self, prompts: Sequence[str], tokens: int, usable: Callable[["Reply"], bool]) -> list["Reply"]:
        server = self._server

        def ask(prompt: str) -> "Reply":
            reply = server.ask(prompt, tokens)
            needs_room = reply.fault == "cut_off" and not usable(reply)
            return server.ask(prompt, tokens + _THINKING_TOKENS) if needs_room else reply

        with ThreadPoolExecutor(self._requests) as pool:
            return list(pool.map(ask, prompts))

    @cached_property
    def _server(self) -> "ChatServer":
        from folkgraph.models.backends.server import ChatServer

        return ChatServer(self._address, self._model, "splits.server")


Chat = LocalChat | ServerChat


def generator(settings: Settings, progress: Progress = silent) -> Chat:
    if remote := settings.splits.server_generator:
        return ServerChat(settings.splits, remote)
    return LocalChat(Network("generator", settings.models, progress))
