"""What differs between the classifier and the tagger: the lessons, and how thresholds are chosen."""

from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol

from credence.ghost.encoder import Encoder, Floats, Passage
from credence.ghost.model import Settings


class Lesson(NamedTuple):
    passage: Passage
    targets: Floats
    """Each unit's probability of each class. A row of zeros teaches nothing."""


@dataclass(frozen=True)
class Tuned:
    settings: Settings
    figures: dict[str, float]
    """On validation."""


class Task(Protocol):
    @property
    def class_weights(self) -> tuple[float, ...]: ...

    def lessons(self, epoch: int, rng: Random) -> list[Lesson]: ...

    def unlabelled(self, epoch: int, rng: Random) -> list[Passage]:
        """Text for a teacher to put soft labels on."""

    def validation_passages(self) -> list[Passage]: ...

    def tune(self, encoder: Encoder) -> Tuned: ...
