"""Bringing claims over from credence-guard's `epistemic_registry.db`, which is only read."""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

from credence.agents.library import project_scope
from credence.errors import CredenceError
from credence.guard import verdicts
from credence.guard.observer import track
from credence.guard.reading import read_prompt
from credence.guard.references import is_same_value
from credence.store import events
from credence.store.claim import OPEN, Claim
from credence.store.registry import PERSON, Registry

_IMPORTED = "imported"


def _rows(path: Path) -> list[dict[str, Any]]:
    if not path.is_file():
        raise CredenceError(f"{path} does not exist")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as theirs:
            theirs.row_factory = sqlite3.Row
            query = (
                "SELECT constraint_id, content, session_id, verified, verified_value, * FROM constraints ORDER BY rowid"
            )
            return list(map(dict, theirs.execute(query)))
    except sqlite3.Error as error:
        raise CredenceError(f"{path} is not a credence-guard registry ({error})") from error


def _settle(registry: Registry, claims: list[Claim], verdict: str) -> None:
    """Its verdict is free text on a whole message. Where that does not say which value it means, claims stay open."""
    sentences = read_prompt(verdict)
    said = " ".join(sentence.text for sentence in sentences) or "Verified in credence-guard."
    values = [one for sentence in sentences for one in sentence.mentions if not one.is_denied]
    figures = [one for one in values if not one.is_name]
    for claim in (claim for claim in claims if claim.status == OPEN):
        is_named = any(is_same_value(one.forms, claim.forms) for one in figures or values)
        if not values or not claim.values or (is_named and len(figures) <= len(claims)):
            verdicts.confirm(registry, claim, said)
        elif len(claims) == len(figures) == 1:
            verdicts.correct(registry, claim, figures[0].text, said, claim.turn)


def import_registry(path: Path, store: str) -> Counter[str]:
    """How many claims now have each status. It is all or nothing, and a second run adds only new entries."""
    rows, statuses = _rows(path), dict[int, str]()
    with Registry(store, create=True) as registry, registry.writing():
        done = {event.data["entry"] for event in events.of_kind(registry.connection, _IMPORTED)}
        for row in (row for row in rows if row["constraint_id"] not in done):
            registry.scope, sentences = str(row["session_id"]), read_prompt(str(row["content"]))
            if any(one.doubt for sentence in sentences for one in sentence.mentions):
                for sentence in sentences:  # It stores whole messages, with their decisions beside their doubts.
                    sentence.forget([one for one in sentence.mentions if not one.doubt])
            claims = track(registry, sentences, PERSON)
            for claim in claims:
                registry.log(PERSON, _IMPORTED, claim, entry=row["constraint_id"], created=row.get("created_at"))
                if row.get("project_id"):
                    registry.share(claim, project_scope(str(row["project_id"])))
            if row["verified"]:
                _settle(registry, claims, str(row["verified_value"] or ""))
            statuses |= {claim.number: claim.status for claim in claims}
    return Counter(statuses.values())
