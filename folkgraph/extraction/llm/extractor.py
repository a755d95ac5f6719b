"""A language model reads whole posts: implied claims and other languages too."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from folkgraph.extraction.gate import worth_reading
from folkgraph.extraction.llm.answers import NOT_ASKED, Answers
from folkgraph.extraction.llm.checks import reading_of
from folkgraph.extraction.llm.questions import Question
from folkgraph.extraction.sentences import QUOTED, Sentence, bot_signatures, post_sentences
from folkgraph.groups.catalogue import catalogue
from folkgraph.groups.matching import groups_of
from folkgraph.schema.identifiers import digest
from folkgraph.schema.progress import Progress, silent
from folkgraph.schema.records import Passage, Reading
from folkgraph.schema.settings.root import Settings
from folkgraph.workspace.fingerprints import code_fingerprint


@dataclass(frozen=True)
class Estimate:
    """What reading some posts would cost. A long post counts once for each of its parts."""

    posts: int = 0  # distinct ones that name a group
    held_back: int = 0  # by the gate, as a bot's, or for using a group's word in another sense
    cached: int = 0
    calls: int = 0
    prompt_tokens: int = 0  # an estimate
    most_answer_tokens: int = 0


class LanguageModelExtractor:
    """With `caches`, a workspace's folder of them, no post is paid for twice."""

    def __init__(self, settings: Settings, progress: Progress = silent, caches: Path | None = None) -> None:
        self._settings, self._groups = settings.llm, groups_of(settings)
        self.answers = Answers(settings.llm, progress, caches)

    @property
    def fingerprint(self) -> str:
        code = code_fingerprint(__package__, "folkgraph.extraction.gate", "folkgraph.extraction.screen")
        return digest(code, self.answers.fingerprint, self._settings.gate, self._settings.post_characters)

    def prepare(self) -> None:
        """There is nothing to fetch."""

    def passages(self, texts: Sequence[str]) -> list[list[Passage]]:
        """Each post without markup, links or users' names, in as few parts as the settings allow."""
        posts = (
            [Passage(part) for part in self._parts(post) if self._groups.named_in(part)]
            for post in post_sentences(texts)
        )
        return [
            [Passage(signature, dropped="bot")] if parts and signature else parts
            for parts, signature in zip(posts, bot_signatures(texts), strict=True)
        ]

    def read(self, passages: Sequence[Passage]) -> list[Reading]:
        return self.answer(self.questions(passages))

    def answer(self, outcomes: Sequence[Question | str], ask: bool = True) -> list[Reading]:
        """A reading for each outcome of `questions`. Unless `ask`, nothing is sent, and the cache answers."""
        questions = [each for each in outcomes if isinstance(each, Question)]
        answers = self.answers.get(questions) if ask else self.answers.stored(questions)

        def reading(question: Question | str) -> Reading:
            if isinstance(question, str):
                return Reading(dropped=question)
            answer = answers.get(question, NOT_ASKED)
            return (
                Reading(dropped=answer)
                if isinstance(answer, str)
                else reading_of(answer, question, self._groups)
            )

        return list(map(reading, outcomes))

    def estimate(self, passages: Sequence[Passage]) -> Estimate:
        """It sends nothing."""
        questions = [each for each in self.questions(passages) if isinstance(each, Question)]
        missing = set(questions).difference(self.answers.stored(questions))
        return Estimate(
            posts=len(passages),
            held_back=len(passages) - len(questions),
            cached=len(questions) - len(missing),
            calls=len(missing),
            prompt_tokens=sum(question.tokens for question in missing),
            most_answer_tokens=len(missing) * self._settings.answer_tokens,
        )

    def questions(self, passages: Sequence[Passage]) -> list[Question | str]:
        """For each, what to ask, or the reason to ask nothing."""
        return list(
            map(self._question, passages, worth_reading([each.text for each in passages], self._groups))
        )

    def _question(self, passage: Passage, is_promising: bool) -> Question | str:
        text = passage.text
        if passage.dropped:
            return passage.dropped
        aliases = [mention.alias for mention in self._groups.mentions(text) if mention.alias.wanted]
        if not aliases:
            return "other_sense"
        # The gate knows English alone, and a word that the user has added may be of any language.
        known = catalogue()
        added = any(
            it.entity.id not in known or it.spelling not in known[it.entity.id].aliases for it in aliases
        )
        if self._settings.gate and not added and not is_promising:
            return "held_back_by_gate"
        entities = {alias.entity.id: alias.entity for alias in aliases}
        return Question(text, tuple(entities[id] for id in sorted(entities)))

    def _parts(self, post: list[Sentence]) -> Iterator[str]:
        """What the author only quotes stands on lines of its own, after the mark for it."""
        most, part, line = self._settings.post_characters, "", None
        for sentence in post:
            for piece in textwrap.wrap(sentence.text, most - len(QUOTED), break_on_hyphens=False):
                if part and len(part) + len(QUOTED) + len(piece) >= most:
                    yield part.lstrip()
                    part, line = "", None
                goes_on = line == (line := (sentence.paragraph, sentence.quoted))
                part += f" {piece}" if goes_on else f"\n{QUOTED * sentence.quoted}{piece}"
        yield part.lstrip()
