"""What a statement is about, in the stems that code might use for it."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from credence.claims.statement import AROUND, GENERAL, KIN, REMOTE, SUBJECT
from credence.claims.units import units_named
from credence.claims.words import stem, words

_FILLER = set(
    """a an the and or but so if then than as at by for from in into of off on onto out over per to up with without via
    are
    about above after again all also always any anyway around back be been before being between both btw can cant could
    did didn didnt do does doesn doesnt doing don dont each either else even ever every few get gets getting give gives
    go goes going gonna got had has have haven havent he her here him his how i id ill im is isn isnt it its ive just
    kind know let lets like ll lot m make makes many me might may more most much must my need needs no not now ok okay
    once one only other our ours own please pls put quite rather re really right s said same say says see she should
    some something somewhere still such sure t take takes that thats their theirs them there theres these they thing
    things this those though tho through too try u under until ur us use used uses using ve very want wants was way we
    well were what whatever when where whether which while who why will would yeah yep yes yet you your d w n add write
    set new think thinks thought believe guess guessing probably prob prolly maybe perhaps possibly apparently iirc
    afaik supposedly roughly approximately remember recall memory heard told reckon reckons pretty fairly likely assume
    certain unsure mentioned claims claimed someone somebody tbh hmm actually called comes come ish seem seems
    removed""".split()
)
_GENERAL = set(
    map(
        stem,
        "max maximum min minimum limit size count number value default time rate api service data file name type total"
        " config setting code key request call error user item line list test run check field length level".split(),
    )
)
_FOR_COUNTS, _FOR_DURATIONS = ("batch", "chunk", "slic"), ("delai", "sleep", "timeo", "inter", "ttl")
_KINDS = {
    "price": r"[$£€¥]|\b(?:pric|cost|fees?\b|charg|commission|cents?\b|euro|dollar|usd|tariff|surcharge)",
    "version": r"\bversion|\bv\d|\d\.\d+\.\d|\bfirmware|\brelease\b",
    "forecast": r"\bwill\b|'ll\b|\bforecast|\bexpect|\bproject(?:ed|ion)|\bnext (?:year|quarter|month)",
    "limit": r"\b(?:limit|max|caps?\b|quota|allow|accept|expir|per\b|up to|at most|timeout|lets us)|\d/[a-z]",
    "performance": r"\b(?:latency|throughput|takes|faster|slower|p9\d|uptime|accura|handles)",
}
_MOST_AROUND, _AROUND_WITH_KIN = 40, 12


def is_filler(word: str) -> bool:
    return word.lower() in _FILLER


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if len(word) > 1 and not is_filler(word)]


def content_stems(text: str) -> set[str]:
    return set(map(stem, content_words(text)))


@cache
def _kin() -> dict[str, list[str]]:
    """From what people say to what code calls it. The lexicon is model-written."""
    found: dict[str, list[str]] = {}
    for line in Path(__file__).with_name("kin.txt").read_text(encoding="utf-8").splitlines():
        said, named = line.split(">")
        for word in said.split():
            found.setdefault(stem(word), []).extend(named.split())
    return found


def _kin_of(stems: Iterable[str]) -> list[str]:
    return [stem(word) for one in stems for word in _kin().get(one, ())]


def terms_of(subject: Iterable[str], around: Iterable[str], units: set[str]) -> dict[str, str]:
    """From the words of its clause, those further off (nearest first), and the value's units."""
    own = [word.lower() for word in subject if not units_named(word)]
    terms = {stem(word): GENERAL if stem(word) in _GENERAL else SUBJECT for word in own}
    shortened = [word[:letters] for word in own for letters in (3, 4) if len(word) > letters + 1]
    further = dict.fromkeys(stem(word) for word in around if not units_named(word))
    near = [one for one in further if one not in _GENERAL][:_MOST_AROUND]
    likely = _FOR_COUNTS if "" in units else _FOR_DURATIONS if units & {"ms", "s", "min", "h"} else ()
    remote = dict.fromkeys([*likely, *_kin_of(near[:_AROUND_WITH_KIN])], REMOTE)
    return remote | dict.fromkeys(near, AROUND) | dict.fromkeys(_kin_of(terms) + shortened, KIN) | terms


def kind_of(text: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text, re.I)), "other")
