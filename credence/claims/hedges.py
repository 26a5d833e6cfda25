"""The hedge lexicon: words that cast doubt on a value, and words that lift it."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(patterns)})\b".replace("'", "['’]?"), re.I)


_CHECKED = (
    r"(?:confirm|verif|check|test|measur|validat|profil|benchmark|prov(?:e|en)\b|count|look|seen|read|sure|certain"
    r"|final|settled|fixed|firm|official|known?|reproduc|establish|decided|signed|in writing)\w*"
)
_NOT = r"(?:not|never|nobody|no one|cannot|\w*(?:ca|do|does|did|has|have|had|is|was|are|were|could)n't)"

_DOUBT = _any_of(
    # Labels
    r"un(?:confirmed|verified|certain\w*|sure|clear|tested|checked|measured|proven|known|reliable|sourced|official\w*)",
    r"un(?:substantiated|supported|validated|settled)|tb[cd]|in (?:doubt|question)|doubt\w*|questionable|disputed",
    # Likelihood
    r"probabl[ye]|possibl[ye]|perhaps|maybe|might|likely|presumably|potentially|could (?:be|have)|should be about",
    r"(?<!\d )(?<!in )(?<!of )(?<!by )(?-i:may)(?! \d)|prob|prolly",
    r"seem\w*|appears? to|(?:looks?|sounds?|feels?|smells?) like|if it still|supposed to|meant to be|ought to be",
    # Belief and memory
    r"thinks?|thought|believ\w+|reckon\w*|suspect\w*|suspicion|guess\w*|assum\w+|hunch|gut|hypothes\w+|theory",
    r"iirc|afaik|afaict|(?<!a )(?<!the )recall\w*(?! (?:of|is|was|at)\b)|recollect\w*|remember\w*|(?:from|by) memory|want to say|top of (?:my|\w+) head",
    r"(?:pretty|fairly) sure|my bet|impression|speculat\w+|hop(?:e|es|ing|efully)|eyeball\w*",
    r"in (?:my|his|her|their) head|memory serves|vague\w*|hazy|(?:long|ages|years) ago|judging|inferr?\w*|extrapolat\w+",
    r"(?:an?|from|on) old (?:quote|note|figure|number|memory|email|wiki|spreadsheet|price)\w*|(?:going|based) (?:only|solely)",
    r"expect(?:s|ing)|(?:is|are) expected|anticipat\w+|predict(?:s|ed)|leading (?:candidate|explanation)|treating",
    # Hearsay
    r"apparently|supposedly|reportedly|allegedly|rumou?r\w*|hearsay|heard|gossip|second-?hand|anecdot\w+|word of mouth",
    r"claim(?:s|ed|ing) (?:that|it|to|they|\W?\d+)|(?:was|were|been|am|I'm) told|told (?:me|us|the user)|verbal\w*",
    r"(?:is|are|was|were) said to|once (?:said|mentioned)|word (?:is|from|has it)|assur(?:es|ed)|swears?|floated|insists?",
    r"promis(?:es|ing)|advertis(?:es|ed)|touts?|blam(?:es|ed)|folklore|lore|purported\w*|informal\w*|in passing",
    r"(?:from|per|on|in|to) (?:an? |some |the |their )?(?:\w+ )?(?:blog|forum|podcast|brochure|pitch|tweet|sales call)",
    r"(?:rep|sales\w*|vendor|supplier|someone|somebody|colleague|coworker|teammate|friend|neighbou?r|guy|mate|forum"
    r"|blog|post|thread|people)(?: \w+){0,2}? "
    r"(?:said|says|quoted|mentioned|claim\w*|suggest\w*)",
    # Provisional
    r"estimat\w+|ballpark|placeholder|provisional\w*|tentative\w*|preliminary|pencil\w*|forecast(?:s|ed| (?:of|is|at))|project(?:s to|ed|ion)",
    r"rough (?:figure|number|idea)|stand-in|give or take|or so|\d+-?ish|out of date|outdated|subject to",
    r"standing in|stopgap|finger.in.the.air|back.of.(?:the.|an.)?(?:envelope|napkin)|plucked|made.up|call it|strawman",
    r"(?:initial|first|early|working) (?:read|figure|number|stab)|(?:is|are) considering|dummy|arbitrar\w+|hold me to",
    r"(?:is|are|remains?) (?:still |both )?(?:open|soft|shaky)|open (?:questions?|items?)|outstanding question",
    # Not checked
    rf"{_NOT} (?:(?:yet|been|be|being|actually|really|fully|entirely|quite|has|independently|ever) ){{0,3}}{_CHECKED}",
    r"(?:needs?|needing|should|must|will|(?:still|yet|ha[sve]+|plans?) to|to be)(?: (?:to|be)){0,2} "
    r"(?:confirm|verif|double-check|validat)\w*|needs? (?:to be )?check\w*",
    r"(?:pending|awaiting|without|no) (?:\w+ )?(?:confirmation|verification|evidence|source|proof|measurement)",
    r"to back (?:it|this|that) up|nothing (?:in writing|to support)|no idea|who knows|(?:grain|pinch) of salt",
)
_APPROXIMATION = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|approx\.?|circa|some|something like|somewhere near)\s+|[~≈]\s?)[$£€]?$",
    re.I,
)
_CONFIRMATION = _any_of(r"confirm(?:ed|s)|verified|turned out|measured|proved")


def doubt_in(text: str) -> str | None:
    """The first words of doubt in the text."""
    match = _DOUBT.search(text)
    return match[0] if match else None


def approximation_before(text: str, position: int) -> str | None:
    """ "About" and its kin cast doubt only on the number right after them."""
    match = _APPROXIMATION.search(text, max(0, position - 20), position)
    return match[0].strip() if match and text[position].isdigit() else None


def confirms(text: str) -> bool:
    return not doubt_in(text) and _CONFIRMATION.search(text) is not None
