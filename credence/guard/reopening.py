"""Which earlier statements does a prompt cast doubt on?"""

import re
from collections.abc import Iterator

from credence.claims import stance
from credence.claims.statement import Statement
from credence.guard.reading import Clause, Sentence
from credence.guard.references import best_named, closeness, is_elsewhere, is_same_value, names_id, strangeness
from credence.store.claim import Claim

_SECOND_THOUGHTS = re.compile(
    r"\b(?:wait|hang on|hold on|hm+|ugh|uh|oops|actually|reali[sz]ed|again|any ?more|no longer|btw|tbh|scratch"
    r"|second thoughts?|should say|after all|turns out|now|since|back|today|though)\b|\^|^\(",
    re.I,
)
_THAT = re.compile(r"\b(?:that|those|thats|it|its|number|figure|value|ours|s?he|they)\b", re.I)
_THE_OTHER = re.compile(r"\b(?:that|the other) one\b|\b(?:sure|doubt) about the\b", re.I)
_LATELY = 3


def _is_doubted(earlier: Statement, clause: Clause, prompts_ago: int, is_revisit: bool) -> bool:
    if names_id(clause.text, earlier):
        return True
    close, strange = closeness(clause.text, earlier), strangeness(clause.text, earlier)
    if is_elsewhere(clause.text, earlier):
        return False
    if any(is_same_value(mention.forms, earlier.forms) for mention in clause.mentions):
        return close >= 0.6 or (prompts_ago <= _LATELY and strange < 3 + 3 * is_revisit)
    has_own_figure = any(mention.is_tracked and not mention.is_name for mention in clause.mentions)
    return not has_own_figure and strange <= close + 2 * is_revisit and (close >= 1.2 or is_revisit or prompts_ago == 1)


def doubted_by(
    sentences: list[Sentence], earlier: dict[Statement, int], turn: int
) -> Iterator[tuple[Statement, Sentence]]:
    """`earlier` gives the prompt in which each statement last came up."""
    last = [one for one, said_at in earlier.items() if said_at == turn - 1 and one.values]
    is_revisit = any(_SECOND_THOUGHTS.search(sentence.text) for sentence in sentences[:2])
    opening = " ".join(sentence.text for sentence in sentences[:2])
    for sentence in sentences:
        is_taken_back = is_revisit and ((sentence.score or 0) > 0.9 or stance.takes_back(sentence.text))
        doubting = [clause for clause in sentence.clauses if clause.doubt and not clause.is_decision]
        if not doubting and not is_taken_back:
            continue
        named = {
            one: clause
            for clause in (sentence.clauses if is_revisit else doubting)
            for one in best_named(clause.text, clause.mentions, list(earlier))
        }
        found = [one for one, clause in named.items() if _is_doubted(one, clause, turn - earlier[one], is_revisit)]
        has_own_figure = any(mention.is_tracked and not mention.is_name for mention in sentence.mentions)
        # "Don't hold me to this. The limit is 50" looks ahead, not back.
        opens_alone = sentence is sentences[0] and not any(later.mentions for later in sentences[1:2])
        points_back = (opens_alone and sentence.doubts_another) or (is_revisit and _THAT.search(opening))
        if not found and points_back and not has_own_figure and named.keys() <= set(last):
            meant = list(named) or best_named(opening, [], list(earlier)) or last
            found = [one for one in meant if not is_elsewhere(sentence.text, one) and not _THE_OTHER.search(opening)]
        if not found and is_revisit and stance.revisits_a_check(opening):
            found = [one for one in last if isinstance(one, Claim)]
        yield from ((one, sentence) for one in found)
