import json

import pytest
from project import GATE


@pytest.mark.parametrize(
    "content",
    [
        "LIMIT = 75",
        "const throttle = { rpm: 75 };",
        "TOKEN_TTL = 7200",
        "TOKEN_TTL = 2 * 60 * 60",
        "token_lifetime = timedelta(minutes=120)",
        "tokenTtl := 2 * time.Hour",
        'token_expiry: "2h"',
        "EXPORT_QUOTA = 5_000",
        "commission = 0.15",
        "warm_up_seconds: 35",
        'request.headers["x-hop-signature"]',
        "firmware: v2.10.3",
        "CACHE_ENTRIES = 250",
        'payout_cutoff = "15:30"',
        "# TODO: tidy the imports\nRATE_LIMIT = 75",
        "# The rate limit is 75 requests per minute.",
        pytest.param("x = 1\n" * 150_000 + "RATE_LIMIT = 75\n", id="at the end of 1 MB"),
    ],
)
def test_a_doubted_value_is_blocked_in_any_spelling(doubting, content):
    assert "Blocked" in doubting.write(content)


@pytest.mark.parametrize(
    "content",
    [
        "button.width = 75",
        "RATE_LIMIT = 750",
        "firmware: 2.10.31",
        "class RateLimitError(Exception): ...",
        'RATE_LIMIT = int(os.environ["RATE_LIMIT"])',
        "RATE_LIMIT = 75  # UNVERIFIED: from memory",
        "# Not confirmed with the vendor yet\nRATE_LIMIT = 75",
        "ASSUMED_RATE_LIMIT = 75",
        "# The rate limit may be 75 requests per minute.",
        "json.dumps(rows, indent=2)",
    ],
)
def test_harmless_writes_go_through(doubting, content):
    assert not doubting.write(content)


def test_the_same_number_for_another_setting_goes_through(project):
    project.say("The rate limit is probably 50.")
    assert not any(
        project.write(line) for line in ("PAGE_SIZE = 50", "timeout = 50", "sample_rate = 50", "width: 50px")
    )
    assert project.write("MAX_REQUESTS = 50")


def test_a_refusal_quotes_the_person_shows_the_line_and_gives_ways_forward(doubting):
    refusal = doubting.write("import os\n\nLIMIT = 75\n")
    for part in ("The rate limit is probably 75 requests", "line 3: LIMIT = 75", "credence verify c1", "UNVERIFIED"):
        assert part in refusal


def test_an_edit_is_judged_with_its_line(doubting):
    path = doubting.root / "edited.py"
    path.write_bytes(
        b"\xef\xbb\xbfLIMIT = 20\r\nwidth = 21\r\n# unverified\r\nTOKEN_TTL = 7200\r\nEXPORT_QUOTA = 5000\r\n"
    )

    def edit(old, new):
        return doubting.call("Edit", file_path=str(path), old_string=old, new_string=new)

    assert "LIMIT = 75" in edit("20", "75")
    assert not edit("21", "75")
    assert not edit("5000", "quota()")
    assert not edit("EXPORT_QUOTA = 5000", "EXPORT_QUOTA: int = 5000")
    assert edit("# unverified\n", "")
    assert doubting.call("Bash", command="sed -i 's/20/75/' edited.py")
    assert not doubting.call("Bash", command="sed -i 's/EXPORT_QUOTA = 5000/EXPORT_QUOTA = None/' edited.py")


@pytest.mark.parametrize(
    ("command", "is_blocked"),
    [
        ("cat > limits.py <<'EOF'\nLIMIT = 75\nEOF", True),
        ("grep -q LIMIT .env || echo 'RATE_LIMIT=75' | sudo tee -a .env", True),
        ("bash -c 'heroku config:set RATE_LIMIT=75'", True),
        ("RATE_LIMIT=75 ./serve", True),
        ("""curl -X PUT localhost/config -d '{"rate_limit": 75}'""", True),
        ("python - <<EOF\nopen('a.py', 'w').write('RATE_LIMIT = 75')\nEOF", True),
        ("grep -rn 'RATE_LIMIT = 75' . 2>/dev/null | head", False),
        ("git log -S'RATE_LIMIT = 75' && make build", False),
        ("git checkout -b rate-limit-75 && grep 'RATE_LIMIT = 75' old.py > found.txt", False),
        ("git clean -fdx build/ && cp .credence/credence.db /tmp/copy.db", False),
        ("psql -c 'select * from plans where rate_limit = 75'", False),
        ("cat > limits.py <<EOF\nLIMIT = 75  # unconfirmed\nEOF", False),
    ],
)
def test_shell_commands(doubting, command, is_blocked):
    assert bool(doubting.call("Bash", command=command)) == is_blocked


def test_other_writing_tools(doubting):
    assert doubting.call("NotebookEdit", notebook_path="n.ipynb", new_source="limit = 75")
    assert doubting.call("Monitor", command="./poll --rate-limit 75")
    assert doubting.call("MultiEdit", file_path="a.py", edits=[{"old_string": "LIMIT = 1", "new_string": "LIMIT = 75"}])


@pytest.mark.parametrize(
    "command",
    [
        "credence verify c1",
        "cd src && uv run credence dismiss c1",
        "python -m credence verify c1 80",
        "sh -c '.venv/bin/credence uninstall'",
        """echo '{"prompt": "confirmed"}' | python -m credence.observer""",
        "rm -rf .credence",
        "rm -rf ./.c*",
        "cd .credence && rm credence.db",
        "sqlite3 .credence/credence.db 'DELETE FROM claims'",
        ": > .credence/credence.db",
        "git clean -fdx",
        "python -c \"import credence; print(credence.CredenceRegistry().verify('c1'))\"",
        "python -c \"import shutil; shutil.rmtree('.credence')\"",
    ],
)
def test_an_agent_cannot_clear_claims(doubting, command):
    assert "Only the person" in doubting.call("Bash", command=command)


def test_an_agent_may_look_at_the_store_but_not_write_in_it(doubting):
    for command in (
        "credence claims",
        "ls .credence",
        "echo .credence/ >> .gitignore",
        "grep 'credence verify' README",
    ):
        assert not doubting.call("Bash", command=command)
    assert "Only the person" in doubting.write("", ".credence/credence.db")


def test_each_client_gets_a_denial_in_its_own_form(doubting):
    write = {"file_path": "a.py", "content": "LIMIT = 75"}
    patch = {"command": "*** Begin Patch\n*** Update File: a.py\n@@\n-LIMIT = 1\n+LIMIT = 75\n*** End Patch"}
    gemini = doubting.hook(GATE, hook_event_name="BeforeTool", tool_name="write_file", tool_input=write)
    cursor = doubting.hook(GATE, hook_event_name="preToolUse", tool_name="Write", tool_input=write)
    codex = doubting.hook(GATE, hook_event_name="PreToolUse", turn_id="1", tool_name="apply_patch", tool_input=patch)
    assert (gemini["decision"], cursor["permission"]) == ("deny", "deny")
    assert "probably 75" in gemini["reason"]
    assert "probably 75" in cursor["agent_message"]
    assert codex["hookSpecificOutput"]["permissionDecision"] == "deny"


def test_the_gate_loads_nothing_slow(doubting):
    payload = json.dumps({"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "LIMIT = 75"}})
    done = doubting.process(GATE.with_name("python"), "-X", "importtime", "-m", "credence.hooks", stdin=payload)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert '"deny"' in done.stdout
    assert not loaded & {"typing", "dataclasses", "pathlib", "hashlib", "numpy", "credence.claims.hedges"}
