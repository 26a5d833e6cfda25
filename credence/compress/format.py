"""The text that the summariser reads and writes. Changing it means training a new adapter."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from credence.compress.conversation import ROLES, Message

DOUBT_LABEL = " (unconfirmed)"
_BULLET = "- "
_FALSE_HEADING = re.compile(rf"^(?=(?:{'|'.join(ROLES)}|summary):)", re.I | re.M)
_CLAIM_LINE = re.compile(
    rf"^{_BULLET}(?P<quote>.+?)(?: \[(?P<about>[^\[\]\n]+)\])?(?P<label>{re.escape(DOUBT_LABEL)}|)$", re.M
)


@dataclass(frozen=True)
class Line:
    """One claim: the speaker's words, what they are about where they do not say, and whether they are in doubt."""

    quote: str
    about: str | None
    in_doubt: bool

    def __str__(self) -> str:
        about = f" [{self.about}]" if self.about else ""
        return f"{_BULLET}{self.quote}{about}{DOUBT_LABEL if self.in_doubt else ''}"


@dataclass(frozen=True)
class Summary:
    gist: str
    lines: tuple[Line, ...]

    def __str__(self) -> str:
        return "\n".join([self.gist, *map(str, self.lines)])

    @property
    def completion(self) -> str:
        """As it follows the prompt. The space keeps the prompt's last token apart from the summary's first."""
        return f" {self}"


def claim_lines(summary: str) -> list[Line]:
    return [Line(line["quote"], line["about"], bool(line["label"])) for line in _CLAIM_LINE.finditer(summary)]


def status_offsets(summary: str) -> list[int]:
    """Where each claim line commits to a status: at its doubt label, or at its end if it has none."""
    return [line.start("label") for line in _CLAIM_LINE.finditer(summary)]


def transcript(messages: Iterable[Message]) -> str:
    """A line of a message that looks like one of our headings is quoted, so that it stays part of that message."""
    return "\n".join(f"{turn.role.title()}: {_FALSE_HEADING.sub('> ', turn.content.strip())}" for turn in messages)


def prompt(messages: Iterable[Message]) -> str:
    return f"Summarise, keeping doubt.\n\n{transcript(messages)}\n\nSummary:"


def instruction(messages: Iterable[Message]) -> str:
    """The same request spelled out, for a chat model that has not been trained on our format."""
    return (
        f"{transcript(messages)}\n\nSummarise the conversation above in a few sentences. "
        "Keep every number, and say which ones are uncertain."
    )
