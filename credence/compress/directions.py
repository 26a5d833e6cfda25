"""Sentences that matter for carrying on, whether or not they hold a value."""

from credence.claims.hedges import any_of

_OPENING = r"(?:^\W*|[,;:] )(?:(?:ok|okay|and|but|so|also|please|actually|then|now)\W+)*"

GOAL = any_of(r"(?:I|we)(?:'m|'re| am| are) \w+ing|needs?|want|help|trying|goal|task|^(?:can|could) you|^\w+ing")
DECISION = any_of(
    r"let's|decided|(?:go|going|went|stick) with|we'll (?:use|keep|do)|from now on|agreed|settled on|chose|approved",
    rf"{_OPENING}(?:use|keep|skip|leave|always)|must",
)
REVERSAL = any_of(
    r"scra(?:p|tch) (?:that|it|the)|undo|revert\w*|roll(?:ed)? (?:it )?back|cancel\w*|instead",
    r"forget (?:that|about|the)",
    rf"change of plan|changed my mind|no way|ruled out|\w+ it is(?=[.!]|$)|{_OPENING}(?:drop|switch)",
)
PROHIBITION = any_of(
    rf"{_OPENING}(?:don't|do not|never)(?! (?:know|think|hold|quote|remember|worry|mind|have|see))|must not"
)
CONDITION = any_of(
    r"(?:has|have|needs?|got) to wait|only (?:after|once|when|if|on|until)|(?:on|in|for) \w+ only|not (?:until|before)",
    r"sign-?off|needs? (?:\w+'s )?(?:approval|permission|review)",
    rf"{_OPENING}use [\w.-]+, not",
)
FAILURE = any_of(
    r"(?:could not|couldn't|was not|wasn't|did not|didn't) (?:be \w+ed|apply|run|start|deploy)",
    r"failed(?! [a-z]+s\b)|blocked",
)
STATE = any_of(
    r"still (?:to|needs?|fails?|failing|open|missing)|(?:is|are) (?:now )?(?:done|left|next|failing|passing)",
    r"remain\w*|next(?: step| up|,| I| is)|starting|not (?:yet|started|done|finished)|to do|^done|finished|in progress",
    r"I(?:'ve| have)? (?:added|written|wrote|fixed|moved|updated|migrated|implemented)",
    r"(?:not|\w+n't)(?: \w+){1,3} yet|haven't (?:test|commit|push|run|deploy)\w*|(?:still has|also need|we have) to",
    r"tests? (?:now )?(?:pass|fail)\w*",
)
CHANGE = any_of(
    r"make (?:it|that)|(?:chang|mov|rais|lower|bump|cut|increas|reduc|push|drop)\w*(?: \w+){0,3} to",
    r"instead|actually|now",
    r"approved|(?:got|came back with) the|turns out",
)


def is_direction(text: str) -> bool:
    return any(kind.search(text) for kind in (REVERSAL, PROHIBITION, CONDITION, DECISION))
