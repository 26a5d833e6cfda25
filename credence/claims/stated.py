"""The values that a sentence states: quantities and ranges, dates, times, versions and exact names."""

import re

from credence.claims.sentences import Span
from credence.claims.subjects import is_filler
from credence.claims.units import units_named
from credence.claims.values import NUMBER_WORDS

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_WORDS = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_SPAN_OF_TIME = "(?:second|minute|hour|day|week|fortnight|month|year)"
_AMOUNT = rf"""(?:
    (?:\d{{1,3}}(?:[,_]\d{{3}}){{1,5}}(?!\d)|\d{{1,18}}|(?=\.\d))(?:[.,]\d{{1,12}})?(?:e-?\d\d?\b)?
        (?:k\b|(?-i:M)\b|bn\b|[ ](?:hundred|thousand|million|billion|grand|mil|k)\b)?
  | (?:{_WORDS}|an?(?=[ ](?:hundred|thousand|million|dozen)))\b
        (?:(?:[ -]|(?<=hundred)[ ]and[ ])(?:{_WORDS}|hundred|thousand|million|billion|dozen|grand)\b){{0,5}}
  | (?:half|(?:a[ ])?quarter[ ]of)[ ]an?(?=[ ]) | a[ ]couple(?:[ ]of)?(?=[ ]{_SPAN_OF_TIME})
  | (?:(?<=for[ ])|(?<=after[ ])|(?<=within[ ])|(?<=about[ ])|(?<=\bis[ ])|(?<=lasts[ ])|(?<=last[ ])|(?<=like[ ])
      |(?<=around[ ])|(?<=takes[ ])|(?<=maybe[ ])|(?<=probably[ ])|(?<=roughly[ ]))an?(?=[ ]{_SPAN_OF_TIME}\b)
)(?:[ ]and[ ]a[ ]half)?"""
QUANTITY = re.compile(
    rf"""(?P<sign>(?<!\S)-|minus[ ])?(?P<currency>[$£€¥])?(?P<low>{_AMOUNT})
    (?:(?:%|[a-z]{{0,4}})(?P<joint>[ ]?[-–][ ]?|[ ]to[ ]|,?[ ]or[ ](?:maybe[ ])?|[ ]and[ ])[$£€¥]?(?P<high>{_AMOUNT}))?
    (?:[ -]?(?:business[ ]|working[ ]|calendar[ ])?(?!(?:per|an?|each|every)[ ])
       (?P<unit>%|¢|°?[a-zµ]+\b)(?P<half>[ ]and[ ]a[ ]half)?)?
    (?:(?:[ ][a-z]+)??(?:[ ]?/[ ]?|[ ](?:per|an?|each|every)[ ])
       (?P<per>s|sec|second|m|min|minute|h|hr|hour|day|week|mo|month|year)\b)?""",
    re.I | re.X,
)
_VALUE = re.compile(
    rf"""(?<![\w.])(?:
      (?P<quoted>`[^`\n]{{1,80}}`|["“][^"”\n]{{1,60}}["”]|'[^'\s][^'\n]{{0,40}}'(?!\w))
    | (?P<exact>\d{{4}}-\d\d-\d\d | \d\d?(?::\d\d)?[ ]?[ap]m\b | \d\d?:\d\d\b | v?\d+(?:\.\d+){{2,}}(?:/\d+)?\b
        | (?:the[ ])?\d\d?(?:st|nd|rd|th)?[ ](?:of[ ])?{_MONTH}(?:,?[ ]\d{{4}})?
        | {_MONTH}[ ]\d\d?(?:st|nd|rd|th)?\b(?:,?[ ]\d{{4}})? | 0x[\da-f]+\b | \d[a-z]\d\b | \d+[ ]?x[ ]?\d+\b
        | (?:dd|mm|yyyy)(?:[-/.]?(?:dd|mm|yyyy|yy)){{2}}\b )
    | (?P<quantity>{re.sub(r"[?]P<[a-z]+>", "?:", QUANTITY.pattern)})
    | (?P<name>/?[a-z][\w+]{{0,60}}(?:(?:[-./:]|://)[\w+]{{1,60}}){{0,12}})
    )""",
    re.I | re.X,
)
_LOOKS_EXACT = re.compile(
    r"\d|_|[a-z][A-Z]|^[A-Z]{3,}$|^/\w|\w\w\.\w\w|[A-Z]\w*[-/][A-Z]|^x-|\w-\w+-\w|\w:\w|^\w+/\w+/"
)
_FILE = re.compile(r"\.(?:py|[jt]sx?|go|rs|java|rb|php|md|ya?ml|toml|json|css|html|sh|sql|tf|c|h|cpp|cs|kt|txt|lock)$")
_NO_VALUE = re.compile(
    r"(?:API|URL|SDK|HTTP|CLI|SQL|CPU|GPU|RAM|AWS|CDN|PSP|ERP|CRM|SMS|FAQ|SLA|TTL|VAT|DNS|IIRC|AFAIK|BTW|FYI|TODO|NOT"
    r"|UUID|iOS|macOS|GitHub|PDF|p\d\d|[23]fa|s3|ec2|k8s|e2e|i2c|co2|oauth2?|one|zero|100%|top-of-\S+|end-\S+)s?",
    re.I,
)
_IS_A_SUBJECT = re.compile(r"[`\"']?\s*(?:is|are|was|has|have|takes|allows|returns|only|needs|should|can|'s)\b|=")
_NUMBERING = re.compile(
    r"(?:\b(?:line|step|rule|table|room|site|clause|section|page|item|ticket|issue|pr|option|phase)|#|^\W*$) ?$",
    re.I,
)
_NOT_CERTAIN = re.compile(r"100 ?% (?:sure|certain|on|positive|confident)|(?<=not )100 ?%", re.I)


def is_file_name(text: str) -> bool:
    return bool(_FILE.search(text))


def is_unit(word: str) -> bool:
    return bool(units_named(word))


def _quantity(sentence: str, start: int) -> list[Span]:
    match = QUANTITY.match(sentence, start)
    assert match
    lead, unit, end = sentence[max(0, start - 10) : start], match["unit"] or "", match.end()
    if (match["joint"] or "").lower() == " and " and "between" not in sentence[max(0, start - 20) : start].lower():
        return [Span(start, match.start("joint"))]
    if unit and not is_unit(unit) and is_filler(unit) and not match["per"]:
        end = max(match.end("low"), match.end("high"))
    is_listed = _NUMBERING.search(lead) and (lead.strip() or sentence[end : end + 1] in (".", ")"))
    is_pronoun = match["low"].lower() in ("one", "zero") and not is_unit(unit)
    return [] if is_listed or is_pronoun or _NOT_CERTAIN.match(sentence, start) else [Span(start, end)]


def stated_values(sentence: str) -> list[tuple[Span, bool]]:
    """Each value's place, and whether it is a name. A name may as well be what the sentence is about."""
    found: list[tuple[Span, bool]] = []
    position = 0
    while match := _VALUE.search(sentence, position):
        place, position = Span(*match.span()), match.end()
        if match["quantity"]:
            spans = _quantity(sentence, place.start)
            found += ((span, False) for span in spans)
            position = spans[0].end if spans else position
        elif match["exact"]:
            found.append((place, False))
        elif match["quoted"] or _LOOKS_EXACT.search(match[0]):
            place = Span(place.start + 1, place.end - 1) if match["quoted"] else place
            name = place.of(sentence)
            if len(name.split()) > 3:
                position = place.start
            elif not (is_file_name(name) or _NO_VALUE.fullmatch(name)):
                found += [] if _IS_A_SUBJECT.match(sentence, place.end) else [(place, not name[0].isdigit())]
    return found
