"""The log-probabilities of a given text's tokens, from an OpenAI-compatible server."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import openai

from folkgraph.models.backends.server import Server

#: For each token but the first: the character at which it ends, and its log-probability.
Tokens = list[tuple[int, float]]

_REQUESTS = 8  # at once
_CERTAINLY = 100  # a bias on a token's logit that makes the server choose it


class LikelihoodServer(Server):
    def tokens(self, texts: Sequence[str]) -> Iterator[Tokens]:
        with self._explaining():
            is_llama = any(each.owned_by == "llamacpp" for each in self._listed_models())
            with ThreadPoolExecutor(1 if is_llama else _REQUESTS) as pool:
                yield from pool.map(self._forced if is_llama else self._echoed, texts)

    def _listed_models(self) -> list[Any]:
        try:
            return self._client.models.list(extra_headers=self._headers).data or []
        except openai.APIStatusError:  # not every server lists them
            return []

    def _echoed(self, text: str) -> Tokens:
        """vLLM, SGLang and others repeat the prompt with its scores."""
        choice = self._complete(text, echo=True).choices[0]
        scores, starts = choice.logprobs.token_logprobs, choice.logprobs.text_offset
        if not choice.text.lstrip().startswith(text) or len(scores) < 2:
            raise ValueError
        # Offsets may count a mark for the text's start, so they are measured from its end.
        added = len(choice.text.lstrip()) > len(text)
        end = starts[-1] if added else starts[-1] + len(choice.logprobs.tokens[-1])
        ends = [*starts[1:], *([] if added else [end])]
        found = [(stop - end + len(text), score) for stop, score in zip(ends, scores, strict=False)]
        return [(stop, score) for stop, score in found[1:] if stop > 0 and score is not None]

    def _forced(self, text: str) -> Tokens:
        """llama.cpp has no echo. It is made to write each token, and reports that token's unbiased score."""
        address = str(self._client.base_url).rstrip("/").removesuffix("/v1")
        asked = {"content": text, "add_special": True, "parse_special": False, "with_pieces": True}
        pieces = self._client.post(
            f"{address}/tokenize", body=asked, cast_to=object, options={"headers": self._headers}
        )["tokens"]  # type: ignore[index]
        ids = [each["id"] for each in pieces]
        spelt = (each["piece"] for each in pieces)  # a list of bytes where it is part of a character
        sizes = [len(piece.encode() if isinstance(piece, str) else piece) for piece in spelt]
        ends = list(accumulate(sizes, initial=len(text.encode()) - sum(sizes)))[1:]
        found = []
        for place in range(1, len(ids)):
            choice = self._complete(ids[:place], logit_bias={str(ids[place]): _CERTAINLY}).choices[0]
            end = len(text.encode()[: ends[place]].decode(errors="replace"))
            if choice.logprobs:  # it has none for part of a character
                found.append((end, choice.logprobs.content[0]["logprob"]))
        return found

    def _complete(self, prompt: str | list[int], **options: Any) -> Any:
        return self._client.completions.create(
            model=self._model,
            prompt=prompt,
            max_tokens=1,
            logprobs=1,
            temperature=0,
            extra_headers=self._headers,
            **options,
        )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except openai.APIStatusError as error:
            raise self._rejection(error, explained=True) from None
        except openai.OpenAIError as error:
            raise self._failure(error) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self.error(
                "it gives no log-probabilities of a prompt (`echo`), which an audit needs"
            ) from None
