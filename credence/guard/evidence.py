"""Does this literal stand for that statement's value? Each piece of evidence is worth points."""

from credence.claims.statement import AROUND, GENERAL, KIN, REMOTE, SUBJECT, TEXT, Statement
from credence.claims.words import stems
from credence.guard.context import Context
from credence.store.claim import Claim
from credence.store.registry import Recent

Candidate = tuple[Statement, str, set[str], bool]
"""A statement, the form of its value, the literal's own units, and whether the form is only a part of it."""

ENOUGH = 0
_TOPIC_CHARACTERS, _MOST_LINES = 20_000, 500
_COMMON = set(
    """12 15 16 20 24 25 30 32 40 50 60 64 80 90 100 120 127 128 180 200 255 256 300 360 365 400 404 500 512 1000 1024
    2000 2048 3000 3600 4096 5000 8000 8080 8192 10000 65535 65536 86400 1000000 0.5 0.1 0.01 0.001 0.05 0.2
    1.5""".split()
)
_EVERYWHERE = {"utf 8", "utf8", "ascii", "json", "utc", "get", "post", "true", "false", "null", "none"}
# What numbers are often for. A name of one of these kinds speaks against a claim that is of none.
_OTHER_ROLES = [
    stems("port expose listen localhost"),
    stems("status code http errno exit response res"),
    stems("width height margin padding font radius opacity color rgb rgba left gap quality dpi"),
    stems("seed random estimators epoch bins head tail top"),
    stems("range index slice substring round precision"),
    stems("version"),
    stems("chmod mode"),
]
_OTHER_SETTINGS = stems(
    "page batch chunk timeout delay sleep retry attempt worker thread pool cache buffer queue depth"
)
_OTHER_SETTINGS |= stems("age price interval column row length progress score volume percent discount retention ttl")
_QUALIFY_NOTHING = stems("max min default api limit size count num per ms secs seconds config settings options value")

# Fitted by logistic regression on the validation scenarios and on third-party Python files, then rounded.
POINTS: dict[str, float] = {
    "in most files": -15,
    "3 to 10": -6,
    "common number": -5,
    "round number": 2,
    "rare number": 5,
    "identifier": 7,
    "plain word": -6,
    "exact": 0,
    "text": -2,
    "converted": -2,
    "within": -4,
    "bulk": -3,
    "bulk, for a rare value": -3,
    "a string of its own": 2,
    "inside a name": -3,
    "a factor": -3,
    "set to it": 2,
    "same unit": 6,
    "a unit on a count": -7,
    "other unit": -6,
    "written with another unit": -10,
    "an index": -9,
    "other role": -9,
    "subject in name": 1,
    "general in name": 3,
    "kin in name": 3,
    "around in name": 0,
    "subject in near": 5,
    "general in near": 2,
    "kin in near": 0,
    "around in near": 1,
    "named as said": 6,
    "bulk, if named as said": -1,
    "another setting": -7,
    "just said": 3,
    "very rare number": 10,
    "remote in name": 3,
    "remote in near": 0,
    "compared": 6,
    "qualified otherwise": -6,
    "off topic": -3,
    "same topic": 7,
    "asked for something else": -7,
}


def _rarity(form: str, how: str, typed: str) -> str:
    if how == TEXT:
        if form in _EVERYWHERE:
            return "in most files"
        is_plain = form.replace(" ", "").isalpha() and typed.replace(" ", "").isalpha() and typed[1:].islower()
        return "plain word" if is_plain else "identifier"
    if form in _COMMON:
        return "common number"
    if len(form) == 1 or form == "10":
        return "in most files" if form in "012" else "3 to 10"
    digits = len(form.replace(".", "").strip("0"))
    if digits > 2 and len(form) > 3:
        return "very rare number"
    return "rare number" if digits > 2 or (digits == 2 and len(form) > 2) else "round number"


class Write:
    """What a text as a whole says of the statements whose values are in it."""

    def __init__(self, path: str, text: str, lines: int, recent: Recent) -> None:
        self.bulk = max(0, min(lines, _MOST_LINES).bit_length() - 3)
        """The more is written, the likelier that a number is there by chance."""
        self._stems, self._recent = stems(f"{path[-60:]} {text[:_TOPIC_CHARACTERS]}"), recent
        self._is_very_long = lines > _MOST_LINES
        self._known: dict[Statement, dict[str, float]] = {}

    def worth_weighing(self, candidates: list[Candidate], around: str) -> list[Candidate]:
        """In a very long text, a value needs a word of its subject close by."""
        if not self._is_very_long:
            return candidates
        near = stems(around)
        return [one for one in candidates if not near.isdisjoint(one[0].subject_stems)]

    def evidence(self, statement: Statement) -> dict[str, float]:
        if statement not in self._known:
            recent, terms = self._recent, statement.terms
            is_fresh = recent.turn == (statement.turn if isinstance(statement, Claim) else recent.settled[statement])
            telling = {stem for stem, role in terms.items() if role in (SUBJECT, AROUND)}
            asked = 0 if is_fresh else len(self._stems & recent.topic - terms.keys()) / (len(recent.topic) + 1)
            self._known[statement] = {
                "just said": is_fresh / (1 + self.bulk / 2),
                "same topic": len(self._stems & telling) / (len(telling) + 2) / (1 + max(0, self.bulk - 4)),
                "off topic": not is_fresh and not self._stems & telling,
                "asked for something else": asked * (self.bulk < 3),
            }
        return self._known[statement]


def evidence(
    statement: Statement, form: str, units: set[str], is_part: bool, context: Context, write: Write
) -> dict[str, float]:
    how, *meant = statement.forms[form]
    terms, rarity = statement.terms, _rarity(form, how, statement.values[0])
    found: dict[str, float] = {rarity: 1, how: 1, **write.evidence(statement)}
    name, said = context.name, statement.subject_stems
    shared = len(name & said)
    is_named = context.is_whole_value and (
        shared > 1 or (shared == 1 and name <= said and (name == said or terms[min(name)] == SUBJECT))
    )
    is_rare = rarity in ("identifier", "rare number", "very rare number")
    found["bulk, if named as said" if is_named else "bulk, for a rare value" if is_rare else "bulk"] = write.bulk
    found["named as said"] = is_named
    if how == TEXT:
        found["a string of its own"] = context.is_whole_value
        found["inside a name"] = is_part
    else:
        found["a factor"], found["set to it"] = is_part, context.is_whole_value
        found["written with another unit"] = bool(
            units and "" not in (*units, *meant) and meant and not units & set(meant)
        )
        units = units or (set() if is_part else context.units)
        if units & set(meant) - {""}:
            found["same unit"] = 1
        elif units and "" not in units and meant:
            found["a unit on a count" if "" in meant else "other unit"] = 1
        found["compared"] = context.before.rstrip().endswith(("<", "<=", ">=", " >"))
        found["an index"] = context.before.endswith(("[", "[:", "[-", "{")) and context.after[:1] in ("]", ":", "}")
    for place, seen in (("name", name), ("near", context.near | name)):
        roles = [terms[stem] for stem in seen if stem in terms]
        for role, title in (
            (SUBJECT, "subject"),
            (GENERAL, "general"),
            (KIN, "kin"),
            (AROUND, "around"),
            (REMOTE, "remote"),
        ):
            found[f"{title} in {place}"] = min(roles.count(role), 3) ** 0.5
    if how != TEXT and not is_rare and not is_named:
        is_vaguely_alike = shared and not any(terms[stem] == SUBJECT for stem in name & said)
        found["qualified otherwise"] = bool(is_vaguely_alike and name - terms.keys() - _QUALIFY_NOTHING)
        found["another setting"] = bool(name & _OTHER_SETTINGS - terms.keys()) and not shared
        found["other role"] = any(role & name and not role & terms.keys() for role in _OTHER_ROLES)
    return found


def points(found: dict[str, float]) -> float:
    return sum(POINTS[name] * amount for name, amount in found.items())
