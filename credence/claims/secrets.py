"""Taking keys, tokens and passwords out of a text before any of it is kept."""

import re

_REMOVED = "[removed]"

_KNOWN = re.compile(
    r"""-----BEGIN[ A-Z]{0,30}PRIVATE[ ]KEY[ A-Z]{0,10}-----(?:(?!-----END)[\w+/=\s:,-])*+(?:-----END[ A-Z]*-----)?
    | \b(?: [spr]k[-_](?:live|test|ant|proj|or)[-_] | sk- | whsec_ | gh[pousr]_ | github_pat_ | glpat- | xox[a-z]-
          | xapp- | hf_ | npm_ | pypi- | AIza | ya29\. | SG\. | dop_v1_ | shp[a-z]{2}_ | eyJ ) [\w./+=-]{8,}(?<!\.)
    | \b(?:AKIA|ASIA)[A-Z0-9]{12,}
    | (?<=hooks\.slack\.com/)\S+""",
    re.X,
)
_AFTER_A_LEAD = re.compile(
    r"""( ://[^\s:/@]{0,100}: (?=\S{1,200}@) ) \S{1,200}(?=@)
    | ( \b(?:Bearer|Basic|Authorization:[ ]Token)[ ]+ ) (?=\S{0,200}[\d=])[\w./+=~-]{8,}
    | ( [ ](?:-u|--user)[ =][\w.@-]{1,60}: | \b(?:mysql\w*|sshpass)[ ][^\n]{0,80}?(?<!\S)-p[ ]?
      | redis-cli[ ][^\n]{0,80}?(?<!\S)-a[ ] | [?&]sig\w*= ) \S+""",
    re.X | re.I,
)
_NAME = re.compile(
    r"(?P<password>pass(?:word|wd|phrase|code)s?|(?<![a-z])(?:pwd?|pass(?=\s?[:=]| is )|creds|credentials?|login))"
    r"|(?P<pin>\b(?:pin|otp|cvv)(?: code| number)?(?=\s?[:=]| is ))|secret|token|key",
    re.I,
)
_NEXT_WORD = re.compile(r"""[ \t]*([:=]>?|\n)?[ \t]*("[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s=:]+)""")
_LINKS = {"is", "was", "be", "to", "are", "it's", "its"}
_BETWEEN = set(
    "probably maybe still just now either or like something i think believe guess iirc likely the a an set".split()
)
# What is said about a password, as against the password itself.
_ABOUT = re.compile(
    r"(?:\w+(?:ed|ing|ly|ble)|\d{1,3}|in|at|on|not|no|too|only|about|around|valid|good|wrong|right|correct|same|empty"
    r"|blank|optional|weak|strong|reset|sent|kept|long|short|max|min|fine|ok|broken|down|slow|what|where|case|up|via"
    r"|be|have|expire|my|our|their|from|with|for|\d+(?:ms|s|m|h|d))(?:-\w+)?",
    re.I,
)
_OPAQUE = re.compile(r"(?<![\w+/=-])[\w+/=-]{20,}")
_SPEAKS_OF_PASSWORDS = re.compile(
    r"pass(?:word|wd|phrase|code)|\b(?:pwd?|creds|credentials?|(?:log|sign)[ -]?in)\b", re.I
)
_MIXED = re.compile(r"(?<![^\s/:=\"'`])(?=[^\s/]{0,60}?[\d!@#$%^&*])[A-Za-z][\w!@#$%^&*+-]{5,60}(?![\w/(]|\.\w)")
_MEASURE = re.compile(
    r"[\d.,]+[-/]?[A-Za-z/]{1,8}|(?:aes|sha|rsa|hmac|[ehrp]s|ed|base|utf|argon|pbkdf|oauth)[\d-]\S*", re.I
)
_HAS_SYMBOL = re.compile(r"[A-Za-z\d][!#$%^&*]+[A-Za-z\d]")
_REACH = 9


def _is_random(word: str, least: int) -> bool:
    """It switches between digits, capitals and small letters more often than a name or a path does."""
    switches = len(re.findall(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z]{2})", word))
    return switches >= least or bool(re.search(r"(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}", word, re.I))


def _is_secret(word: str, name: re.Match[str], is_linked: bool) -> bool:
    bare = word.strip("\"'`.,;()?")
    if name["pin"]:
        return bare.isdecimal() and len(bare) > 3
    has_letters_and_more = bool(re.search(r"[A-Za-z]", bare) and re.search(r"[\d!@#$%^&*+]", bare))
    if name["password"]:
        is_plain_secret = is_linked and name[0].lower() != "login" and not _ABOUT.fullmatch(bare)
        return is_plain_secret or (has_letters_and_more and len(bare) > 5 and not bare[0].isdigit())
    is_measure = _MEASURE.fullmatch(bare)
    if name[0].lower() == "secret" and is_linked and len(bare) > 7 and not _ABOUT.fullmatch(bare):
        return not is_measure
    return has_letters_and_more and not is_measure and len(bare) >= (8 if is_linked else 16) and bare[0] != "/"


def _named_secrets(text: str) -> list[tuple[int, int]]:
    found = []
    for name in _NAME.finditer(text):
        position, is_linked, is_about_it = name.end(), False, False
        for step in range(_REACH):
            if not (word := _NEXT_WORD.match(text, position, position + 1000)):
                break
            position, said = word.end(), word[2].lower().strip(",")
            is_linked = is_linked or bool(word[1])
            if said in _LINKS or said in _BETWEEN or said in ('"', "'"):
                is_linked = is_linked or said in _LINKS
                continue
            if _is_secret(word[2], name, is_linked and not is_about_it):
                found.append((word.start(2), word.start(2) + len(word[2].rstrip(".,;"))))
                is_linked = False
            elif is_linked or word[2].endswith((".", "?", ";")):
                break
            elif not step:
                # "password length is 12" is about passwords; "password for staging is" gives one.
                is_about_it = said not in ("for", "on", "of", "there", "here", "we", "they", "should", "might", "may")
    return found


def _unless_harmless(word: re.Match[str]) -> str:
    """A word that mixes letters with digits or symbols, where passwords are spoken of or it has both."""
    around = word.string[max(0, word.start() - 60) : word.end() + 40]
    has_both = _HAS_SYMBOL.search(word[0]) and re.search(r"\d", word[0]) and not word[0].islower()
    is_name = _MEASURE.fullmatch(word[0]) or re.fullmatch(r"[a-z]+(?:-[a-z]+)+-\d|[A-Za-z]+!", word[0])
    return _REMOVED if has_both or (_SPEAKS_OF_PASSWORDS.search(around) and not is_name) else word[0]


def holds_a_key(text: str) -> bool:
    """One in a vendor's known form. Unlike a password, it is seldom mistaken."""
    return any(re.search(r"[A-Za-z\d]{16}", match[0]) for match in _KNOWN.finditer(text))


def without_secrets(text: str) -> str:
    text = _AFTER_A_LEAD.sub(lambda match: f"{match[match.lastindex or 0]}{_REMOVED}", _KNOWN.sub(_REMOVED, text))
    kept, end = [], 0
    for start, stop in sorted(_named_secrets(text)):
        kept += [text[end:start], _REMOVED] if start >= end else []
        end = max(end, stop)
    text = _MIXED.sub(_unless_harmless, "".join([*kept, text[end:]]))
    return _OPAQUE.sub(lambda match: _REMOVED if _is_random(match[0][:500], 5) else match[0], text)
