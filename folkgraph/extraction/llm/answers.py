"""Getting the model's answers: from the cache, or else from the server, within the budget."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa

from folkgraph.extraction.llm.questions import INSTRUCTIONS, Answer, Question, parse_answer
from folkgraph.schema.errors import FolkgraphError
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress
from folkgraph.schema.settings.llm import LlmSettings
from folkgraph.workspace.cache import Cache, text_key

if TYPE_CHECKING:
    from folkgraph.models.backends.server import ChatServer

#: Reasons for no answer that the server would give again, and that are therefore kept like answers.
REFUSED, TOO_LONG = "model_refused", "too_long_for_model"
#: Reasons for which a post is asked about again in the next build.
UNCLEAR = CUT_OFF, MALFORMED, NOT_ASKED = "answer_cut_off", "answer_malformed", "not_asked"

_REASONS = {"refused": REFUSED, "too_long": TOO_LONG, "cut_off": CUT_OFF, "empty": MALFORMED}
_SCHEMA = pa.schema({"answer": pa.string(), "reason": pa.string()})
_ROUNDS = 8  # of requests between two writes to the cache
_PATIENCE = 10  # unclear answers, before a model that has given no clear one is given up


class Answers:
    """One instance serves a whole command, since it holds the budget. `folder` is that of all caches."""

    def __init__(self, settings: LlmSettings, progress: Progress, folder: Path | None = None) -> None:
        self._settings, self._progress = settings, progress
        self.spent = self._calls = 0
        self._has_answered = False
        # Nothing but the question: a change to how answers are read must not cost them again.
        self.fingerprint = digest(str(settings.server).rstrip("/"), settings.model, INSTRUCTIONS)
        self.cache = Cache(folder / f"answers-{self.fingerprint}", _SCHEMA) if folder else None

    def stored(self, questions: Sequence[Question]) -> dict[Question, Answer | str]:
        if not self.cache:
            return {}
        rows = self.cache.known([question.message for question in questions])
        return {
            question: its[0]["reason"] or Answer.model_validate_json(its[0]["answer"])
            for question, its in zip(questions, rows, strict=True)
            if its
        }

    def get(self, questions: Sequence[Question]) -> dict[Question, Answer | str]:
        """For each question its answer, or the reason why it has none."""
        found = self.stored(questions)
        waiting = [question for question in dict.fromkeys(questions) if question not in found]
        self._has_answered |= bool(found)
        total = len(waiting)
        while waiting:
            self._progress("Asking the language model", total - len(waiting), total)
            batch = self._affordable(waiting)
            found |= self._ask_all(batch)
            del waiting[: len(batch)]
            if self._calls >= _PATIENCE and not self._has_answered:
                raise self._server.error(
                    f"none of its first {self._calls} answers was whole and in the JSON schema; "
                    "a reasoning model may need more `llm.answer_tokens`"
                )
        return found

    def _most_tokens(self, question: Question) -> int:
        return question.tokens + self._settings.answer_tokens

    def _affordable(self, waiting: list[Question]) -> list[Question]:
        """The next questions, as many as stay within the budget even with the longest answers."""
        settings, batch = self._settings, []
        left = settings.budget - self.spent
        for question in waiting[: settings.requests * _ROUNDS]:
            if (left := left - self._most_tokens(question)) < 0:
                break
            batch.append(question)
        if not batch:
            kept = (
                " The answers so far are kept, and the same command goes on from there." if self.cache else ""
            )
            raise FolkgraphError(
                f"stopped at `llm.budget`: {self.spent:,} of {settings.budget:,} tokens are spent, and the "
                f"next call may take {self._most_tokens(waiting[0]):,}.{kept}"
            )
        return batch

    def _ask_all(self, batch: list[Question]) -> dict[Question, Answer | str]:
        server, found, costs = self._server, {}, []

        def ask(question: Question) -> None:
            reply = server.ask(question.message, self._settings.answer_tokens, INSTRUCTIONS, question.schema)
            costs.append(reply.tokens or self._most_tokens(question))
            found[question] = _REASONS[reply.fault] if reply.fault else parse_answer(reply.text) or MALFORMED

        try:
            with ThreadPoolExecutor(self._settings.requests) as pool:
                list(pool.map(ask, batch))
        finally:  # what was paid for is kept, even if the server then fails
            self.spent, self._calls = self.spent + sum(costs), self._calls + len(costs)
            self._keep({question: answer for question, answer in found.items() if answer not in UNCLEAR})
        return found

    def _keep(self, clear: dict[Question, Answer | str]) -> None:
        self._has_answered |= bool(clear)
        if self.cache and clear:
            self.cache.store(
                [
                    {"key": text_key(question.message)}
                    | (
                        {"reason": answer}
                        if isinstance(answer, str)
                        else {"answer": answer.model_dump_json()}
                    )
                    for question, answer in clear.items()
                ]
            )

    @cached_property
    def _server(self) -> "ChatServer":
        from folkgraph.models.backends.server import ChatServer

        if not (self._settings.server and self._settings.model):
            raise FolkgraphError("the extractor 'llm' needs `llm.server` and `llm.model`; nothing was sent")
        return ChatServer(self._settings.server, self._settings.model, "llm.server")
