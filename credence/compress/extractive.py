"""A summary made of quotes, with no language model: the goal, each claim, the decisions and the state of the work."""

import re

from credence.claims.hedges import any_of
from credence.claims.subjects import content_words
from credence.compress.blocks import TOOL_CALL
from credence.compress.facts import Reading, Said
from credence.compress.quoting import Quote, quotes_of

_GOAL = any_of(r"(?:I|we)(?:'m|'re| am| are) \w+ing|needs?|want|help|trying|goal|task|^(?:can|could) you|^\w+ing")
_DECISION = any_of(
    r"let's|decided|(?:go|going|went|stick) with|we'll (?:use|keep|do)|instead|from now on|agreed|settled on|chose",
    r"^(?:please )?(?:use|keep|drop|skip|switch|leave|don't|do not|never|always)|must(?: not)?",
)
_STATE = any_of(
    r"still (?:to|needs?|fails?|failing|open|missing)|(?:is|are) (?:now )?(?:done|left|next|blocked|failing|passing)",
    r"remain\w*|next(?: step| up|,| I| is)|starting|not (?:yet|started|done|finished)|to do|^done|finished|in progress",
    r"I(?:'ve| have) (?:added|written|fixed|moved|updated|migrated|implemented)|tests? (?:now )?(?:pass|fail)\w*",
)
_WROTE = re.compile(rf"{re.escape(TOOL_CALL)}(?:Write|Edit|MultiEdit|NotebookEdit|write_file|replace): (\S+)")
_MOST_WORDS, _WORDS_A_NOTE, _MOST_FILES = 14, 250, 30


def _short(said: Said) -> str:
    """Its clauses, as far as they fit, and never up to a value that is in doubt or was corrected."""
    unsafe = [one.span.start for one in said.places if one.fact and (one.fact.in_doubt or one.fact.is_superseded)]
    end = 0
    for clause in said.sentence.clauses:
        is_too_long = end and len(said.text[: clause.place.end].split()) > _MOST_WORDS
        if is_too_long or clause.place.end > min(unsafe, default=len(said.text)) or (end and clause.doubt):
            break
        end = clause.place.end
    words = said.text[:end].split()
    text = " ".join(words) if len(words) <= 2 * _MOST_WORDS else " ".join(words[: 2 * _MOST_WORDS]) + " …"
    return text.removeprefix("- ").rstrip(".,;:")


def _goal(said: list[Said]) -> Said | None:
    opening = [one for one in said if one.role == "user"][:4] or said[:4]
    usable = [one for one in opening if _short(one)]
    telling = [one for one in usable if len(content_words(_short(one))) > 1]
    return next((one for one in telling[:2] if _GOAL.search(one.text)), next(iter(telling or usable), None))


def _notes(reading: Reading, taken: set[Said]) -> list[Said]:
    """The latest decisions and reports of progress, in proportion to the conversation's length."""
    room = sum(len(said.text.split()) for said in reading.said) // _WORDS_A_NOTE
    free = [
        said
        for said in reversed(reading.said)
        if said not in taken and said.role in ("user", "assistant") and not said.text.endswith("?")
    ]
    states = [said for said in free if _STATE.search(said.text) and len(content_words(_short(said))) > 1]
    decided = [said for said in free if said.role == "user" and _DECISION.search(said.text) and said not in states[:1]]
    decided = [said for said in decided if len(content_words(_short(said))) > 1 and not said.sentence.doubt]
    return list(dict.fromkeys(states[: 1 + min(room // 4, 8)] + decided[: 1 + 2 * room]))


def extract(reading: Reading) -> str:
    goal = _goal(reading.said)
    gist = _short(goal) if goal else ""
    quotes: list[Quote] = [
        quote
        for quote in quotes_of(reading.facts)
        if quote.in_doubt or quote.said is not goal or not all(fact.value in gist for fact in quote.facts)
    ]
    taken = {quote.said for quote in quotes} | ({goal} if goal else set())
    lines = [(quote.said.start, quote.line) for quote in quotes]
    lines += [(said.start, f"- {_short(said)}") for said in _notes(reading, taken)]
    files = list(dict.fromkeys(match[1] for said in reversed(reading.said) if (match := _WROTE.match(said.text))))
    written = [f"- Files that it wrote or tried to: {', '.join(files[:_MOST_FILES])}{' …' * bool(files[_MOST_FILES:])}"]
    body = dict.fromkeys(line for _, line in sorted(lines, key=lambda line: line[0]))
    return "\n".join([gist, *body, *written * bool(files)]).strip()
