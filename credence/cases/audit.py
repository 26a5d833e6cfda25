"""Is the log as it was written? No verdict is stored, since whoever can alter the log could alter that too."""

import time
from typing import Annotated, Literal

from pydantic import BaseModel, Field, model_validator

from credence.cases.case import Case, reads
from credence.cases.fields import Json, Name
from credence.errors import CredenceError
from credence.store import events
from credence.store.claim import timestamp


class Checkpoint(BaseModel):
    case: Name
    seq: Annotated[int, Field(ge=1, lt=2**63)]
    head_hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    time: Name
    algorithm: Literal["blake2b-256"] = "blake2b-256"

    @model_validator(mode="before")
    @classmethod
    def _unwrapped(cls, given: object) -> object:
        return given.get("checkpoint", given) if isinstance(given, dict) else given


def _break(case: Case, witness: Checkpoint | None, last: int) -> tuple[int, str] | None:
    if found := events.first_break(case.registry.connection):
        return found
    if witness and witness.seq > last:
        return last + 1, "truncated"
    if witness and events.hash_at(case.registry.connection, witness.seq) != witness.head_hash:
        return witness.seq, "witness_mismatch"
    return None


def _unchained(case: Case, last: int) -> str | None:
    if case.sql("SELECT 1 FROM events WHERE kind = 'repaired'").fetchone():
        return "the store was repaired, and its history before that is not in this chain"
    unlogged = """SELECT 1 FROM records WHERE seq > ? UNION ALL
        SELECT 1 FROM claims WHERE number NOT IN (SELECT claim FROM events WHERE claim NOT NULL)"""
    if case.sql(unlogged, last).fetchone():
        return "the store holds entries whose history is not in the chain"
    return None if last else "nothing has been recorded"


@reads
def verify_chain(case: Case, witness: Checkpoint | None = None) -> Json:
    """Check the whole log: ok, broken or indeterminate. A `witness`, an earlier checkpoint, also shows a cut end."""
    last = events.head(case.registry.connection)[0]
    result: Json = {"verdict": "ok", "events": last, "witnessed": "yes" if witness else "no"}
    lines = [f"ok: {last:,} events"]
    if broken := _break(case, witness, last):
        result |= {"verdict": "broken", "seq": broken[0], "reason": broken[1]}
        lines = ["!! CHAIN BROKEN !!", f"at event {broken[0]}: {broken[1]}"]
    elif reason := _unchained(case, last):
        result |= {"verdict": "indeterminate", "reason": reason}
        lines = [f"indeterminate: {reason}"]
    reach = f"up to event {witness.seq}" if witness else "so a removed end or a rewritten log would not show"
    return {"text": "\n".join([*lines, f"witnessed: {result['witnessed']}, {reach}"]), **result}


@reads
def checkpoint(case: Case) -> Json:
    """The log's head, unsigned. Keep it outside the store, and pass it to verify_chain as `witness`."""
    seq, head = events.head(case.registry.connection)
    if not seq:
        raise CredenceError("nothing has been recorded, so there is nothing to witness")
    if broken := events.first_break(case.registry.connection):
        raise CredenceError(f"the chain is broken at event {broken[0]}, and a checkpoint would vouch for it")
    return {"checkpoint": Checkpoint(case=case.name, seq=seq, head_hash=head, time=timestamp(time.time())).model_dump()}
