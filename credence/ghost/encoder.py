"""An encoder scores every token. A unit (a whole remark, or one word) takes the mean of its tokens' scores."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from credence.claims.sentences import Span

Integers = NDArray[np.int64]
Floats = NDArray[np.float32]

NO_UNIT = -1
# Encoders hold 512 tokens, but misjudge at the late positions, which training seldom reaches.
_WINDOW = 382
# Doubt and confirmation come after a value, so a window reads further ahead than back.
_STEP, _LOOK_BACK = 160, 64
LEAST_LOOK_AHEAD = _WINDOW - _STEP - _LOOK_BACK
_PASSAGES_AT_ONCE = 2048


class Passage(NamedTuple):
    text: str
    units: Sequence[Span]


class Window(NamedTuple):
    passage: int
    ids: Integers
    units: Integers
    """The unit that each token scores. Where windows overlap, only one of them scores a token."""


def load_tokenizer(serialised: str) -> Tokenizer:
    tokenizer = Tokenizer.from_str(serialised)
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # "[SEP]" in a remark is just text.
    return tokenizer


def windows(tokenizer: Tokenizer, passages: Sequence[Passage]) -> Iterator[Window]:
    """Nothing is cut off: a passage too long for the encoder is read in overlapping windows."""
    texts = [passage.text.encode(errors="replace").decode() for passage in passages]  # Half an emoji becomes "?".
    for index, encoded in enumerate(tokenizer.encode_batch(texts)):
        opening, *ids, closing = encoded.ids
        if not ids or not passages[index].units:
            continue
        starts, ends = np.array(passages[index].units).T
        last_characters = np.array(encoded.offsets[1:-1])[:, 1] - 1
        nearest = starts.searchsorted(last_characters, side="right") - 1
        units = np.where(last_characters < ends[nearest], nearest, NO_UNIT)
        scored = 0
        while scored < len(ids):
            start = max(0, min(scored - _LOOK_BACK, len(ids) - _WINDOW))
            end = min(start + _WINDOW, len(ids))
            reach = end if end == len(ids) else start + _LOOK_BACK + _STEP
            own = np.full(end - start + 2, NO_UNIT)
            own[1 + scored - start : 1 + reach - start] = units[scored:reach]
            yield Window(index, np.array([opening, *ids[start:end], closing]), own)
            scored = reach


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(-1, keepdims=True))
    chances: Floats = powers / powers.sum(-1, keepdims=True)
    return chances


@dataclass(frozen=True)
class Encoder:
    tokenizer: Tokenizer
    classes: int
    run: Callable[[list[Integers]], Iterable[Floats]]
    """From the ids of some windows to their tokens' logits, in order."""

    def scores(self, passages: Sequence[Passage]) -> Iterator[Floats]:
        """For each passage, the logits of each of its units."""
        for first in range(0, len(passages), _PASSAGES_AT_ONCE):
            some = passages[first : first + _PASSAGES_AT_ONCE]
            read = list(windows(self.tokenizer, some))
            # One row more, at the end, takes the tokens of NO_UNIT.
            totals = [np.zeros((len(passage.units) + 1, self.classes), np.float32) for passage in some]
            counts = [np.zeros((len(passage.units) + 1, 1), np.float32) for passage in some]
            for window, logits in zip(read, self.run([window.ids for window in read]), strict=True):
                np.add.at(totals[window.passage], window.units, logits)
                np.add.at(counts[window.passage], window.units, 1)
            for total, count in zip(totals, counts, strict=True):
                total /= np.maximum(count, 1)
                yield total[:-1]
