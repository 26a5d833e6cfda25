"""The hedge lexicon: words that cast doubt on a value, and words that lift it."""

import re


class _Lazy:
    """Compiling every word list takes longer than reading a prompt, and most prompts need few of them."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> object:
        setattr(self, name, found := getattr(re.compile(self.pattern, re.I), name))
        return found


def any_of(*patterns: str) -> re.Pattern[str]:
    return _Lazy(rf"\b(?:{'|'.join(patterns)})\b".replace("'", "['’]?"))  # type: ignore[return-value]


_CHECKED = (
    r"(?:confirm|verif|check|test|measur|validat|profil|benchmark|prove|counted|timed|looked|seen|read (?:it|the)"
    r"|sure|certain|final|settled|firm|official|know|reproduc|establish|decided|signed|in writing|trust|rel[yi]"
    r"|vouch|substantiat|corroborat|back(?:ed|s) (?:it )?up|say where|stand behind|ruled out|excluded|solid"
    r"|reliable|lean on|name the|cite|been run)\w*"
)
_NOT = (
    r"(?:not|never|nobody|no one|no longer|cannot|(?:none|neither)(?: of(?: \w+){1,2})?"
    r"|\w*(?:ca|do|does|did|has|have|had|is|was|are|were|could|should)n't)"
)
_TELLER = (
    r"(?:rep|sales\w*|vendor|supplier|someone|somebody|colleague|coworker|teammate|friend|neighbou?r|guy|mate|forum"
    r"|blog|post|thread|people|intern|recruiter|broker|reseller|distributor|acquaintance|bystander|another \w+"
    r"|previous \w+)"
)

_DOUBT = any_of(
    # Labels
    r"un(?:confirmed|verified|certain\w*|sure|clear|tested|checked|measured|proven|reliable|sourced|official\w*|timed)",
    r"un(?:substantiated|supported|validated|settled|explained|resolved|corroborated)",
    r"(?:is|are|remains?|still) unknown",
    r"tb[cd]|todo|in (?:doubt|question)|doubt\w*|questionable|disputed|dubious|circumstantial|conflicting",
    r"soft (?:number|figure)s?",
    r"(?:is|are|remains?|stays?) (?:still |both |wide )?(?:open|soft|shaky)|open (?:questions?|items?)",
    # Likelihood
    r"probabl[ye]|possibl[ye]|possibility|perhaps|maybe|might|likely|presum\w+|potentially|could (?:be|have)",
    r"prob|prolly",
    r"(?<!\d )(?<!in )(?<!of )(?<!by )(?-i:may)(?! \d)|should be about|seem\w*|appears? to|nominal\w*|on paper",
    r"(?:looks?|sounds?|feels?|smells?) like|if it still|supposed to|meant to be|ought to be",
    r"if (?:\w+ ){1,4}(?:is|are) right",
    # Belief and memory
    r"thinks?|(?<!had )thought|believ\w+|belief|reckon\w*|suspect\w*|suspicion|guess\w*|assum\w+|hunch|gut|hypothe\w+",
    r"iirc|afaik|afaict|recall(?:s|ed|ing)|(?:I|to|they|we) recall|recollect\w*|remember\w*|(?:from|by) memory|theory",
    r"want to say|top of (?:\w+ ){1,2}head|in (?:my|his|her|their) head|memory serves|vague\w*|hazy|as far as",
    r"(?:pretty|fairly) sure|my bet|impression|speculat\w+|hop(?:e|es|ing|efully)|eyeball\w*|a feeling",
    r"figures (?:it|that)",
    r"judging|inferr?\w*|extrapolat\w+|going by|(?:going|based|rests) (?:only|solely)|rule of thumb|treating",
    r"(?:their|my|his|her|'s) understanding|betting|counting on|wonder\w*|hints? at|candidate (?:explanation|cause)s?",
    r"(?:I|we|they) expect|expect(?:s|ing)|(?:is|are) expected|anticipat\w+|predict(?:s|ed)",
    r"leading (?:candidate|explanation)",
    # Stale
    r"(?:long|ages|years) ago|out of date|outdated|(?:is|be|are) stale|predates|once (?:had|was|said|mentioned)",
    r"used to be|dat(?:es|ing) (?:from|back)|(?:figure|price|quote) is (?:\w+ ){1,4}old|borrowed from",
    r"(?:an?|from|on) old (?:quote|note|figure|number|memory|email|wiki|spreadsheet|price|diagram)\w*",
    # Hearsay
    r"apparently|supposedly|reportedly|alleg\w+|rumou?r\w*|hearsay|heard|gossip|second-?hand|anecdot\w+|word of mouth",
    r"claim(?:s|ed|ing) (?:that|it|to|the\w*|\W?\d+)|'s (?:\w+ )?(?:claim|word|say-so)|verbal\w*|informal\w*",
    r"in passing",
    r"(?:was|were|been|am|I'm) told|told (?:me|us|the user|a \w+)|(?:is|are|was|were) said to|word (?:is|from|has it)",
    r"assur(?:es|ed)|swears?|swore|floated|insists|promis(?:es|ing)|advertis(?:es|ed)|touts?|blames|promised",
    r"admitted|overheard|folklore|purported\w*",
    r"(?:from|per|on|in|to) (?:an?|some|the|their) (?:\w+ )?(?:blog|forum|podcast|brochure|pitch|tweet|video"
    r"|sales call)",
    rf"{_TELLER}(?: \w+){{0,3}}? (?:sa(?:id|ys?)|told|thinks?|quoted|mentioned|claim\w*|suggest\w*|puts?)",
    rf"(?:according to|per|via|from(?= an? )) (?:an? |the |their |one )?(?:\w+ )?{_TELLER}|according to what",
    # Provisional
    r"estimat\w+|ballpark\w*|placeholder\w*|provisional\w*|tentative\w*|preliminary|pencil\w*|guesstimate\w*",
    r"forecast(?:s|ed| (?:of|is|at))|project(?:s to|ed|ion)|rough (?:figure|number|idea|starting)|give or take|or so",
    r"\d+-?ish|subject to|stand-ins?|first approximation|aiming for|permitting|standing in|stopgap|filler|dummy",
    r"arbitrar\w+|strawman|invented|made.up|plucked",
    r"finger.in.the.air|back.of.(?:the.|an.)?(?:envelope|napkin)|call it|hold me to|leaning|for now",
    r"(?:is|are) considering an?",
    r"(?:initial|first|early|working) (?:read|figure|number|stab)|awaiting|pending(?= (?:an?|the)\b)",
    # Not checked
    rf"{_NOT} (?:(?:yet|been|be|being|is|actually|really|fully|entirely|quite|has|have|independently"
    rf"|ever) ){{0,3}}{_CHECKED}",
    r"(?:needs?|needing|should|must|will|(?:still|yet|has|have|plans?) to|to be|still|^\W*to)(?: (?:to|be)){0,2} "
    r"(?:confirm|verif|double-check|validat)\w*",
    r"(?:needs?|should|still to) (?:to )?(?:be )?(?:check|measur|replac)(?:ed|ing)",
    r"(?:pending|without|no) (?:\w+ )?(?:confirmation|verification|evidence|source|proof|measurement|telling|basis)",
    r"to back (?:it|this|that) up|nothing (?:in writing|to support)|no idea|who knows|(?:grain|pinch) of salt",
)
_APPROXIMATION = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|approx\.?|circa|some|something like|somewhere near)\s+"
    r"|[~≈]\s?)[$£€]?$",
    re.I,
)
_CONFIRMATION = any_of(r"confirm(?:ed|s)|verified|turned out|measured|proved")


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
