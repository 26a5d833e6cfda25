"""The fewest of the speaker's own words that state a fact."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from credence.claims import stance
from credence.claims.hedges import approximation_before
from credence.claims.sentences import Span
from credence.claims.subjects import content_stems, content_words, is_filler
from credence.compress.facts import Fact, Place, Said
from credence.compress.format import DOUBT_LABEL, Line

NEGATION = re.compile(r"\b(?:not|no|never|without|cannot|neither|nor)\b|n['’]t\b", re.I)
_GOVERNS = re.compile(rf"{NEGATION.pattern}|\b(?:whether|if|unless|until|rather than|instead of|except)\b", re.I)
_POINTS_BACK = re.compile(r"\b(?:it|(?<!is )that|those|these|they|them|each|theirs)\b", re.I)
_QUALIFIES = re.compile(rf"{NEGATION.pattern}|\b(?:each|every|per|apiece)\b", re.I)
_OWN_SUBJECT = re.compile(r"we\b", re.I)
_JOINS = re.compile(r"(?:but|so|because|since|while|though)\b", re.I)
_WORD = re.compile(r"\S+")
_CARRIES_MEANING = re.compile(
    r"(?:not|no|never|only|under|over|least|above|before|after|until|up|most|more|without|each|every|all|their|our|must|needs?|still"
    r"|ours|theirs|mine|used|give|wants?"
    r"|\w+n['’]t|cannot|does|do|did|if|off|out|down)\W*",
    re.I,
)
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)]) +")
_WORDS_BEFORE, _WORDS_AFTER, _MOST_BARE_WORDS, _CONTEXT_WORDS = 7, 3, 20, 12


@dataclass
class Quote:
    said: Said
    span: Span
    facts: list[Fact]
    context: str = ""

    @property
    def in_doubt(self) -> bool:
        return self.facts[0].in_doubt

    @property
    def line(self) -> str:
        text = _BULLET.sub("", self.span.of(self.said.text).removesuffix(DOUBT_LABEL)).strip(" ,;:.")
        if not self.in_doubt:
            text = _without_hedges(text, self.facts)
        return f"- {Line(f'{self.context} … {text}' if self.context else text, None, self.in_doubt)}"


def _without_hedges(text: str, facts: list[Fact]) -> str:
    """For a value that was hedged when it was first said, and is settled now."""
    values = " ".join(fact.value for fact in facts)
    for fact in facts:
        if (at := text.find(fact.value)) > 0 and (rough := approximation_before(text, at)):
            text = text[:at].removesuffix(" ").removesuffix(rough) + text[at:]
    while (doubt := stance.doubt_of(text)) and doubt not in values and not NEGATION.search(doubt) and doubt in text:
        text = re.sub(rf"(?:\b(?:I|we) )?{re.escape(doubt)}", "", text, count=1)
    return re.sub(r",(?: ?,)+", ",", " ".join(text.split()))


def _is_spare(word: str) -> bool:
    bare = re.sub(r"\W", "", word)
    return not _CARRIES_MEANING.fullmatch(word) and (
        not bare or is_filler(bare) or bare in ("according", "feeling") or bool(stance.doubt_of(bare))
    )


def trimmed(text: str, span: Span, keep: Span) -> Span:
    """Without the filler at either end."""
    words = [Span(*word.span()) for word in _WORD.finditer(text, *span)]
    telling = [
        word for word in words if (word.start < keep.end and keep.start < word.end) or not _is_spare(word.of(text))
    ]
    if not telling:
        return span
    is_bound = telling[0].of(text).lower() in ("least", "most") and words.index(telling[0]) > 0
    return Span(words[words.index(telling[0]) - is_bound].start, telling[-1].end)


def _bounds(place: Place) -> Span:
    """How far a quote may reach: never to a value with another status."""
    others = [
        one.span
        for one in place.said.places
        if one.fact and place.fact and one is not place and _differ(one.fact, place.fact)
    ]
    floor = max((other.end for other in others if other.end <= place.span.start), default=0)
    return Span(
        floor, min((other.start for other in others if other.start >= place.span.end), default=len(place.said.text))
    )


def _around(place: Place) -> Span:
    said, value, (floor, ceiling) = place.said, place.span, _bounds(place)
    text = said.text
    clause = said.sentence.clause_of(value)
    start, end = max(floor, clause.place.start), min(ceiling, max(value.end, clause.place.end))
    before = [word.start() for word in _WORD.finditer(text, start, value.start)]
    after = [word.end() for word in _WORD.finditer(text, value.end, end)]
    first = min([value.start, *before[-_WORDS_BEFORE:]])
    if governing := _GOVERNS.search(text, start, first):
        first = max(word for word in before if word <= governing.start())
    elif before[_WORDS_BEFORE:]:
        # Words from the middle of a phrase mislead, so start at a joining word, or where the clause does.
        joins = [word for word in before[-_WORDS_BEFORE:] if _JOINS.match(text, word)]
        first = joins[0] if joins else before[0] if len(before) <= 2 * _WORDS_BEFORE - 3 else first
    is_told = len(content_words(text[first : value.start])) > 1 and not _QUALIFIES.search(text, value.end, end)
    most = _WORDS_AFTER * (1 if is_told else 2)
    # A clause is not cut one word short of its end.
    return trimmed(text, Span(first, max([value.end, *after[: most + (len(after) == most + 1)]])), value)


def _differ(first: Fact, second: Fact) -> bool:
    return first.in_doubt != second.in_doubt or first.is_replaced or second.is_replaced


def _subject_words(quote: Quote) -> int:
    return len(content_stems(quote.span.of(quote.said.text)) - content_stems(quote.facts[0].value))


def _widened(quote: Quote, place: Place) -> Quote:
    """A fragment with no subject reads as part of the line above. It takes its sentence, and then the one before."""
    said, before = quote.said, quote.said.before
    floor, ceiling = _bounds(place)
    start = next((one.place.start for one in said.sentence.clauses if one.place.start >= floor), quote.span.start)
    if start < quote.span.start and len(said.text[start : quote.span.end].split()) <= _MOST_BARE_WORDS:
        wider = Quote(said, trimmed(said.text, Span(start, quote.span.end), place.span), quote.facts)
        quote = wider if _subject_words(wider) > _subject_words(quote) else quote
    has_subject = _subject_words(quote) > bool(_POINTS_BACK.search(said.text, start, min(place.span.start, ceiling)))
    if has_subject or floor or not before or before.places or before.sentence.doubt:
        return quote
    # Only whole: a part of a sentence, joined to another, can say what neither did.
    carries_on = before.message == said.message and not _OWN_SUBJECT.match(said.text)
    if (carries_on or before.text.endswith("?")) and len(before.text.split()) <= _CONTEXT_WORDS:
        quote.context = (
            before.text.rstrip(".,;: ") if content_words(before.text)[1 if before.text.endswith("?") else 2 :] else ""
        )
    return quote


def quote_of(fact: Fact) -> Quote:
    if not fact.value or (fact.in_doubt and fact.places[-1].said.is_labelled):
        said = fact.places[-1].said
        ends = [word.end() for word in _WORD.finditer(said.text)]
        whole = said.is_labelled or len(ends) <= _MOST_BARE_WORDS
        doubting = next((clause.place.end for clause in said.sentence.clauses if clause.doubt), ends[-1])
        return Quote(said, Span(0, ends[-1] if whole else doubting), [fact])

    # The first mention that names its subject; for a settled value, one that does not hedge it.
    places = sorted(fact.places[:3] + fact.places[3:][-1:], key=lambda place: place.is_hedged and not fact.in_doubt)
    places = [place for place in places if fact.in_doubt or not place.said.text.endswith("?")] or places
    quotes = [Quote(place.said, _around(place), [fact]) for place in places]
    best = max(quotes, key=lambda quote: min(_subject_words(quote), 2))
    return best if _subject_words(best) > 1 else _widened(best, places[quotes.index(best)])


def quotes_of(facts: Iterable[Fact]) -> list[Quote]:
    """In the order in which they were said. Neighbours of one status share a line."""
    merged: list[Quote] = []
    for quote in sorted(
        (quote_of(fact) for fact in facts if not fact.is_replaced),
        key=lambda one: (one.said.start, one.span),
    ):
        last = merged[-1] if merged else None
        if (
            last
            and last.said is quote.said
            and last.in_doubt == quote.in_doubt
            and quote.span.start <= last.span.end + 8
        ):
            last.span, last.facts = Span(last.span.start, max(last.span.end, quote.span.end)), last.facts + quote.facts
        else:
            merged.append(quote)
    return merged
