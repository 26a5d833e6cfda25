"""A summary made of quotes, with no language model: the goal, each claim, the decisions and the state of the work."""

import re

from credence.claims.hedges import any_of
from credence.claims.subjects import content_words
from credence.compress.blocks import TOOL_CALL
from credence.compress.directions import CONDITION, DECISION, FAILURE, GOAL, PROHIBITION, REVERSAL, STATE
from credence.compress.facts import Reading, Said
from credence.compress.format import FILES, SUMMARY_HEADING
from credence.compress.quoting import Quote, quotes_of

_WROTE = re.compile(rf"{re.escape(TOOL_CALL)}(?:Write|Edit|MultiEdit|NotebookEdit|write_file|replace): (\S+)")
_ADVISES = any_of(
    r"^(?:if|when|once|unless)|you|I(?=\W)'d|would|should|(?:could|can)(?! ?not|'t)|usually|often|makes?|check whether"
)
_NEEDS_THE_LAST = any_of(r"(?:need|want|get|fix) (?:it|this|that|them)")
_MOST_WORDS, _WORDS_A_NOTE, _MOST_FILES = 14, 250, 30


def _must_be_whole(said: Said) -> bool:
    return any(kind.search(said.text) for kind in (PROHIBITION, REVERSAL, CONDITION, FAILURE))


def _short(said: Said) -> str:
    """Its clauses, as far as they fit, and never up to a value that is in doubt or was corrected."""
    unsafe = [one.span.start for one in said.places if one.fact and (one.fact.in_doubt or one.fact.is_replaced)]
    end = 0
    for clause in said.sentence.clauses:
        is_too_long = end and not _must_be_whole(said) and len(said.text[: clause.place.end].split()) > _MOST_WORDS
        if is_too_long or clause.place.end > min(unsafe, default=len(said.text)) or (end and clause.doubt):
            break
        end = clause.place.end
    words = said.text[:end].split()
    text = " ".join(words) if len(words) <= 2 * _MOST_WORDS else " ".join(words[: 2 * _MOST_WORDS]) + " …"
    return text.removeprefix("- ").rstrip(".,;:")


def _goal(said: list[Said]) -> Said | None:
    if said[1:] and said[0].text == SUMMARY_HEADING and _short(said[1]):
        return said[1]
    opening = [one for one in said if one.role == "user"][:4] or said[:4]
    usable = [one for one in opening if _short(one) and not REVERSAL.search(one.text)]
    telling = [one for one in usable if len(content_words(_short(one))) > 1]
    return next(
        (one for one in telling[:2] if GOAL.search(one.text) and not _NEEDS_THE_LAST.search(one.text)),
        next(iter(telling or usable), None),
    )


def _is_carried(said: Said) -> bool:
    """A line of an earlier summary has been chosen and cut once already, so it stays unless its value has moved on."""
    return said.is_of_a_summary and said.text.startswith("- ") and not said.text.startswith(FILES)


def _is_unchanged(said: Said) -> bool:
    facts = [place.fact for place in said.places if place.fact]
    return all(not fact.is_replaced and fact.in_doubt == said.is_labelled for fact in facts)


def _files(reading: Reading) -> list[str]:
    """The latest first."""
    files = []
    for said in reversed(reading.said):
        files += [match[1]] if (match := _WROTE.match(said.text)) else []
        files += said.text.removeprefix(FILES).removesuffix(" …").split(", ") if said.text.startswith(FILES) else []
    return list(dict.fromkeys(files))


def _is_advice(said: Said) -> bool:
    return said.sentence.clauses[0].is_decision or bool(_ADVISES.search(said.text))


def _notes(reading: Reading, taken: set[Said]) -> list[Said]:
    """The latest directions and reports of progress. Without a reversal or a failure, the rest would mislead."""
    room = sum(len(said.text.split()) for said in reading.said) // _WORDS_A_NOTE
    # Work that is done through tools has more state than its words suggest.
    calls = sum(said.text.startswith(TOOL_CALL) for said in reading.said)
    free = [said for said in reversed(reading.said) if said not in taken and not said.text.endswith("?")]
    free = [said for said in free if not _is_carried(said) and not said.text.startswith(FILES)]
    free = [said for said in free if said.role in ("user", "assistant") and not said.text.startswith(TOOL_CALL)]
    free = [said for said in free if said.role == "user" or not _is_advice(said)]
    own = [said for said in free if said.role == "user" and not said.sentence.doubt]
    telling = [said for said in free if len(content_words(_short(said))) > 1]
    kinds = (
        (
            [said for said in own if any(kind.search(said.text) for kind in (REVERSAL, PROHIBITION, CONDITION))],
            6 + 3 * room,
        ),
        ([said for said in own if DECISION.search(said.text) and content_words(_short(said))[1:]], 1 + 2 * room),
        (
            [
                said
                for said in telling
                if said.role == "assistant" and FAILURE.search(said.text) and not said.sentence.doubt
            ],
            1 + room // 4,
        ),
        ([said for said in telling if STATE.search(said.text)], 1 + min(room // 4 + calls // 3, 10)),
    )
    return list(dict.fromkeys(said for found, most in kinds for said in found[:most] if _short(said)))


def extract(reading: Reading) -> str:
    goal = _goal(reading.said)
    gist = _short(goal) if goal else ""
    quotes: list[Quote] = [
        quote
        for quote in quotes_of(reading.facts)
        if quote.in_doubt or quote.said is not goal or not all(fact.value in gist for fact in quote.facts)
    ]
    for quote in quotes:
        quote.context = "" if quote.said.before is goal else quote.context
    taken = {quote.said for quote in quotes} | ({goal} if goal else set())
    # A direction is kept whole, in place of the few words around its values.
    whole = {
        said for said in taken - {goal} if said.role == "user" and _must_be_whole(said) and not said.sentence.doubt
    }
    whole = {said for said in whole if _short(said) == said.text.removeprefix("- ").rstrip(".,;:")}
    carried = {said for said in reading.said if _is_carried(said) and said is not goal and _is_unchanged(said)}
    lines = [
        (quote.said.start, quote.line) for quote in quotes if quote.said not in whole and quote.said not in carried
    ]
    lines += [(said.start, said.text) for said in carried]
    whole -= carried
    lines += [(said.start, f"- {_short(said)}") for said in (*whole, *_notes(reading, taken))]
    files = _files(reading)
    written = [f"{FILES}{', '.join(files[:_MOST_FILES])}{' …' * bool(files[_MOST_FILES:])}"]
    body = dict.fromkeys(line for _, line in sorted(lines, key=lambda line: line[0]))
    return "\n".join([gist, *body, *written * bool(files)]).strip()
