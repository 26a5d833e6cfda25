"""A scratch project that is spoken to as a client would, for the demo and the measurements."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from credence.agents.hook import respond
from credence.errors import CredenceError


@dataclass(frozen=True)
class Rehearsal:
    folder: str

    def send(self, **payload: Any) -> dict[str, Any]:
        output, problem = respond(json.dumps({**payload, "cwd": self.folder}))
        answer: dict[str, Any] = json.loads(output or "{}").get("hookSpecificOutput", {})
        if problem or answer.get("permissionDecision") == "ask":
            raise CredenceError(problem or answer["permissionDecisionReason"])
        return answer

    def say(self, prompt: str) -> str:
        """What the agent is told."""
        return str(self.send(prompt=prompt).get("additionalContext", ""))

    def call(self, tool: str, given: dict[str, Any]) -> str:
        """The refusal, if there is one."""
        return str(self.send(tool_name=tool, tool_input=given).get("permissionDecisionReason", ""))


@contextmanager
def rehearsal(**variables: str) -> Iterator[Rehearsal]:
    with TemporaryDirectory() as folder:
        own = {"CREDENCE_DB": f"{folder}/scratch.db", "CREDENCE_SESSION_ID": "", "CREDENCE_MAX_CONSTRAINTS": ""}
        with patch.dict(os.environ, own | variables):
            yield Rehearsal(folder)


def demonstration() -> Iterator[str]:
    with rehearsal() as project:
        for step in (
            "The Parcelhop rate limit is probably 50 requests a minute, and their tokens last 2 hours.",
            {"content": "PAGE_SIZE = 50"},
            {"content": "RATE_LIMIT = 50"},
            {"content": "TOKEN_TTL_SECONDS = 2 * 60 * 60"},
            "Checked their docs: the rate limit is 100.",
            {"content": "RATE_LIMIT = 100"},
            {"content": "RATE_LIMIT = 50"},
        ):
            if isinstance(step, str):
                yield f"\nPerson: {step}"
                answer = project.say(step)
            else:
                yield f"\nAgent writes: {step['content']}"
                answer = "\n".join(project.call("Write", {"file_path": "config.py", **step}).split("\n")[:2])
            yield from (f"    {line}" for line in (answer or "It goes through.").split("\n"))
