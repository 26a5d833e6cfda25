"""A prompt as a client hands it over. Not every prompt is a person's."""

import re

from credence.claims.secrets import without_secrets
from credence.guard.messages import claim_line, listed, marked
from credence.guard.observer import Observed, observe, understood
from credence.guard.verdicts import dismiss, verify
from credence.store import events
from credence.store.registry import AGENT, Registry

_COMMAND = re.compile(r"[\s`/!]*credence[ :](verify|dismiss) +(c?\d+)\b([^\n`]{0,200})[\s`]*", re.I)


def _digest(prompt: str) -> str:
    import hashlib

    return hashlib.sha256(" ".join(prompt.split()).encode(errors="replace")).hexdigest()


def note_scheduled(prompt: str, cwd: str) -> None:
    """When it comes back it will look typed, so its hash is kept to know it by."""
    with Registry.of_project(cwd, create=True) as registry, registry.writing():
        registry.log(AGENT, "scheduled", None, sha256=_digest(prompt))


def _is_machines(prompt: str, registry: Registry) -> bool:
    if prompt.lstrip().startswith("<task-notification>"):
        return True
    scheduled = {event.data["sha256"] for event in events.of_kind(registry.connection, "scheduled")}
    return bool(scheduled) and _digest(prompt) in scheduled


def observe_prompt(prompt: str, cwd: str, question: str = "") -> tuple[str, str]:
    """What to tell the agent, and what to tell the person."""
    with Registry.of_project(cwd) as registry:
        if _is_machines(prompt, registry):
            return "", ""
    observed, typed = Observed(), _COMMAND.fullmatch(prompt[:1000])
    sentences = [] if typed else understood(prompt, observed)
    has_substance = any(sentence.mentions or sentence.is_bare_claim for sentence in sentences)
    with Registry.of_project(cwd, create=has_substance) as registry:
        if typed:
            with registry.writing():
                is_verify = typed[1].lower() == "verify"
                observed.cleared = [verify(registry, typed[2], typed[3]) if is_verify else dismiss(registry, typed[2])]
        else:
            observe(registry, sentences, observed, without_secrets(question))
        told = [claim_line(claim, registry) for claim in observed.cleared[:10]] + [marked(*observed.problems)]
        heading = "Now tracked. Do not write these into files as fact until the person confirms them."
        tracked = listed(heading, observed.opened, registry) if observed.opened else ""
    notice = "\n".join(told).strip()
    return f"{notice[:2000]}\n{tracked}".strip(), notice
