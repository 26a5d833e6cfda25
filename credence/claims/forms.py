"""Every way in which a value may be written: 2 hours is 7200 seconds, and 15% is 0.15."""

import re
import time
from collections.abc import Iterator

from credence.claims.literals import number_key
from credence.claims.stated import MONTHS, QUANTITY
from credence.claims.statement import CONVERTED, EXACT, TEXT, WITHIN
from credence.claims.units import DIMENSIONS, units_named
from credence.claims.values import NUMBER_WORDS, tokens
from credence.claims.words import flattened

Forms = dict[str, list[str]]

_RATE_UNITS = {"rps": "s", "qps": "s", "tps": "s", "rpm": "min", "fps": "s"}
_SECONDS = {names.split()[0]: sizes[0] for names, sizes in DIMENSIONS["time"].items()}
_ISO_DURATIONS = {"s": "pt{}s", "min": "pt{}m", "h": "pt{}h", "day": "p{}d", "month": "p{}m", "year": "p{}y"}
_ROUGH_DAYS = {("month", 6): (183,), ("year", 3): (1096,), ("year", 2): (731,), ("year", 5): (1826, 1827)}
_SPELLED = (" grand", " thousand"), (" mil", " million"), (" k", "k"), ("a ", "one "), ("an ", "one ")
_MOST_WITHIN = 12


def _amount(written: str) -> float:
    written, half, _ = written.lower().replace("m", "M" if written.endswith("M") else "m").partition(" and a half")
    if fixed := {"half": 0.5, "quar": 0.25, "a qu": 0.25, "a co": 2, "a": 1, "an": 1}.get(written[:4]):
        return fixed
    if re.fullmatch(r"[\d.]+e-?\d+|\.\d+|\d+,\d\d?", written):
        return float(written.replace(",", "."))
    for short, long in _SPELLED:
        written = re.sub(rf"(?<![a-z]){short}" if short[0] == "a" else rf"{short}\b", long, written)
    total = 0.0
    for token in tokens(written):
        scale = {"hundred": 100, "thousand": 1e3, "million": 1e6, "dozen": 12}.get(token.text, 1)
        size = float(token.text) if token.is_number else 0
        # In "two hundred fifty thousand" the thousand covers all that went before.
        total = total * 1000 + size if 0 < total < 1000 <= size else (total + size) * scale
    return total + 0.5 * bool(half)


def _conversions(amount: float, unit: str) -> Iterator[tuple[float, str]]:
    for dimension in DIMENSIONS.values():
        sizes = {names.split()[0]: sizes for names, sizes in dimension.items()}
        for other, theirs in sizes.items() if unit in sizes else ():
            for at, own in enumerate(sizes[unit]):
                yield amount * own / theirs[min(at, len(theirs) - 1)], other
    if unit == "%":
        yield from ((1 + amount / 100, "fraction"), (1 - amount / 100, "fraction"))
    if unit in ("mb", "gb"):
        yield amount * 1024 * 1000 ** (1 + (unit == "gb")), "byte"
    if unit == "year":
        yield amount * 12, "month"
    yield from ((days, "day") for days in _ROUGH_DAYS.get((unit, int(amount)), ()))


def _is_tidy(number: float) -> bool:
    """Nobody writes 2 hours as 0.0833 days."""
    digits = number_key(number).replace(".", "").strip("0")
    return 1e-4 <= number < 1e15 and (abs(number - round(number)) < 1e-9 or len(digits) <= 4)


def _spellings(amount: float, units: list[str], per: str | None) -> Iterator[tuple[float, str]]:
    for unit in units:
        yield from _conversions(amount, unit)
    if per and amount:
        yield from ((amount * _SECONDS[other] / _SECONDS[per], other) for other in ("s", "min", "h"))
        yield from ((_SECONDS[per] / amount / _SECONDS[other], other) for other in ("s", "ms"))


def _within(low: float, high: float) -> list[float]:
    for step in (base * 10.0**power for power in range(-3, 12) for base in (1, 5)):
        if 0 < (high - low) / step <= _MOST_WITHIN and (step >= 1 or high - low < 2):
            return [(low + high) / 2, *(step * n for n in range(int(low / step) + 1, int(high / step) + 1))]
    return []


def _of_quantity(match: re.Match[str]) -> Forms:
    word = (match["unit"] or "").lower().lstrip("°")
    units = sorted(units_named(match["currency"] or word))
    per = min(units_named(match["per"]) & _SECONDS.keys()) if match["per"] else _RATE_UNITS.get(word)
    meant = [*units, *([per] if per else []), *([""] if per or (len(word) > 3 and not units) else [])]
    ends = [_amount(end) + 0.5 * bool(match["half"]) for end in (match["low"], match["high"]) if end]
    if len(ends) == 2 and ends[1] >= 1000 * ends[0] and not match["high"][-1].isdigit():
        ends[0] *= 1e6 if ends[1] >= 1e6 * ends[0] else 1e3  # 5 to 10k
    forms: Forms = {number_key(end): [EXACT, *meant] for end in ends}
    between = _within(*ends) if len(ends) == 2 and "or" not in match["joint"] else []
    for amount in between:
        forms.setdefault(number_key(amount), [WITHIN, *meant])
    for amount in ends + between[:1]:
        for converted, unit in _spellings(amount, units, per):
            key = number_key(round(converted, 9))
            if _is_tidy(converted) and forms.setdefault(key, [CONVERTED])[0] == CONVERTED:
                forms[key].append(unit)
        for unit in units:
            if unit in _ISO_DURATIONS:
                forms[_ISO_DURATIONS[unit].format(number_key(amount))] = [TEXT]
        if (seconds := amount * _SECONDS.get(units[0], 0) if len(units) == 1 else 0) and 1 <= seconds < 86_400:
            forms[time.strftime("%H %M %S", time.gmtime(seconds))] = [TEXT]
        if word and amount == int(amount) <= 20:
            forms[f"{NUMBER_WORDS[int(amount)]} {flattened(word).strip() or 'percent'}"] = [TEXT]
    if match[0][0].isalpha() and word:
        forms[flattened(match[0])] = [TEXT]
    if re.fullmatch(r"\d+\.\d+", match["low"]) and not units:
        forms |= {f"{lead}v{flattened(match['low'])}": [TEXT] for lead in ("", "tls")}
    return forms


def _of_time(hour: int, minute: int) -> Forms:
    spelled = (f"{hour:02} {minute:02}", f"{hour} {minute:02}", f"{hour}  {minute}", f"{minute} {hour}  ")
    forms = {spelling: [TEXT] for spelling in (*spelled, f"{hour}  minute {minute}")}
    return forms | ({str(hour * 60 + minute): [CONVERTED, "min"]} if minute else {str(hour): [CONVERTED, "h"]})


def _of_date(month: int, day: int, year: str) -> Forms:
    spelled = [f"{year} {month:02} {day:02}", f"{year}  {month}  {day}", f"{day:02} {month:02} {year}"]
    spelled += [f"{month:02} {day:02} {year}", f"month {month}  day {day}"] + [f"{year}{month:02}{day:02}"] * bool(year)
    return {spelling.strip(): [TEXT] for spelling in spelled}


def forms_of(value: str) -> Forms:
    value = value.strip().removeprefix("the ")
    typed = flattened(value).strip()
    as_text: Forms = {typed: [TEXT]} if typed else {}
    if clock := re.fullmatch(r"(\d\d?)(?::(\d\d))?(?: ?([ap])m)?(?<!^\d)(?<!^\d\d)", value, re.I):
        hour = int(clock[1]) % 12 + 12 * (clock[3].lower() == "p") if clock[3] else int(clock[1])
        return as_text | _of_time(hour, int(clock[2] or 0))
    if iso := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", value):
        return _of_date(int(iso[2]), int(iso[3]), iso[1])
    if date := re.fullmatch(r"(?:(\d\d?)\w* (?:of )?([a-z]{3,9})|([a-z]{3,9}) (\d\d?)\w*)(?: +(\d{4}))?", typed):
        name, day = date[2] or date[3], int(date[1] or date[4])
        if re.fullmatch(r"[a-z]{3}(?:t|uary|ruary|ch|il|e|y|ust|tember|ober|ember)?", name) and name[:3] in MONTHS:
            turned = {f"{day} {name}": [TEXT], f"{name} {day}": [TEXT]}
            return as_text | turned | _of_date(MONTHS.index(name[:3]) + 1, day, date[5] or "")
    if re.fullmatch(r"0x[\da-f]{1,12}", value, re.I):
        return {str(int(value, 16)): [EXACT]}
    if size := re.fullmatch(r"(\d+) ?x ?(\d+)", value):
        return as_text | {size[1]: [EXACT, "px"], size[2]: [EXACT, "px"]}
    if quantity := QUANTITY.fullmatch(value):
        return _of_quantity(quantity)
    # SHA-256 is sha256 too, and v2.10.3 is 2.10.3.
    others = (typed.replace(" ", ""), re.sub(r"(?<=[a-z]{3})(?=\d)", " ", typed), re.sub(r"^v(?=\d+ )", "", typed))
    return as_text | {other: [TEXT] for other in others if other and not other.isdecimal()}
