"""Which values does a conversation state, and is each still in doubt at its end?"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple

import numpy as np

from credence.claims.lingering import doubt_lingers
from credence.claims.pieces import require_within_limit
from credence.claims.probe import probe
from credence.claims.sentences import Span
from credence.claims.values import tokens
from credence.ghost.encoder import LEAST_LOOK_AHEAD, Floats, Passage, softmax
from credence.ghost.model import Model, configured_model

Messages = Sequence[Mapping[str, str]]
TAGS = ("none", "uncertain", "certain", "replaced")

_WORD = re.compile(r"[$£€¥]?\w+(?:(?:[.:/'’+-]|(?<=\d),(?=\d))\w+)*%?")
_JOINTS = re.compile(r"[ °$£€¥#/–-]{1,3}")
# A mention further than this before the last may have been read in a window that did not see how things ended.
_SAME_WINDOW_CHARACTERS = 4 * LEAST_LOOK_AHEAD
_REPLACED_FROM, _PLAIN_DOUBT = 0.5, 0.99


@dataclass(frozen=True)
class Value:
    value: str
    status: Literal["uncertain", "certain"]


class Tagged(NamedTuple):
    span: Span
    doubt: float
    """The probability that it ends in doubt, if it still stands."""
    replaced: float
    """The probability that it was corrected, refused or overtaken."""
    sure: float
    """The probability that it is a value at all."""

    @classmethod
    def of(cls, span: Span, chances: Floats) -> "Tagged":
        # A tagger with only the first three tags finds nothing replaced.
        none, uncertain, certain, *replaced = (chances + 1e-9).tolist()
        tagged = uncertain + certain + sum(replaced)
        return cls(span, uncertain / (uncertain + certain), sum(replaced) / tagged, tagged / (tagged + none))


def as_passage(messages: Messages) -> Passage:
    """The conversation as the tagger reads it. Its units are the words that were said."""
    require_within_limit(sum(len(message["content"]) for message in messages))
    turns, words, length = [], list[Span](), 0
    for message in messages:
        heading, said = f"{message['role'].title()}: ", message["content"]
        start = length + len(heading)
        words += (Span(start + word.start(), start + word.end()) for word in _WORD.finditer(said))
        turns.append(f"{heading}{said}\n")
        length += len(turns[-1])
    return Passage("".join(turns), words)


def tagged_places(passage: Passage, chances: Floats, threshold: float) -> Iterator[Tagged]:
    """Each run of tagged words."""
    runs: list[list[int]] = []
    for index in np.flatnonzero(1 - chances[:, 0] >= threshold).tolist():
        follows = runs and runs[-1][-1] == index - 1
        if follows and _JOINTS.fullmatch(passage.text, passage.units[index - 1].end, passage.units[index].start):
            runs[-1].append(index)
        else:
            runs.append([index])
    for run in runs:
        place = Tagged.of(Span(passage.units[run[0]].start, passage.units[run[-1]].end), chances[run].sum(0))
        is_overruled = place.doubt < _PLAIN_DOUBT and doubt_lingers(passage.text, place.span)
        yield place._replace(doubt=_PLAIN_DOUBT) if is_overruled else place


def tagged_values(passage: Passage, logits: Floats, threshold: float) -> list[Value]:
    """Spellings of one value are one value, shown as first typed. One that was replaced is left out."""
    grouped = defaultdict(list)
    for place in tagged_places(passage, softmax(logits), threshold):
        grouped[tuple(token.text for token in tokens(place.span.of(passage.text)))].append(place)
    values = []
    for found in grouped.values():
        recent = [one for one in found if found[-1].span.start - one.span.start <= _SAME_WINDOW_CHARACTERS]
        if fmean(one.replaced for one in recent) < _REPLACED_FROM:
            in_doubt = fmean(one.doubt for one in recent) >= 0.5
            values.append(Value(found[0].span.of(passage.text), "uncertain" if in_doubt else "certain"))
    return values


def _probed_values(messages: Messages) -> list[Value]:
    require_within_limit(sum(len(message["content"]) for message in messages))
    doubted: dict[str, bool] = {}
    for value, in_doubt in (found for message in messages for found in probe(message["content"])):
        # Repeating a value confirms nothing.
        doubted[value] = in_doubt or doubted.get(value, False)
    return [Value(value, "uncertain" if in_doubt else "certain") for value, in_doubt in doubted.items()]


def values_in(conversations: Iterable[Messages], model: Model | None) -> list[list[Value]]:
    """With no model, the probe works alone."""
    if model is None:
        return list(map(_probed_values, conversations))
    passages = list(map(as_passage, conversations))
    scored = zip(passages, model.encoder.scores(passages), strict=True)
    return [tagged_values(passage, logits, model.settings.threshold) for passage, logits in scored]


def find_values(messages: Messages) -> list[Value]:
    """`messages` are `{"role", "content"}` mappings."""
    return values_in([messages], configured_model("values"))[0]
