"""Does this literal stand for that statement's value? Each piece of evidence is worth points."""

from credence.claims.statement import AROUND, GENERAL, KIN, SUBJECT, TEXT, Statement
from credence.claims.words import stems
from credence.guard.context import Context
from credence.store.claim import Claim
from credence.store.registry import Recent

ENOUGH = 0
_TOPIC_CHARACTERS = 20_000
_COMMON = set(
    "12 15 16 20 24 25 30 32 40 50 60 64 80 90 100 120 127 128 180 200 255 256 300 360 365 400 404 500 512 1000 1024"
    " 2000 2048 3000 3600 4096 5000 8000 8080 8192 10000 65535 65536 86400 1000000 0.5 0.1 0.01 0.001 0.05 0.2 1.5".split()
)
_OTHER_ROLES = [
    stems(role)
    for role in (
        "port expose listen localhost",
        "status code http errno exit response res",
        "width height margin padding font radius opacity color rgb rgba left gap",
        "seed random",
        "head tail top",
        "range index slice substring round precision",
        "version",
        "chmod mode",
    )
]

POINTS: dict[str, float] = {
    "0 to 2": -12,
    "3 to 10": -8,
    "common number": -6,
    "round number": 1,
    "rare number": 8,
    "identifier": 5,
    "plain word": -6,
    "exact": 1,
    "text": -1,
    "converted": -4,
    "within": -3,
    "bulk": -3,
    "bulk, for a rare value": -3,
    "as typed": 0,
    "a string of its own": 2,
    "inside a name": -2,
    "a factor": -3,
    "set to it": 4,
    "same unit": 6,
    "a unit on a count": -6,
    "other unit": -3,
    "an index": -9,
    "other role": -11,
    "subject in name": 6,
    "general in name": 3,
    "kin in name": 1,
    "around in name": 0,
    "subject in near": 6,
    "general in near": 3,
    "kin in near": 0,
    "around in near": 0,
    "whole name fits": 0,
    "just said": 3,
    "same topic": 4,
    "asked for something else": -8,
}


def _rarity(form: str, how: str, typed: str) -> str:
    if how == TEXT:
        is_plain = form.replace(" ", "").isalpha() and typed.replace(" ", "").isalpha() and typed[1:].islower()
        return "plain word" if is_plain else "identifier"
    if form in _COMMON:
        return "common number"
    if len(form) == 1 or form == "10":
        return "0 to 2" if form in "012" else "3 to 10"
    digits = len(form.replace(".", "").strip("0"))
    return "rare number" if digits > 2 or (digits == 2 and len(form) > 2) else "round number"


class Write:
    """What a text as a whole says of the statements whose values are in it."""

    def __init__(self, path: str, text: str, lines: int, recent: Recent) -> None:
        self.bulk = max(0, lines.bit_length() - 3)
        """The more is written, the likelier that a number is there by chance."""
        self._stems, self._recent = stems(f"{path[-60:]} {text[:_TOPIC_CHARACTERS]}"), recent
        self._known: dict[Statement, dict[str, float]] = {}

    def evidence(self, statement: Statement) -> dict[str, float]:
        if statement not in self._known:
            recent, terms = self._recent, statement.terms
            is_fresh = recent.turn == (statement.turn if isinstance(statement, Claim) else recent.settled[statement])
            telling = {stem for stem, role in terms.items() if role in (SUBJECT, AROUND)}
            asked = 0 if is_fresh else len(self._stems & recent.topic - terms.keys()) / (len(recent.topic) + 1)
            self._known[statement] = {
                "just said": is_fresh / (1 + self.bulk / 2),
                "same topic": len(self._stems & telling) / (len(telling) + 2) / (1 + max(0, self.bulk - 4)),
                "asked for something else": asked * (self.bulk < 3),
            }
        return self._known[statement]


def evidence(
    statement: Statement, form: str, units: set[str], is_part: bool, context: Context, write: Write
) -> dict[str, float]:
    how, *meant = statement.forms[form]
    terms, rarity = statement.terms, _rarity(form, how, statement.values[0])
    found: dict[str, float] = {rarity: 1, how: 1, **write.evidence(statement)}
    found["bulk, for a rare value" if rarity in ("identifier", "rare number") else "bulk"] = write.bulk
    if how == TEXT:
        found["as typed"] = context.literal in statement.values
        found["a string of its own"] = context.is_whole_value
        found["inside a name"] = is_part
    else:
        found["a factor"], found["set to it"] = is_part, context.is_whole_value
        units = units or (set() if is_part else context.units)
        if units & set(meant) - {""}:
            found["same unit"] = 1
        elif units and "" not in units and meant:
            found["a unit on a count" if "" in meant else "other unit"] = 1
        found["an index"] = context.before.endswith(("[", "[:", "[-", "{")) and context.after[:1] in ("]", ":", "}")
    name, said = context.name, statement.subject_stems()
    for place, seen in (("name", name), ("near", context.near - name)):
        roles = [terms[stem] for stem in seen if stem in terms]
        for role, title in ((SUBJECT, "subject"), (GENERAL, "general"), (KIN, "kin"), (AROUND, "around")):
            found[f"{title} in {place}"] = min(roles.count(role), 3) ** 0.5
    found["whole name fits"] = sum(stem in terms for stem in name) / (len(name) + 1)
    if how != TEXT and rarity != "rare number":
        found["other role"] = any(role & name and not role & said for role in _OTHER_ROLES)
    return found


def points(found: dict[str, float]) -> float:
    return sum(POINTS[name] * amount for name, amount in found.items())
