"""How a person means a clause: as a doubt, a question, their own decision, or the report of a check."""

import re

from credence.claims.hedges import any_of, doubt_in

_CHECK = r"(?:(?:double[- ]?|re-?)?check|confirm|verif|test|measur|validat|look)\w*"
_NOT = r"(?:not|never|nobody|no ?one|cannot|\w*(?:ca|do|does|did|has|have|hav|had|is|was|could|would|wo)n't)"
# The hedge lexicon reads summaries. These are ways that doubt is put only in typing to someone.
_TYPED_DOUBT = any_of(
    r"(?:is|'s|are|at|of|need|needs|takes?) like(?= \W?\d)|thereabouts|wanna say|probly|thnk|dunno|idk|no clue",
    r"not 100|quote me|should be(?= \W?\d.{0,30}(?:right|but|\?))|somewhere (?:between|around)|or (?:something|smth|sth)|ish|something like",
    r"(?:be|am|I'm) (?:way |totally |well )?(?:wrong|off|mistaken|misremembering)|mixing \w+(?: \w+)? up|confusing (?:it|that)",
    r"unless (?:it|I|they|that)|made (?:that|it|this)(?: \w+)? up|(?:always |I )forget|can't recall|up in the air",
    r"could (?:differ|change)|not (?:so|too|that|totally|completely) sure|second thoughts?|been a while|at least that",
    r"(?:(?-i:[A-Z])[a-z]+|he|she|they|manager|boss|driver|paralegal|lawyer|accountant|chatgpt|gpt|ai)"
    r"(?<!doc)(?<!docs)(?<!spec)(?<!page)(?<!it)(?<!log)(?<!contract)(?<!dashboard)(?<!datasheet)(?<!support)"
    r"(?<!invoice)(?<!manual) (?:also )?(?:said|says|told|reckons|mentioned)",
    r"chatgpt|(?:sounds?|feels?|seems?) (?:about )?right|rings a bell|let's (?:just )?(?:say|pretend|call)",
)
_NOT_CHECKED = any_of(
    rf"(?:will|I'll|we'll|they'll|gonna|going to|about to|need(?:s|ed)? to|ha(?:ve|s) to|let me|should|must|to be|plan\w*"
    rf" to|tried(?: to)?|trying to|went to|meant to|want to|me to|yet to|please|pls|asked \w+(?: \w+)? to|to get \w+(?: \w+)?"
    rf"|once(?: \w+){{1,2}}|until(?: \w+){{1,3}}|when(?: \w+){{1,2}}|if(?: \w+){{1,3}}|before \w+|still|ever) {_CHECK}(?<!tests)",
    rf"{_NOT}(?: \w+){{0,2}} (?:{_CHECK}|find|mention\w*|say|list\w*|stated?|show|answer\w*|repl\w+|load|reach|get|tell|specif\w+"
    rf"|documented|there|heard|had|in (?:the|their))",
    r"no (?:reply|answer|response|word|mention|luck|access|number|figure|confirmation)|nothing (?:about|on|in|there|yet)",
    r"waiting (?:on|for|to)|(?:am|I'm|is|are|currently) (?:check|confirm|verify)ing|inconclusive|silent on|forgot to|says nothing",
    r"(?:mark|treat|consider|call)(?: \w+){1,3} (?:confirmed|verified)",
)
_SOURCE = (
    r"(?:docs?|documentation|spec|specification|datasheet|manual|guide|reference|ref|contract|agreement|invoice|statement"
    r"|dashboard|console|portal|page|site|logs?|output|response|headers?|schema|report|notice|notes|table|form|sheet"
    r"|policy|terms|statute|regulation|rule|clause|section|schedule|faq|pdf|label|plate|screen|trace|profiler|test"
    r"|benchmark|query|support|email|letter|changelog|source|readme|config|settings|quote|card|bill|receipt|rfc|handbook|prospectus|plate|sign|capture|insert|certificate|licen[cs]e|lease|meter|scale)"
)
_EVIDENCE = any_of(
    r"confirm(?:e?d|s)|verified|(?:double[- ]?|re-?)?checked|measured|tested|timed|counted|weighed|profiled|benchmarked",
    r"looked (?:\w+ ){0,2}?(?:up|at|in|on)|turn(?:s|ed) out|in writing|checks out|wrote back|replied|got back to",
    r"(?:re-?read|pulled|dug (?:out|up)|printed|queried|captured|decoded|calibrated|scoped|logged|curled|dumped|inspected)",
    r"(?:I|just|we|and|^\W*(?:ok,? |yep,? |nope,? )?)\s?(?:ran|read|saw|found|opened|tried|hit|called|went through|connected"
    r"|downloaded|sshed|recomputed|sent a test|looked)",
    rf"{_SOURCE}(?: \S+){{0,3}}? (?:says?|shows?|lists?|states?|gives?|has|have|agrees?|returns?|reports?|reads?|came|puts?)",
    r"(?:ffprobe|du|df|ls|curl|dig|psql|lsof|top|\S+ -\w+|SHOW \w+) (?:says|shows|reports|returns|prints|gives)",
    rf"(?:per|according to|it's in|it's on|right there in|straight from) (?:\w+'?s? ){{0,3}}{_SOURCE}",
    r"(?<!need )(?:open now|in front of me)|I(?:'ve| have)(?: just| now)? (?:read|been through|seen|run|got the)|reproduced",
    rf"{_SOURCE}(?:'s| is)? (?:open|found|arrived)|photographed|backs (?:it|that) up|I'm (?:in|on|looking at) (?:the|their)",
    r"I (?:was|had it|got it) (?:right|correct)|bang on|on the nose|(?:says|is|was) exactly (?:that|what)",
)
_AGREEMENT = any_of(
    r"confirm(?:e?d|s)|verified|right|correct|matche[sd]|checks out|agrees?|it is|indeed|yes|yep|yup|yeah|exactly|holds",
    r"as I (?:said|thought)|that's (?:the one|it)|spot on|good|accurate|true|stands|settled|same|bang on|on the nose",
    r"(?<!than )(?<!forget )what I (?:said|told you|thought)|it does|they do|backs (?:it|that) up",
)
_AS_SAID = any_of(
    r"(?:I|s?he|they)(?: was| were|'s| had it| got it) (?:right|correct)|(?:as|what) I (?:said|told|thought)|exactly that|it (?:matches|does)"
)
_CORRECTION = any_of(
    r"wrong|nope|incorrect|mistake\w*|my bad|correction|scra(?:tch|p) (?:that|what)|(?:was|were) (?:way )?off|otherwise",
    r"not (?:right|correct|true)|n't (?:right|correct|match)",
)
_LEAD = r"^\W*(?:(?:ok(?:ay)?|so|and|then|now|also|anyway|but|just|please|pls|maybe|perhaps|probably|hmm|first|next|meanwhile|oh|actually|yeah|I (?:think|guess|reckon|suppose))\W+)*"
_DECISION = re.compile(
    _LEAD
    + r"(?:(?:can|could|would|will) (?:you|u|we)|let['’]?s(?! (?:just )?(?:say|assume|pretend))|how about|what about|why not"
    r"|(?:we|you|I) (?:should|could|can just|want|prefer|decided|chose|picked)|(?:I|we)['’]?d (?:like|prefer|rather|go)"
    r"|(?:I|we)['’]?(?:ve decided|m going with|re going with|ll go with)|go (?:with|ahead|for)"
    r"|(?:set|make|use|add|put|change|bump|raise|lower|rename|call|name|keep|write|create|give|show|drop|remove|move|fix"
    r"|try|switch|increase|reduce|pin|run|build|update|implement|refactor|delete|split|expose|start|stick|round|pad|bind"
    r"|configure|replace|generate|cap it|limit it|default to)\b(?! (?:is|are|was|of|size|time|limit|rate)\b))",
    re.I,
)
_TASTE = any_of(
    r"(?:would|'d|will|might)(?: \w+)? (?:look|read|feel|be (?:nicer|better|cleaner|fine|enough|good|plenty|clearer))",
    r"(?:is|are|'s)(?: probably)? (?:fine|enough|plenty|nicer|cleaner)|looks? (?:nicer|better|good)|prefer|just a thought",
)
_QUESTION = re.compile(
    _LEAD
    + r"(?:(?:what|why|how|where|which|who|when)\b(?! I\b| we\b)|(?:is|are|was|were|do|does|did|has|have|should|can)"
    r"(?:n['’]?t)? (?:it|that|this|we|you|u|they|I|anyone|there|our|their|\W?\d|the\b(?=.*\?)))",
    re.I,
)
_DID = re.compile(
    _LEAD
    + r"(?:(?:I|we)(?:['’]ve| have)? )?(?:just |finally )?(?!(?:us|add|chang|updat|bump|rais|lower|hard-?cod|committ"
    r"|merg|push|deploy|mov|renam|decid|pick|assum|guess|ask|email|messag|ping|ne|want|ship|fix|remov)ed\b)"
    r"(?:[a-z]{3,}ed|went|rang|dug|took|ran|put (?:an?|the) \w+(?: \w+)? on)\b",
    re.I,
)
_OUTSIDER = any_of(r"their|they|vendor\w*|provider\w*|supplier\w*|carrier\w*|partner\w*|upstream|law|legally")


def doubt_of(text: str) -> str | None:
    """Words of doubt, or words that say that no check has been made."""
    match = _NOT_CHECKED.search(text) or _TYPED_DOUBT.search(text)
    return doubt_in(text) or (match[0] if match else None)


def reports_check(text: str) -> bool:
    return bool(_EVIDENCE.search(text))


def tells_of_looking(text: str) -> bool:
    """It opens with something that the speaker did, and that was no edit: "put a meter on it", "rang the depot"."""
    return bool(_DID.match(text))


def agrees(text: str) -> bool:
    return bool(_AGREEMENT.search(text)) and not corrects(text)


def agrees_with_self(text: str) -> bool:
    """It can only be about something said before: "I was right"."""
    return bool(_AS_SAID.search(text))


def corrects(text: str) -> bool:
    return bool(_CORRECTION.search(text))


def is_decision(clause: str) -> bool:
    """The speaker's own choice, however politely put."""
    return bool(_DECISION.match(clause) or _TASTE.search(clause))


def is_question(clause: str) -> bool:
    return bool(_QUESTION.match(clause)) and not is_decision(clause)


def names_outsider(text: str) -> bool:
    return bool(_OUTSIDER.search(text))


def without_stance(text: str) -> str:
    """What is left to tell which claim is meant."""
    return re.sub(
        rf"\b{_SOURCE}\b", " ", _CORRECTION.sub(" ", _AGREEMENT.sub(" ", _EVIDENCE.sub(" ", text))), flags=re.I
    )
