import json
import resource
import shutil
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from project import GATE, OBSERVER

from credence.store.repair import check

LIMIT = "The rate limit is probably 50."
WRITE = {"hook_event_name": "PreToolUse", "tool_name": "Write", "tool_input": {"content": "RATE_LIMIT = 50"}}
KILLED = """
import os, signal
from credence.agents.hook import main
from credence.store.registry import Registry

def die(self, recent):
    os.kill(os.getpid(), signal.SIGKILL)

Registry.remember = die
main()
"""


def sql(project, statement):
    with closing(sqlite3.connect(project.store)) as connection, connection:
        connection.execute(statement)


def many(count):
    return json.dumps(
        {"prompt": "\n".join(f"The quota of tenant{n} is probably {n + 100} jobs." for n in range(count))}
    )


def test_32_prompts_at_once_on_first_use(project):
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(project.say, (f"The limit of service{n} is probably {100 + n}." for n in range(32))))
    assert len(project.claims()) == check(str(project.store)) == 32


def test_a_kill_in_mid_write_leaves_the_store_whole(project):
    project.say(LIMIT)
    project.process(sys.executable, "-c", KILLED, stdin=many(1500), status=-signal.SIGKILL)
    assert project.store.with_name("credence.db-journal").exists()
    assert project.write("RATE_LIMIT = 50")
    assert check(str(project.store)) == 2


def test_a_full_disk_is_said_loses_nothing_and_still_blocks(project):
    def no_room(size):
        return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    project.say(LIMIT)
    done = project.process(OBSERVER, stdin=many(300), preexec_fn=no_room(project.store.stat().st_size))
    assert "free space" in json.loads(done.stdout)["systemMessage"]
    answer = json.loads(project.process(GATE, stdin=json.dumps(WRITE), preexec_fn=no_room(0)).stdout)
    assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert "could not log" in answer["systemMessage"]
    assert len(project.claims()) == check(str(project.store)) == 1


@pytest.mark.parametrize("program", [GATE, OBSERVER])
@pytest.mark.parametrize(
    "stdin",
    ["", "{", "[]", "{}", '{"hook_event_name": "New"}', '{"tool_name": "Write", "tool_input": 3}', '{"prompt": 1}'],
)
def test_bad_input_neither_blocks_nor_passes_in_silence(project, program, stdin):
    answer = json.loads(project.process(program, stdin=stdin).stdout)
    assert "credence" in answer["systemMessage"].lower()
    assert "permissionDecision" not in answer.get("hookSpecificOutput", {})


def test_an_unknown_flag_is_said_and_the_gate_still_works(project):
    project.say(LIMIT)
    done = project.process(GATE, "--strict", stdin=json.dumps(WRITE))
    assert "--strict" in done.stderr
    assert '"deny"' in done.stdout


def test_every_payload_that_the_real_client_sends_is_understood(project):
    hooked = ("UserPromptSubmit", "PreToolUse", "PostToolUse", "SessionStart", "SubagentStart", "PreCompact")
    for line in Path(__file__).with_name("claude_code_payloads.jsonl").read_text().splitlines():
        payload = json.loads(line)["payload"]
        done = project.process(GATE, stdin=json.dumps(payload))
        assert not done.stderr
        assert ("nothing to do" in done.stdout) == (payload["hook_event_name"] not in hooked)
    assert project.statuses() == dict.fromkeys(("50 per minute", "3 retries", "75"), "unconfirmed")


def test_a_moved_project_keeps_its_claims_and_a_moved_python_is_said(project, tmp_path):
    project.credence("install")
    project.say(LIMIT)
    old, project.root = project.root, Path(shutil.move(project.root, tmp_path / "moved"))
    settings = project.root / ".claude/settings.local.json"
    command = json.loads(settings.read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    payload = json.dumps({**WRITE, "cwd": str(old)})
    assert '"deny"' in project.process("sh", "-c", command, stdin=payload).stdout
    broken = project.process("sh", "-c", f"/gone{command}", stdin=payload)
    assert "credence install" in json.loads(broken.stdout)["systemMessage"]
    settings.write_text(settings.read_text().replace(sys.executable.rpartition("/")[0], "/gone"))
    assert "FAIL" in project.credence("doctor", status=1).stdout


@pytest.mark.parametrize("content", [b"", b"not a database" * 100])
def test_a_corrupt_store_asks_the_person_and_can_be_mended(project, content):
    project.say(LIMIT)
    project.store.write_bytes(content)
    answer = project.hook(GATE, **WRITE)["hookSpecificOutput"]
    assert answer["permissionDecision"] == "ask"
    assert "credence doctor --repair" in answer["permissionDecisionReason"]
    assert not project.call("Bash", command="ls")
    assert "damaged" in project.process(OBSERVER, stdin=json.dumps({"prompt": LIMIT})).stdout
    project.credence("doctor", "--repair")
    assert [path.read_bytes() for path in project.store.parent.glob("*.damaged-*")] == [content]
    project.say(LIMIT)
    assert project.write("RATE_LIMIT = 50")


def test_an_altered_log_is_found_and_repair_keeps_the_claims(project):
    project.say(LIMIT, "The fee is maybe 3%.")
    sql(project, "UPDATE events SET actor = 'agent' WHERE seq = 2")
    assert "altered at event 2" in project.credence("doctor", status=1).stdout
    before = project.claims()
    assert "Recovered 2 claims" in project.credence("doctor", "--repair").stdout
    assert project.claims() == before


@pytest.mark.parametrize(("pragma", "cause"), [("user_version = 99", "newer"), ("application_id = 0", "another")])
def test_a_store_that_is_not_ours_to_change_is_left_alone(project, pragma, cause):
    project.say(LIMIT)
    sql(project, f"PRAGMA {pragma}")
    before = project.store.read_bytes()
    assert cause in project.credence("doctor", "--repair", status=1).stderr
    assert project.store.read_bytes() == before


def test_a_store_of_format_1_opens_whole(project):
    project.store.parent.mkdir()
    with closing(sqlite3.connect(project.store)) as connection:
        connection.executescript(Path(__file__).with_name("format-1.sql").read_text())
    assert project.statuses() == {"50": "corrected", "2 hours": "unconfirmed", "100": "confirmed"}
    assert check(str(project.store)) == 4
    assert project.write("TOKEN_TTL = 7200")


def test_decay_ranks_and_makes_stale_but_never_clears(project):
    project.say(LIMIT, "The label price is maybe $0.42.")
    project.credence("verify", "c2")
    sql(project, "UPDATE claims SET changed = changed - 3000 * 86400")
    assert [(one["confidence"], one["stale"]) for one in project.claims()] == [(0, False), (0, True)]
    assert project.write("RATE_LIMIT = 50")
    assert not project.write("LABEL_PRICE = 0.42")
    (project.root / "a.py").write_text("RATE_LIMIT = 50\nLABEL_PRICE = 0.42\n")
    found = json.loads(project.credence("scan", "--json", status=1).stdout)
    assert [one["tier"] for one in found] == ["high risk", "check"]


def test_the_variables(project, tmp_path):
    project.env |= {"CREDENCE_DB": str(tmp_path / "new/all.db"), "CREDENCE_SESSION_ID": "a", "CREDENCE_NO_LOG": "1"}
    project.env["CREDENCE_MAX_CONSTRAINTS"] = "1"
    assert "The fee is maybe 3%" in project.say(LIMIT, "The fee is maybe 3%.")["systemMessage"]
    assert project.write("RATE_LIMIT = 50")
    assert json.loads(project.credence("stats", "--json").stdout)["blocks"] == 0
    assert "Only the person" in project.write("", tmp_path / "new/all.db")
    assert not project.write("", tmp_path / "new/all.db.md")
    project.env["CREDENCE_SESSION_ID"] = "b"
    assert not project.write("RATE_LIMIT = 50")
    project.say(LIMIT)
    del project.env["CREDENCE_SESSION_ID"]
    assert [claim["session"] for claim in project.claims()] == ["a", "b"]
    assert not project.store.exists()
