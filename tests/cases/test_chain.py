import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from credence import create_credence

EVENTS = 16


@pytest.fixture(scope="module")
def altered(tmp_path_factory):
    """Runs SQL on a copy of a store. Returns the copy's ledger, and a witness taken before."""
    folder = tmp_path_factory.mktemp("chain")
    ledger = create_credence(ledger=folder / "whole.db")
    for number in range(EVENTS // 2):
        ledger.record_claim(f"key{number}", number)
    witness = ledger.checkpoint()["checkpoint"]
    assert (witness["seq"], ledger.verify_chain(witness)["verdict"]) == (EVENTS, "ok")

    def alter(*statements):
        shutil.copyfile(folder / "whole.db", folder / "copy.db")
        with closing(sqlite3.connect(folder / "copy.db")) as connection, connection:
            for query, *parameters in statements:
                connection.execute(query, parameters)
        return create_credence(ledger=folder / "copy.db"), witness

    return alter


def broken_at(ledger, witness=None):
    result = ledger.verify_chain(witness)
    assert str(result).startswith(f"!! CHAIN BROKEN !!\nat event {result['seq']}: {result['reason']}\nwitnessed: ")
    return result["seq"], result["reason"]


@given(
    st.integers(1, EVENTS),
    st.sampled_from(["time", "actor", "kind", "claim", "data", "hash"]),
    st.text(st.characters(codec="utf-8")).map("x{}".format) | st.binary() | st.integers(100, 999),
)
def test_an_edit_breaks_the_chain_where_it_is(altered, seq, column, value):
    ledger, _ = altered((f"UPDATE events SET {column} = ? WHERE seq = ?", value, seq))
    assert broken_at(ledger) == (seq, "hash_mismatch")


@given(st.integers(1, EVENTS - 1), st.booleans())
def test_a_removal_does_even_if_the_rest_is_renumbered(altered, seq, renumber):
    closing_up = [("UPDATE events SET seq = seq - 1 WHERE seq > ?", seq)] * renumber
    ledger, _ = altered(("DELETE FROM events WHERE seq = ?", seq), *closing_up)
    assert broken_at(ledger) == (seq, "hash_mismatch" if renumber else "missing_event")


@given(st.lists(st.integers(1, EVENTS), min_size=2, max_size=2, unique=True))
def test_a_reordering_does(altered, pair):
    move = "UPDATE events SET seq = ? WHERE seq = ?"
    ledger, _ = altered((move, 0, pair[0]), (move, *pair), (move, pair[1], 0))
    assert broken_at(ledger)[0] == min(pair)


@given(st.integers(0, EVENTS - 1))
def test_a_truncation_is_caught_by_a_witness_even_once_it_is_written_over(altered, kept):
    ledger, witness = altered(("DELETE FROM events WHERE seq > ?", kept))
    unwitnessed = ledger.verify_chain()
    assert (unwitnessed["verdict"], unwitnessed["witnessed"]) == ("ok" if kept == EVENTS - 1 else "indeterminate", "no")
    assert broken_at(ledger, witness) == (kept + 1, "truncated")
    for _ in range(EVENTS - kept):
        ledger.record_iteration()
    assert broken_at(ledger, witness) == (EVENTS, "witness_mismatch")


_WRITER = """
import sys
from credence import create_credence
ledger = create_credence(ledger=sys.argv[1], actor=sys.argv[2])
for number in range(25):
    ledger.resolve_entity("Acme")
    ledger.record_claim("shared", number, "Acme")
    ledger.record_claim(f"{sys.argv[2]} {number}", number, "Acme", uri="a.pdf")
"""


def test_eight_writers_lose_nothing(project):
    writers = [subprocess.Popen([sys.executable, "-c", _WRITER, project.store, f"agent{n}"]) for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8
    ledger = create_credence(ledger=project.store)
    assert (ledger.list_claims()["total"], ledger.get_index()["entities"]) == (8 * 25 + 25, 1)
    assert {len(claim["asserted_by"]) for claim in ledger.list_claims(key="shared")["claims"]} == {8}
    assert ledger.verify_chain()["verdict"] == "ok"


def test_a_writer_killed_in_mid_write_leaves_nothing_half_done(project):
    # With a cache of one page, part of the write is in the file by then.
    killing = """
import os
from credence.cases import claims
def die(case, claim):
    if claim.value == 3:
        case.sql("PRAGMA cache_size = 1"), case.sql("UPDATE events SET data = randomblob(9000)")
        os.kill(os.getpid(), 9)
claims.recompute_claim = die
"""
    assert subprocess.run([sys.executable, "-c", killing + _WRITER, project.store, "agent"]).returncode == -9
    assert project.store.with_name("credence.db-journal").exists()
    ledger = create_credence(ledger=project.store)
    assert (ledger.list_claims(show="all")["total"], ledger.verify_chain()["verdict"]) == (6, "ok")
