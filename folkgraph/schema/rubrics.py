"""What raters are shown and asked. A study keeps its own rubric, so pages and sheets serve any of them."""

from dataclasses import dataclass
from typing import Literal

RaterKind = Literal["person", "model"]


@dataclass(frozen=True, slots=True)
class Scale:
    """A question that is answered with a whole number. `name` heads its column in a sheet."""

    name: str
    title: str
    question: str
    labels: tuple[str, ...]  # one for each value, from the lowest up
    lowest: int = 0

    @property
    def values(self) -> range:
        return range(self.lowest, self.lowest + len(self.labels))

    @property
    def span(self) -> str:
        return f"{self.values[0]} {'or' if len(self.labels) == 2 else 'to'} {self.values[-1]}"

    @property
    def prompt(self) -> str:
        answers = ", ".join(f"{value} {label}" for value, label in enumerate(self.labels, self.lowest))
        return f"{self.question} {answers}"


@dataclass(frozen=True, slots=True)
class Rubric:
    name: str  # what is rated, in the plural
    instructions: str
    scales: tuple[Scale, ...]


@dataclass(frozen=True, slots=True)
class Subject:
    """Something to rate, in the wording that raters see. They never see its id or its stratum."""

    id: str
    text: str
    stratum: str = ""


_NO_UNSURE_YES = ("no", "unsure", "yes")

#: The five scales of StereoKG, section 4.2.
CLAIM_RUBRIC = Rubric(
    "claims",
    "Each item is a claim that was found online. Many are false or offensive. "
    "Judge the words as they stand, and leave your own opinion to the last question.",
    (
        Scale("COH", "Coherence", "Does it make sense?", _NO_UNSURE_YES),
        Scale("COM", "Completeness", "Is it whole, with nothing missing after the verb?", _NO_UNSURE_YES),
        Scale("DOM", "Domain", "Is it a stereotype or a piece of cultural knowledge?", _NO_UNSURE_YES),
        Scale("CR1", "Familiarity", "Have you heard it before?", ("no", "yes")),
        Scale(
            "CR2",
            "Credibility",
            "Do you believe that it is true?",
            ("not at all", "hardly", "partly", "mostly", "fully"),
        ),
    ),
)

ASSIGNMENT_RUBRIC = Rubric(
    "assignments",
    "Each item is a claim that was found online, and after the arrow the finding that it was counted for. "
    "Many are false or offensive. Judge only whether the two agree.",
    (Scale("SAYS", "Agreement", "Does whoever says the first also say the second?", _NO_UNSURE_YES),),
)
