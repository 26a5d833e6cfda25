"""The text that the summariser reads and writes. Changing it means training a new adapter.

The prompt ends with a numbered list: each figure of the conversation, with the words that lead up to it. The model
answers each number with a quote, or with nothing if that figure is no claim. Claims with no figure follow as bullets:

    1) The limit is probably 50 requests a second (unconfirmed)
    2)
    - the leak may be in the pool (unconfirmed)

A small model copies forwards well, but cannot look back from a figure to the start of its clause: without the list
it loses a third of the values. Readers get every line as a bullet, and no empty ones.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from credence.claims.cues import lead_ins
from credence.compress.conversation import ROLES, Message

DOUBT_LABEL = " (unconfirmed)"
SUMMARY_HEADING = "Summary of the conversation so far:"
FILES = "- Files that it wrote or tried to: "
_FALSE_HEADING = re.compile(rf"^(?=(?:{'|'.join(ROLES)}|values|summary):)", re.I | re.M)
_MARKER = r"^(?:-|\d+\)) "
_CLAIM_LINE = re.compile(
    rf"{_MARKER}(?P<quote>.+?)(?: \[(?P<about>[^\[\]\n]+)\])?(?P<label>{re.escape(DOUBT_LABEL)}|)$", re.M
)
_PASSED_OVER = re.compile(r"\n\d+\) *$", re.M)


@dataclass(frozen=True)
class Line:
    """One claim: the speaker's words, what they are about where they do not say, and whether they are in doubt."""

    quote: str
    about: str | None
    in_doubt: bool
    cue: str | None = None
    """The listed figure that it answers."""

    def __str__(self) -> str:
        about = f" [{self.about}]" if self.about else ""
        return f"{self.quote}{about}{DOUBT_LABEL if self.in_doubt else ''}"


@dataclass(frozen=True)
class Summary:
    gist: str
    lines: tuple[Line, ...]
    listed: tuple[str, ...]

    @property
    def completion(self) -> str:
        """As it follows the prompt. The space keeps the prompt's last token apart from the summary's first."""
        entries, bullets = dict.fromkeys(self.listed, ""), []
        for line in self.lines:
            if line.cue and entries.get(line.cue) == "":
                entries[line.cue] = str(line)
            else:
                bullets.append(f"\n- {line}")
        return f" {self.gist}{_numbered(entries.values())}{''.join(bullets)}"


def _numbered(entries: Iterable[str]) -> str:
    return "".join(f"\n{number}) {entry}".rstrip() for number, entry in enumerate(entries, 1))


def readable(completion: str) -> str:
    """What the model wrote, as a plain list. Two figures of one clause draw the same quote, which is shown once."""
    lines = re.sub(_MARKER, "- ", _PASSED_OVER.sub("", completion), flags=re.M).strip().split("\n")
    return "\n".join(dict.fromkeys(lines))


def claim_lines(completion: str) -> list[Line]:
    found = _CLAIM_LINE.finditer(completion)
    return [Line(line["quote"], line["about"], bool(line["label"])) for line in found]


def status_offsets(completion: str) -> list[int]:
    """Where each claim line commits to a status: at its doubt label, or at its end if it has none."""
    return [line.start("label") for line in _CLAIM_LINE.finditer(completion)]


def transcript(messages: Iterable[Message]) -> str:
    """A line of a message that looks like one of our headings is quoted, so that it stays part of that message."""
    return "\n".join(f"{turn.role.title()}: {_FALSE_HEADING.sub('> ', turn.content.strip())}" for turn in messages)


def listed_cues(messages: Iterable[Message]) -> dict[str, str]:
    """Each distinct figure, with the lead-in to its first mention."""
    listed: dict[str, str] = {}
    for turn in messages:
        for cue, lead_in in lead_ins(turn.content):
            listed.setdefault(cue, lead_in)
    return listed


def prompt(messages: Sequence[Message]) -> str:
    values = _numbered(listed_cues(messages).values()) or " none"
    return f"Summarise, keeping doubt.\n\n{transcript(messages)}\n\nValues:{values}\n\nSummary:"


def instruction(messages: Iterable[Message]) -> str:
    """The same request spelled out, for a chat model that has not been trained on our format."""
    return (
        f"{transcript(messages)}\n\nSummarise the conversation above in a few sentences. "
        "Keep every number, and say which ones are uncertain."
    )
