"""Nothing is cut off: neither by pieces nor by windows."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from credence.claims.pieces import pieces
from credence.ghost.encoder import NO_UNIT, load_tokenizer, windows
from credence.ghost.values import as_passage


@given(st.lists(st.tuples(st.text("abcxyz", min_size=2, max_size=12), st.sampled_from([" ", ". ", "\n", ", "]))))
def test_pieces_hold_all_of_the_prose(words):
    text = "".join(word + gap for word, gap in words * 5)
    assert " ".join(pieces(text)).split() == text.split()


@given(st.text(), st.integers(1, 60))
def test_pieces_are_short_whatever_the_text(text, copies):
    assert all(0 < len(piece) <= 320 for piece in pieces(text * copies))


def test_every_word_is_scored_once_with_what_follows_it_in_view():
    tokenizer = load_tokenizer((ROOT / "models/values/tokenizer.json").read_text(encoding="utf-8"))
    for length in (1, 379, 380, 381, 540, 541, 2000):
        read = list(windows(tokenizer, [as_passage([{"role": "user", "content": "word " * length}])]))
        scored = np.concatenate([window.units[window.units != NO_UNIT] for window in read])
        assert scored.tolist() == list(range(length))
        assert max(len(window.ids) for window in read) <= 512
        assert all((window.units[-150:] == NO_UNIT).all() for window in read[:-1])
