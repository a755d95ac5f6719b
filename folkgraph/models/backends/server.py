"""A chat model behind an OpenAI-compatible server, and the ways in which it can fail to answer."""

import os
import re
from dataclasses import dataclass, replace
from typing import Any, Literal

import httpx2
import openai

from folkgraph.models.backends.thinking import without_thinking
from folkgraph.schema.errors import FolkgraphError

KEY_VARIABLE = "FOLKGRAPH_LLM_KEY"
_RETRIES = 11  # their waits add up to a minute, and so outlast a limit for each minute
#: Statuses with which services reject a hateful or overlong text, and also a request that they cannot serve.
_REJECTIONS = (400, 403, 413, 422, 451)
_HARMLESS = "Good morning."

Fault = Literal["refused", "too_long", "cut_off", "empty"]


@dataclass(frozen=True)
class Reply:
    text: str  # without the model's thinking; one that was cut off has its beginning
    fault: Fault | None = None
    tokens: int | None = None  # of prompt and answer together, where the server tells


class _Http(httpx2.Client):
    """Follows no redirect, which would take a post elsewhere, and does not wait for an absent server."""

    def send(self, *args: Any, **options: Any) -> httpx2.Response:
        try:
            return super().send(*args, **options)
        except httpx2.ConnectError as error:
            raise openai.OpenAIError("nothing answers at that address") from error


class Server:
    """`setting` names the address in errors. Threads may share an instance."""

    def __init__(self, address: str, model: str, setting: str) -> None:
        self._model, self._setting = model, setting
        self._key = key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise self.error(f"{KEY_VARIABLE} holds a character that no key has")
        # The client would add what the environment holds for OpenAI, which is no business of this server.
        ambient = re.findall(r"(?m)^\s*([^:\s]+)\s*:", os.environ.get("OPENAI_CUSTOM_HEADERS", ""))
        unsent = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *ambient], openai.Omit())
        self._headers = unsent | {"Authorization": f"Bearer {key}" if key else openai.Omit()}
        try:
            self._client = openai.OpenAI(
                base_url=address, api_key=key or "none", max_retries=_RETRIES, http_client=_Http(timeout=600)
            )
        except httpx2.InvalidURL:
            raise self.error("that is no address") from None

    def error(self, cause: str) -> FolkgraphError:
        return FolkgraphError(f"cannot use the model {self._model!r} of `{self._setting}`: {cause}")

    def _failure(self, error: openai.OpenAIError) -> FolkgraphError:
        return self.error(f"the request failed ({str(error).rstrip('.').lower()})")

    def _rejection(self, error: openai.APIStatusError, explained: bool = False) -> FolkgraphError:
        """Servers echo keys and posts. So their explanation is shown only where no post was sent."""
        cause = f"it answered {error.status_code} {error.response.reason_phrase}"
        if error.status_code in (401, 403):
            return self.error(f"{cause}; set {KEY_VARIABLE}")
        if explained:
            told = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
            cause += f" ({' '.join((told.replace(self._key, '…') if self._key else told).split())[:300]})"
        return self.error(cause)


class ChatServer(Server):
    _unsupported: frozenset[str] = frozenset()  # the options that this model has rejected

    def ask(self, text: str, max_tokens: int, instructions: str = "", schema: object = None) -> Reply:
        """The reply to one message. A text that the server will not take is a fault, not an error."""
        reply = self._request(text, max_tokens, instructions, schema)
        if isinstance(reply, Reply):
            return reply
        # Every service words a rejection differently. A harmless text tells whether this text was the cause.
        control = self._request(_HARMLESS, max_tokens, instructions, schema)
        if not isinstance(control, Reply):
            raise self._rejection(control, explained=True)
        overlong = reply.status_code == 413 or re.search(r"context[ _](length|size|window)", reply.message)
        return replace(control, text="", fault="too_long" if overlong else "refused")

    def _request(
        self, text: str, limit: int, instructions: str, schema: Any
    ) -> Reply | openai.APIStatusError:
        unsupported = self._unsupported
        options: dict[str, Any] = {
            "max_completion_tokens" if "max_tokens" in unsupported else "max_tokens": limit
        }
        if "temperature" not in unsupported:
            options["temperature"] = 0
        if schema:
            schema = _without_limits(schema) if "maxItems" in unsupported else schema
            described = {"name": "answer", "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": described}
        system = [{"role": "system", "content": instructions}] if instructions else []
        messages: list[Any] = [*system, {"role": "user", "content": text}]
        try:
            completion = self._client.chat.completions.create(
                model=self._model, messages=messages, extra_headers=self._headers, **options
            )
            return _reply(completion)
        except openai.APIStatusError as error:
            if error.status_code not in _REJECTIONS:
                raise self._rejection(error) from None
            # Reasoning models take no temperature, and know their limit by another name.
            if named := _unsupported_options(error, text) - unsupported:
                self._unsupported |= named
                return self._request(text, limit, instructions, schema)
            return error
        except openai.OpenAIError as error:
            raise self._failure(error) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise self.error("its answer is not a chat completion") from None


def _unsupported_options(error: openai.APIStatusError, text: str) -> set[str]:
    message = error.message.replace(text, "") if len(text) > 20 else error.message  # it may be echoed
    if not re.search(r"(?i)support|deprecated|not allowed|not permitted|unknown|unrecognized", message):
        return set()
    return {name for name in ("temperature", "max_tokens", "maxItems") if name in message}


def _without_limits(schema: Any) -> Any:
    """Some services take no limit on the length of a list."""
    if not isinstance(schema, dict):
        return schema
    return {key: _without_limits(value) for key, value in schema.items() if key != "maxItems"}


def _reply(completion: Any) -> Reply:
    choice, tokens = completion.choices[0], completion.usage and completion.usage.total_tokens
    if choice.finish_reason == "content_filter" or choice.message.refusal:
        return Reply("", "refused", tokens)
    text = without_thinking(choice.message.content or "")
    return Reply(text, "cut_off" if choice.finish_reason == "length" else None if text else "empty", tokens)
