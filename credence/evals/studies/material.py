"""Each study's conversations, put together from the test sets."""

from collections.abc import Iterator
from random import Random

from credence.claims.cues import cues
from credence.claims.hedges import doubt_in
from credence.compress.check import Claim
from credence.compress.conversation import Message
from credence.data.corpus import Case, read_cases
from credence.data.remarks import Remark, read_remarks
from credence.files import shipped

RATIO = 3
"""What each system that can be told a length is asked for."""
_SESSION_WORDS, _CASES_A_SESSION = 5_200, 6


def conversations() -> list[Case]:
    cases = read_cases([shipped("evals/conversations")])
    Random(7).shuffle(cases)
    return cases


def _small_talk(rng: Random) -> Iterator[list[Message]]:
    """Exchanges with no figure and no labelled claim in them."""
    asked = [one.text for one in read_remarks([shipped("evals/remarks/claims.jsonl")]) if one.label == "none"]
    answered = [
        message.content
        for case in conversations()
        for message in case.messages
        if message.role == "assistant" and not any(claim.is_named_by(message.content) for claim in case.claims)
    ]
    asked, answered = ([text for text in texts if not cues(text)] for texts in (asked, answered))
    while True:
        yield [Message(role="user", content=rng.choice(asked)), Message(role="assistant", content=rng.choice(answered))]


def _buried(remarks: list[Remark]) -> list[Case]:
    """Each remark with one figure, followed by three exchanges about something else."""
    rng = Random(7)
    talk, usable = _small_talk(rng), [remark for remark in remarks if len(cues(remark.text)) == 1]
    rng.shuffle(usable)
    return [
        Case(
            id=remark.id,
            messages=[Message(role="user", content=remark.text), *(turn for _ in range(3) for turn in next(talk))],
            claims=[
                Claim(
                    subject=remark.text,
                    values=[cues(remark.text)[0].of(remark.text)],
                    status="uncertain" if remark.tracked else "certain",
                )
            ],
        )
        for remark in usable
    ]


def ghosts() -> list[Case]:
    return _buried([one for one in read_remarks([shipped("evals/remarks/claims.jsonl")]) if one.label == "ghost"])


def adversarial() -> list[Case]:
    """Doubt with no word of the lexicon, and settled values that have one."""
    remarks = read_remarks([shipped("evals/remarks/claims.jsonl")])
    return _buried([one for one in remarks if one.label == ("settled" if doubt_in(one.text) else "hedged")])


def debugging() -> list[Case]:
    """Conversations in which a cause is suspected, or anything else that has no figure is in doubt."""
    return [case for case in conversations() if any(one.in_doubt and not cues(one.values[0]) for one in case.claims)]


def long_sessions() -> list[Case]:
    rng, cases, sessions = Random(7), conversations(), []
    talk = _small_talk(rng)
    for first in range(0, len(cases) - _CASES_A_SESSION + 1, _CASES_A_SESSION):
        own, messages = cases[first : first + _CASES_A_SESSION], list[Message]()
        for number, case in enumerate(own, 1):
            messages += case.messages
            while sum(len(one.content.split()) for one in messages) < _SESSION_WORDS * number / len(own):
                messages += next(talk)
        sessions.append(Case(id=f"session-{first}", messages=messages, claims=[c for one in own for c in one.claims]))
    return sessions
