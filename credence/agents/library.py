"""The registry and the memory as a program uses them. Each call opens the store, so threads may share an instance."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from credence.errors import CredenceError
from credence.guard import reports, verdicts
from credence.guard.matching import Matcher
from credence.guard.messages import briefing
from credence.guard.observer import Observed, observe, register, understood
from credence.store import events
from credence.store.location import configured_scope, store_path
from credence.store.registry import PERSON, Registry

Record = dict[str, Any]


class CredenceRegistry:
    """A session of None is `CREDENCE_SESSION_ID`'s, or else the whole project."""

    def __init__(self, db_path: str | Path | None = None) -> None:
        """By default the project's store, which the hooks use too. ":memory:" is one that ends with this object."""
        self._scratch = TemporaryDirectory() if db_path == ":memory:" else None
        named = f"{self._scratch.name}/scratch.db" if self._scratch else db_path
        self.path = os.path.abspath(os.path.expanduser(named)) if named else store_path()

    @contextmanager
    def opened(self, session_id: str | None = None, *, create: bool = False) -> Iterator[Registry]:
        with Registry(self.path, session_id or configured_scope(), create=create) as registry:
            yield registry

    def observe(self, text: str, session_id: str | None = None, *, speaker: str = PERSON) -> Observed:
        """Read a message as the hook does. Only a person's can confirm, correct or reopen."""
        observed = Observed()
        sentences = understood(text, observed)
        with self.opened(session_id, create=True) as registry:
            observe(registry, sentences, observed, speaker=speaker)
        return observed

    def register_all(self, content: str, session_id: str | None = None, *, speaker: str = PERSON) -> list[Record]:
        """Track each value in the text, however it is worded."""
        with self.opened(session_id, create=True) as registry:
            return [claim.as_json() for claim in register(registry, content, speaker)]

    def register(self, content: str, session_id: str | None = None) -> str:
        """The id of the first claim that it makes."""
        return str(self.register_all(content, session_id)[0]["id"])

    def verify(self, constraint_id: str, verified_value: str = "") -> Record:
        """Call it only on a person's word. Another value corrects the claim."""
        with Registry(self.path) as registry, registry.writing():
            return verdicts.verify(registry, constraint_id, str(verified_value)).as_json()

    def dismiss(self, constraint_id: str) -> Record:
        with Registry(self.path) as registry, registry.writing():
            return verdicts.dismiss(registry, constraint_id).as_json()

    def get_all(self, session_id: str | None = None) -> list[Record]:
        with self.opened(session_id) as registry:
            return [claim.as_json() for claim in registry.claims()]

    def list_uncertain(self, session_id: str | None = None) -> list[Record]:
        return [claim for claim in self.get_all(session_id) if claim["status"] == "unconfirmed"]

    def list_verified(self, session_id: str | None = None) -> list[Record]:
        return [claim for claim in self.get_all(session_id) if claim["status"] == "confirmed"]

    def get_trajectory(self, constraint_id: str) -> list[Record]:
        with Registry(self.path) as registry:
            return [
                event.as_json() for event in events.of_claim(registry.connection, registry.get(constraint_id).number)
            ]

    def scan(self, text: str, session_id: str | None = None, *, path: str = "reply.md") -> list[Record]:
        """Unconfirmed and stale values in a text. `path` tells whether it is prose or code."""
        lines = text.split("\n")
        with self.opened(session_id) as registry:
            found = Matcher(registry, registry.recent()).findings(path, lines, list(range(len(lines))))
            return list(map(reports.as_json, found))


@dataclass(frozen=True)
class Recall:
    claims: list[Record]
    system_block: str
    """For a system prompt; empty if nothing is in doubt."""


class CredenceMemory:
    """Carries claims from one session to the next. They are shared, not copied, so each has one status everywhere."""

    def __init__(self, registry: CredenceRegistry | None = None) -> None:
        self.registry = registry or CredenceRegistry()

    def _share(self, source: str | None, target: str) -> list[Record]:
        with self.registry.opened(source) as registry, registry.writing():
            claims = registry.claims()
            for claim in claims:
                registry.share(claim, target)
            return [claim.as_json() for claim in claims]

    def snapshot(self, session_id: str | None, project: str) -> list[Record]:
        return self._share(session_id, project_scope(project))

    def recall(self, project: str, new_session_id: str | None = None) -> Recall:
        """With a session, that session takes the claims on."""
        scope = project_scope(project)
        claims = self._share(scope, new_session_id) if new_session_id else self.registry.get_all(scope)
        with self.registry.opened(scope) as registry:
            return Recall(claims, briefing(registry))


def project_scope(project: str) -> str:
    if not project.strip():
        raise CredenceError("a project needs a name")
    return f"project:{project}"
