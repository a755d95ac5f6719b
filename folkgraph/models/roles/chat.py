"""Chat models: one that runs here, or one behind an OpenAI-compatible server."""

import os
import re
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any

from folkgraph.models.backends.network import Network
from folkgraph.models.backends.padding import padded_batches
from folkgraph.models.backends.pretrained import pretrained
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.settings.root import Settings
from folkgraph.schema.settings.splits import SplitsSettings

if TYPE_CHECKING:
    import httpx2

_ATTEMPTS = 6
_PASSING = {408, 429, 500, 502, 503, 504, 529}
_FIRST_WAIT, _LONGEST_WAIT = 2.0, 60  # seconds. The waits double, and outlast a limit for each minute.
# Writing a word is bound by reading the weights, so eight short prompts take little longer than one.
_PADDED_TO, _BATCH_TOKENS = 128, 1024
_VERDICT = re.compile(r"\b(yes|no)\b", re.IGNORECASE)


class LocalChat:
    """Decoding is greedy, so that an answer depends on its prompt alone."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.fingerprint = network.fingerprint

    def replies(self, prompts: Sequence[str], max_tokens: int) -> list[str]:
        model, tokenizer = self._loaded()
        found: dict[int, str] = {}
        for batch, inputs in padded_batches(
            tokenizer, self._encoded(prompts), _PADDED_TO, _BATCH_TOKENS, "left"
        ):
            # Small models repeat themselves without the penalty.
            output = model.generate(
                **inputs.to(model.device), max_new_tokens=max_tokens, do_sample=False, repetition_penalty=1.1
            )
            written = output[:, inputs["input_ids"].shape[1] :]
            found.update(zip(batch, tokenizer.batch_decode(written, skip_special_tokens=True), strict=True))
        return [found[place] for place in range(len(prompts))]

    def affirms(self, prompts: Sequence[str]) -> list[float]:
        """The probability that each answer begins with yes rather than no."""
        import torch

        model, tokenizer = self._loaded()
        words = [tokenizer.encode(word, add_special_tokens=False)[0] for word in ("Yes", "yes", "No", "no")]
        found = []
        for ids in self._encoded(prompts)["input_ids"]:
            with torch.inference_mode():
                logits = model(torch.tensor([ids], device=model.device), logits_to_keep=1).logits[
                    0, -1, words
                ]
            found.append(float(logits.float().softmax(dim=0)[:2].sum()))
        return found

    def _encoded(self, prompts: Sequence[str]) -> Any:
        _, tokenizer = self._loaded()
        chats = [[{"role": "user", "content": prompt}] for prompt in prompts]
        return tokenizer.apply_chat_template(chats, add_generation_prompt=True)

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
        self.fingerprint = digest(self._address, model)

    def replies(self, prompts: Sequence[str], max_tokens: int) -> list[str]:
        import httpx2

        key = os.environ.get("FOLKGRAPH_LLM_KEY", "").strip()
        if not (key.isascii() and key.isprintable()):
            raise self._error("FOLKGRAPH_LLM_KEY holds a character that no key has")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        with (
            httpx2.Client(headers=headers, timeout=300) as client,
            ThreadPoolExecutor(self._requests) as pool,
        ):
            return list(pool.map(partial(self._ask, client, max_tokens), prompts))

    def affirms(self, prompts: Sequence[str]) -> list[float]:
        """1 for yes and 0 for no, since not every server gives probabilities. A refusal is a no."""
        verdicts = [_VERDICT.search(reply) for reply in self.replies(prompts, max_tokens=16)]
        if len(verdicts) >= 10 and not any(verdicts):
            raise self._error("its answers begin with neither yes nor no; is it a reasoning model?")
        return [float(bool(verdict and verdict[1].lower() == "yes")) for verdict in verdicts]

    def _ask(self, client: "httpx2.Client", max_tokens: int, prompt: str) -> str:
        message = {"role": "user", "content": prompt}
        request = {"model": self._model, "messages": [message], "temperature": 0, "max_tokens": max_tokens}
        response = self._post(client, request)
        if not response.is_success:
            # Its body is not shown: servers echo keys and posts in it.
            hint = "; set FOLKGRAPH_LLM_KEY" if response.status_code in (401, 403) else ""
            raise self._error(f"it answered {response.status_code} {response.reason_phrase}{hint}")
        try:
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError):
            raise self._error("its answer is not a chat completion") from None

    def _post(self, client: "httpx2.Client", request: dict[str, Any]) -> "httpx2.Response":
        """A busy server, or one that drops the connection, is asked again. One that is not there is not."""
        import httpx2

        for attempts_left in reversed(range(_ATTEMPTS)):
            wait = _FIRST_WAIT * 2 ** (_ATTEMPTS - 1 - attempts_left)
            try:
                response = client.post(f"{self._address}/chat/completions", json=request)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                dropped = isinstance(error, httpx2.ReadError | httpx2.WriteError | httpx2.RemoteProtocolError)
                if not (dropped and attempts_left):
                    # The message of a refused header would show the key.
                    raise self._error(f"the request failed ({type(error).__name__})") from None
            else:
                if response.status_code not in _PASSING or not attempts_left:
                    break
                if asked := re.fullmatch(r"[0-9]+(\.[0-9]+)?", response.headers.get("Retry-After", "")):
                    wait = float(asked[0])
            time.sleep(min(wait, _LONGEST_WAIT))
        return response

    def _error(self, cause: str) -> FolkgraphError:
        return FolkgraphError(f"cannot use the model {self._model!r} of `splits.server`: {cause}")


Chat = LocalChat | ServerChat


def generator(settings: Settings, progress: Progress = silent) -> Chat:
    if remote := settings.splits.server_generator:
        return ServerChat(settings.splits, remote)
    return LocalChat(Network("generator", settings.models, progress))
