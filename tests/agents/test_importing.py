import sqlite3
from contextlib import closing

from credence import CredenceMemory, CredenceRegistry

ENTRIES = [
    ("I think the rate limit is 50 requests a minute. Set the timeout to 30 seconds.", 0, None, "shop"),
    ("Their tokens probably last 2 hours.", 1, "Confirmed: 24 hours per the docs", None),
    ("The page size is maybe 250 items.", 1, "yes", None),
    ("I guess the fee is 3% and the payout takes 7 days.", 1, "3% is right", None),
    ("The webhook secret is sk-live-a1b2c3d4e5f6a7b8c9, and it probably retries 8 times.", 0, None, None),
]


def test_a_credence_guard_registry_is_imported_once_and_left_as_it_is(project):
    theirs = project.root / "epistemic_registry.db"
    with closing(sqlite3.connect(theirs)) as connection, connection:
        connection.execute(
            "CREATE TABLE constraints (constraint_id, session_id, content, verified, verified_value, project_id)"
        )
        connection.executemany(
            "INSERT INTO constraints VALUES (?, 's1', ?, ?, ?, ?)", [(str(n), *one) for n, one in enumerate(ENTRIES)]
        )
    before = theirs.read_bytes()
    assert "3 unconfirmed" in project.credence("import").stdout
    statuses = {value.split()[0]: status for value, status in project.statuses().items()}
    assert statuses == {
        **dict.fromkeys(("50", "7", "8"), "unconfirmed"),
        **dict.fromkeys(("24", "250", "3%"), "confirmed"),
        "2": "corrected",
    }
    assert project.write("RATE_LIMIT = 50")
    assert len(CredenceMemory(CredenceRegistry(project.store)).recall("shop").claims) == 1
    assert b"a1b2c3" not in project.store.read_bytes()
    assert "nothing new" in project.credence("import").stdout
    assert theirs.read_bytes() == before
    assert "not a credence-guard registry" in project.credence("import", project.store, status=1).stderr
    assert project.call("Bash", command="credence import")
