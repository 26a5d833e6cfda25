"""How a person means a clause: as a doubt, a question, their own decision, or the report of a check."""

import re

from credence.claims.hedges import any_of, doubt_in
from credence.claims.subjects import is_filler

_CHECK = r"(?:(?:double[- ]?|re-?)?check|confirm|verif|measur|validat|test(?= it| that)|look(?= it| that| into))\w*"
_NOT = r"(?:not|never|nobody|no ?one|cannot|(?:ca|do|does|did|has|have|hav|had|is|was|could|would|wo)n't)"
_WILL = (
    r"(?:will|(?:I|we|they)'ll|gonna|(?:going|about|needs?|needed|have|has|plan\w*|trying|went|meant|want|yet) to"
    r"|let me|should|must|to be|tried(?: to)?|asked \w+(?: \w+)? to|to get \w+(?: \w+)?|before \w+|still|ever|to have"
    r"|(?:once|until|when|if|after|unless|soon as)(?: \S+){1,3})"
)
_DOCUMENT = (
    r"(?:docs?|documentation|spec|specification|datasheet|manual|guide|reference|ref|contract|agreement|invoice|faq"
    r"|statement|dashboard|console|portal|notice|notes|sheet|policy|terms|statute|regulation|clause|section|schedule"
    r"|changelog|readme|bill|receipt|rfc|handbook|prospectus|certificate|licen[cs]e|lease|plate|letter|insert"
    r"|guidelines|announcement)"
)
_SOURCE = (
    rf"(?:{_DOCUMENT}|page|site|logs?|output|response|headers?|schema|report|table|form|rule|pdf|label|screen|trace"
    r"|profiler|test|benchmark|query|support|email|source|settings|card|sign|capture|meter|scale)"
)
# The hedge lexicon reads summaries. These are ways that doubt is put only in typing to someone.
_TYPED_DOUBT = any_of(
    r"(?:is|'s|are|at|of|needs?|takes?) like(?= \W?\d)|thereabouts|wanna say|probly|thnk|dunno|idk|no clue|ish",
    r"not 100|quote me|should be(?= \W?\d.{0,30}(?:right|but|\?))|somewhere (?:between|around)|something like",
    r"(?:be|am|I'm) (?:way |totally |well )?(?:wrong|off|mistaken|misremembering)|or (?:something|smth|sth)",
    r"mixing \w+(?: \w+)? up|confusing (?:it|that)|(?:not|n't) mistaken|if I understood|up in the air|rings a bell",
    r"unless (?:it|I|they|that)|made (?:that|it|this)(?: \w+)? up|(?:always |I )forget|can't recall|chatgpt",
    r"could (?:differ|change)|not (?:so|too|that|totally|completely) sure|second thoughts?|been a while|at least that",
    r"walked (?:that|it) back|(?:can't|cannot|couldn't) reproduce|is it really",
    r"(?:sounds?|feels?|seems?) (?:about )?right|let's (?:just )?(?:say|pretend)",
    rf"(?!(?:{_SOURCE}|it|that|this|which|error)\b)(?:(?-i:[A-Z])[a-z]+|s?he|they|manager|boss|driver|lawyer"
    r"|accountant) (?:also )?(?:said|says|told|reckons|mentioned)",
    rf"{_WILL} {_CHECK}|{_NOT}(?: \w+){{0,2}} {_CHECK}",
)
_NO_RESULT = any_of(
    rf"{_NOT}(?: \w+){{0,2}} (?:find|mention\w*|say|list\w*|stated?|show|answer\w*|repl\w+|load|reach|get|tell|see"
    r"|specif\w+|documented|there|heard|had|in (?:the|their)|test\w*|look\w*)",
    r"no (?:reply|answer|response|word|mention|luck|access|number|figure|confirmation)|timed out|forgot to",
    r"nothing (?:about|on|in|there|yet)|waiting (?:on|for|to)|(?:check|confirm|verify)ing|inconclusive|silent on",
    r"says nothing|(?:mark|treat|consider|call)(?: \w+){1,3} (?:confirmed|verified)",
)
_EVIDENCE = any_of(
    rf"{_SOURCE} confirm",
    r"confirm(?:e?d|s)|verified|(?:double[- ]?|re-?)?checked|measured|tested|timed|counted|weighed|profiled",
    r"looked (?:\w+ ){0,2}?(?:up|at|in|on)|turn(?:s|ed) out|in writing|checks out|replied|got back to",
    r"re-?read|pulled|dug (?:out|up)|printed|queried|captured|decoded|calibrated|scoped|curled|dumped|inspected",
    r"(?:I|just|we|and|^\W*(?:ok,? |yep,? |nope,? )?)\s?(?:ran|read|saw|found|opened|tried|hit|called|went through"
    r"|connected|downloaded|sshed|recomputed|sent a test|looked|logged)",
    rf"{_SOURCE}(?: \S+){{0,3}}? (?:says?|shows?|lists?|states?|gives?|agrees?|reports?|reads?|came"
    r"|specif(?:y|ies))",
    rf"{_DOCUMENT}(?: \S+){{0,2}}? (?:has|have|puts?)|{_SOURCE}(?:'s| is)? (?:open|found|arrived)",
    r"(?:ffprobe|du|df|ls|curl|dig|psql|lsof|top|\w+ -\w+|SHOW \w+) (?:says|shows|reports|returns|prints|gives)",
    r"(?-i:SELECT|SHOW) .{3,60}? (?:returns|gives|says)|--\w+ (?:says|shows)|had a look|in hand|and got",
    r"sent a photo|do say",
    rf"(?:per|according to|it's in|it's on|right there in|straight from) (?:\w+'?s? ){{0,3}}{_SOURCE}",
    r"open now|in front of me|I(?:'ve| have)(?: just| now)? (?:read|been through|seen|run|got the)|reproduced",
    r"photographed|benchmarked|backs (?:it|that) up|I'm (?:in|on|looking at) (?:the|their)|(?:is|that's) correct",
    r"I (?:was|had it|got it) (?:right|correct)|bang on|on the nose|(?:says|is|was) exactly (?:that|what)",
)
_AS_SAID = any_of(
    r"(?:I|s?he|they)(?: was| were|'s| had it| got it) (?:right|correct)|exactly that|it (?:matches|does)|they do",
    r"(?<!than )(?<!forget )(?:as|what) I (?:said|told|thought)|that's the one",
)
_AGREEMENT = any_of(
    r"confirm(?:e?d|s)?|verified|right|correct|matche[sd]|checks out|agrees?|it is|indeed|yes|yep|yup|yeah|exactly",
    r"holds|that's it|spot on|good|accurate|true|stands|settled|same|bang on|on the nose|backs (?:it|that) up",
)
_CORRECTION = any_of(
    r"wrong|nope|incorrect|mistake\w*|my bad|correction|scra(?:tch|p) (?:that|what)|(?:was|were) (?:way )?off",
    r"otherwise|(?:it's|is|are) actually|actually(?= \W?\d| it's)|(?:not|\w+n't) (?:right|correct|true|match)",
)
_LEAD = (
    r"^\W*(?:(?:ok(?:ay)?|so|and|then|now|also|anyway|but|just|please|pls|maybe|perhaps|probably|hmm|first|next"
    r"|meanwhile|oh|actually|yeah|I (?:think|guess|reckon|suppose))\W+)*+"
)
_DECISION = any_of(
    rf"{_LEAD}(?:(?:can|could|would|will) (?:you|u|we)|let's(?! (?:just )?(?:say|assume|pretend))|(?:how|what) about"
    r"|(?:we|you|I) (?:should|could|can just|want|prefer|decided|chose|picked)(?! (?:to )?(?:say|check|confirm|verif))"
    r"|(?:I|we)'(?:d (?:like|prefer|rather|go)|ve decided|m going with|re going with|ll go with)|go (?:with|ahead|for)"
    r"|(?:set|make|use|add|put|change|bump|raise|lower|rename|call|name|keep|write|create|give|show|drop|remove|move"
    r"|fix|try|switch|increase|reduce|pin|run|build|update|implement|refactor|delete|split|expose|start|stick|round"
    r"|pad|bind|configure|replace|generate|plot|check|confirm|verify|cap it|limit it|default to|why not)"
    r"(?! (?:is|are|was|of|size|time|limit|rate)\b))",
    r"(?:would|'d|will|might)(?: \w+)? (?:look|read|feel|be (?:nicer|better|cleaner|fine|enough|good|plenty|clearer))",
    r"(?:is|are|'s)(?: probably)? (?:fine|enough|plenty|nicer|cleaner)|looks? (?:nicer|better|good)|just a thought",
    r"wonder if (?:we|you)",
)
_QUESTION = any_of(
    rf"{_LEAD}(?:(?:what|why|how|where|which|who|when)(?! I\b| we\b)|(?:is|are|was|were|do|does|did|has|have|should"
    r"|can)(?:n't)? (?:it|that|this|we|you|u|they|I|anyone|there|our|their|\W?\d+|the(?=.*\?))|should the)"
)
_DID = any_of(
    rf"{_LEAD}(?:(?:I|we)(?:'ve| have)? )?(?:just |finally )?(?!(?:us|add|chang|updat|bump|rais|lower|hard-?cod"
    r"|committ|merg|push|deploy|mov|renam|decid|pick|assum|guess|ask|email|messag|ping|ne|want|ship|fix|remov|suppos"
    r"|estimat|expect|limit|capp|bas|allow|spe|embe)ed\b)"
    r"(?:[a-z]{3,}ed|went|rang|dug|ran|put (?:an?|the)(?: \w+){1,2} on)"
)
_SOURCE_NAMED = any_of(_SOURCE)
_DOCUMENT_NAMED = any_of(_DOCUMENT, r"(?:pricing|limits?|plan|quotas?|billing) page|rate card|their (?:site|support)")
_OWN_WORK = any_of(
    r"\w*mock\w*|stub\w*|fake|fixtures?|diff|local(?:ly|host)?|hard-?coded|lint\w*|ci|(?:unit )?tests|test suite|pr",
    r"staging|dev|you (?:wrote|set|used|put)|your \w+|I wrote|emulator|simulat\w+|migration|ours|sample|code",
)
_THING_CHECKED = re.compile(
    rf"\b(?:our|my|(?:timed|measured|tested|benchmarked|profiled|counted|verified|confirmed) the)(?: own)? "
    rf"(?!(?:\S+ )?(?:{_SOURCE}|plan|account|tier|phone|own|bad|"
    r"memory|guess|side|end|desk|hand|ticket|question)\b)([\w.-]+)",
    re.I,
)
_PROPER_NAME = re.compile(r"\b[A-Z][a-z]{2,}\w*")
_NEUTRAL = re.compile(
    r"\b(?:max\w*|min\w*mum|median|average|peak|actual|real|limit\w*|cap\w{0,3}|value|number|figure|answer|stated|most"
    r"|found|hand|fine|works?|listed|apart|today|morning|myself|finally|official|sorry|total|exact\w*)\b",
    re.I,
)
_DENIAL_BEFORE = re.compile(r"(?:\bnot|n['’]t|instead of|rather than|no longer|\bI said)(?: the| an?)? \W?$", re.I)
_DENIAL_AFTER = re.compile(
    r"\W? (?:was|is)(?:(?: way)? (?:wrong|off|incorrect|old|outdated|dropped)|(?:n['’]?t| not) right)", re.I
)
_HOW_CHECKED = re.compile(r".*(?::(?= )|\b(?:says?|shows?|lists?|states?|gives?|reports?|reads|returns)\b)", re.I)
_TAKING_BACK = any_of(r"scra(?:tch|p) (?:that|what)|(?:the|a) wrong|take (?:that|it) back|(?:ignore|forget) what I")
_SECONDING = any_of(r"also|too|as well|agrees?|confirms?|same|again|still|yet")
_NO_DOUBT = any_of(
    r"(?:sure|know|idea|clue|wonder\w*) (?:why|how (?!many|much|long)|what's|where)\w*",
    r"remember to|inference|estimators?|assumes? (?:an? |the )?role|todo (?:list|app)",
    r"(?:not|no longer) (?:an? )?(?:hearsay|guess)|stop treating.{0,40}? guess",
)
_CHECKED_IT = any_of(r"(?:\w{3,}ed|read|ran|saw|found) (?:it|that)(?= |$)(?! (?:the|our|we|is|has|was|[a-z]+s)\b)")
_OF_THE_CHECK = any_of(
    rf"(?:that|those|the) (?:\w+ )?{_DOCUMENT}|looking at|I (?:only )?(?:read|tested|measured)|re-?check"
)
_OUTSIDER = any_of(r"their|they|vendor\w*|provider\w*|supplier\w*|carrier\w*|partner\w*|upstream|law|legally")


def doubt_of(text: str) -> str | None:
    text = _NO_DOUBT.sub("", text)
    return doubt_in(text) or ((match := _TYPED_DOUBT.search(text)) and match[0])


def is_inconclusive(text: str) -> bool:
    """A check that failed, or is not over."""
    return bool(_NO_RESULT.search(text))


def reports_check(text: str) -> bool:
    return bool(_EVIDENCE.search(text))


def tells_of_looking(text: str) -> bool:
    """It opens with something that the speaker did, and that was no edit: "put a meter on it", "rang the depot"."""
    return bool(_DID.search(text.strip()))


def agrees(text: str) -> bool:
    return bool(_AGREEMENT.search(text) or _AS_SAID.search(text)) and not corrects(text)


def agrees_with_self(text: str) -> bool:
    """It can only be about something said before: "I was right"."""
    return bool(_AS_SAID.search(text))


def corrects(text: str) -> bool:
    return bool(_CORRECTION.search(text))


def denies(before: str, after: str) -> bool:
    """Of the value between them."""
    return bool(_DENIAL_BEFORE.search(before[-30:]) or _DENIAL_AFTER.match(after))


def checked_it(text: str) -> bool:
    return bool(_CHECKED_IT.search(text))


def revisits_a_check(text: str) -> bool:
    return bool(_OF_THE_CHECK.search(text))


def takes_back(text: str) -> bool:
    return bool(_TAKING_BACK.search(text))


def is_seconded(text: str) -> bool:
    return bool(_SECONDING.search(text))


def names_document(text: str) -> bool:
    return bool(_DOCUMENT_NAMED.search(text))


def own_work_in(text: str) -> list[str]:
    return _OWN_WORK.findall(text.lower())


def things_checked(text: str) -> list[str]:
    """ "Timed the build", "our proxy": what was looked at, where that is no source."""
    return _THING_CHECKED.findall(text)


def proper_names(text: str) -> set[str]:
    return {name for name in _PROPER_NAME.findall(without_stance(text)) if not is_filler(name)}


def agrees_outright(text: str) -> bool:
    """ "Confirmed" may go on to say what was; "right" and "it is" refer to what was said before."""
    return agrees(re.sub(r"(?i)confirm\w*|verified|exactly|good for", "", text))


def result_in(clause: str) -> str:
    """What follows "the manual says", if anything does."""
    return _HOW_CHECKED.sub("", clause, count=1) or clause


def is_decision(clause: str) -> bool:
    """The speaker's own choice, however politely put."""
    return bool(_DECISION.search(clause.strip()))


def is_question(clause: str) -> bool:
    return bool(_QUESTION.search(clause.strip())) and not is_decision(clause)


def names_outsider(text: str) -> bool:
    return bool(_OUTSIDER.search(text))


def without_stance(text: str) -> str:
    """What is left to tell which claim is meant."""
    for pattern in (_EVIDENCE, _AS_SAID, _AGREEMENT, _CORRECTION, _SOURCE_NAMED):
        text = pattern.sub(" ", text)
    return text


def without_neutral_words(text: str) -> str:
    return _NEUTRAL.sub(" ", text)
