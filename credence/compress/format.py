"""The text that the summariser reads and writes. Changing it means training a new adapter.

The model opens each claim line with the claim's value, as a cue to itself, and only then quotes the speaker:

    - 50 requests | The limit is probably 50 requests a second (unconfirmed)

A small model can find the next value far more reliably than the start of the next clause that will hold one.
The cue repeats what the quote says, so readers get the line without it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from credence.compress.conversation import ROLES, Message

DOUBT_LABEL = " (unconfirmed)"
_FALSE_HEADING = re.compile(rf"^(?=(?:{'|'.join(ROLES)}|summary):)", re.I | re.M)
_CLAIM_LINE = re.compile(
    rf"^- (?P<cue>.+?) \| (?P<quote>.+?)(?: \[(?P<about>[^\[\]\n]+)\])?(?P<label>{re.escape(DOUBT_LABEL)}|)$", re.M
)
_CUE = re.compile(r"^- .+? \| ", re.M)


@dataclass(frozen=True)
class Line:
    """One claim: the speaker's words, what they are about where they do not say, and whether they are in doubt."""

    cue: str
    quote: str
    about: str | None
    in_doubt: bool

    def __str__(self) -> str:
        about = f" [{self.about}]" if self.about else ""
        return f"- {self.cue} | {self.quote}{about}{DOUBT_LABEL if self.in_doubt else ''}"


@dataclass(frozen=True)
class Summary:
    gist: str
    lines: tuple[Line, ...]

    @property
    def completion(self) -> str:
        """As it follows the prompt. The space keeps the prompt's last token apart from the summary's first."""
        return "\n".join([f" {self.gist}", *map(str, self.lines)])


def readable(completion: str) -> str:
    """What the model wrote, without its cues."""
    return _CUE.sub("- ", completion).strip()


def claim_lines(completion: str) -> list[Line]:
    found = _CLAIM_LINE.finditer(completion)
    return [Line(line["cue"], line["quote"], line["about"], bool(line["label"])) for line in found]


def status_offsets(completion: str) -> list[int]:
    """Where each claim line commits to a status: at its doubt label, or at its end if it has none."""
    return [line.start("label") for line in _CLAIM_LINE.finditer(completion)]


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
