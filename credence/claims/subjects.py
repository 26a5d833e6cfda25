"""What a statement is about, in the stems that code might use for it."""

import re
from collections.abc import Iterable

from credence.claims.statement import AROUND, GENERAL, KIN, SUBJECT
from credence.claims.units import units_named
from credence.claims.words import stem, words

_FILLER = set(
    """a an the and or but so if then than as at by for from in into of off on onto out over per to up with without via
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
    secret""".split()
)
_GENERAL = set(
    map(
        stem,
        "max maximum min minimum limit size count number value default time rate api service data file name type total"
        " config setting code key request call error user item line list test run check field length level".split(),
    )
)
# Words that people and code use for the same thing.
_KIN = [
    set(map(stem, group.split()))
    for group in """limit max maximum cap ceiling quota allow allowed exceed budget accept bound threshold capacity fit
    min minimum least floor threshold lowest
    rate throttle limiter rps qps rpm bucket quota burst throughput limit pace
    request req call hit query lookup fetch quota
    expire expiry ttl lifetime valid validity last lapse age stale die live duration good timeout refresh renew
    timeout deadline wait drop hang idle kill cut abort
    delay sleep wait pause settle warmup cooldown backoff boot startup ready lag
    retry attempt tries redeliver resend backoff fail failure lockout lock
    batch chunk bulk slice group page split partition once stride
    page pagination results rows records
    concurrent parallel worker thread semaphore inflight simultaneous pool slot job once permit lane
    connection conn pool client socket link peer
    retain retention keep kept purge delete prune archive history store cleanup expire
    price cost fee charge rate pay bill surcharge commission tariff amount cut
    tax vat duty gst levy withholding
    interest apr yield coupon rate
    discount rebate off promo
    size big large bytes length len payload upload attachment body
    char character letter length len long truncate trim maxlen
    interval every poll period frequency tick cadence heartbeat refresh schedule cron update ping
    latency slow response lag p99 slo delay
    uptime availability sla slo
    token jwt session auth login credential oauth
    sign signature hmac algorithm alg hash digest cipher
    weight heavy mass load payload weigh capacity
    temperature temp heat hot cold thermal celsius degrees
    speed velocity fast baud bitrate clock freq
    voltage volt vref battery supply
    distance range radius far reach
    width wide height tall dimension resolution pixels diameter
    mail email smtp message send recipient sms text notification msg
    parcel shipment package consignment label carrier courier delivery freight
    refund return chargeback dispute reversal
    payment payout settle transfer transaction txn clear
    deadline due window notice within period grace cutoff limitation
    user seat customer member account licence license subscriber player people ppl peer
    database db postgres mysql sql replica
    memory ram heap mem
    disk storage volume space
    version release image runtime pin
    region zone location
    port listen
    picture image photo img
    lead delivery eta transit arrive ship
    growth forecast projection expected estimate
    sample sampling hz freq
    drift tolerance skew accuracy error deviation precision
    lease hold reserve reservation
    dose dosage mg
    dimension dim embedding vector""".splitlines()
]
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


def terms_of(subject: Iterable[str], around: Iterable[str]) -> dict[str, str]:
    """From the words of its clause, and those further off, nearest first."""
    own = [word.lower() for word in subject]
    terms = {stem(word): GENERAL if stem(word) in _GENERAL or units_named(word) else SUBJECT for word in own}
    shortened = [word[:letters] for word in own for letters in (3, 4) if len(word) > letters + 1]
    near = [word for word in dict.fromkeys(map(stem, around)) if word not in _GENERAL][:_MOST_AROUND]
    kin = [other for group in _KIN if group & {*terms, *near[:_AROUND_WITH_KIN]} for other in sorted(group)]
    return dict.fromkeys(kin + shortened, KIN) | dict.fromkeys(near, AROUND) | terms


def kind_of(text: str) -> str:
    return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, text, re.I)), "other")
