import json
import sys
from pathlib import Path

import pytest
from support import ROOT, credence, read_lines, write_lines
from vendors import KEYS

from credence import ContextManager, CredenceError, CredenceMemory, CredenceRegistry, HandoffMonitor

LIMIT = "The rate limit is probably 50 requests a minute."


@pytest.fixture
def registry(tmp_path):
    return CredenceRegistry(tmp_path / "claims.db")


def test_a_turn_registers_briefs_enforces_and_scans(registry):
    systems = []

    def backend(system, messages):
        systems.append(system)
        return "The rate limit is 50 requests a minute." if "?" in messages[-1]["content"] else "That may be so."

    manager = ContextManager(backend, registry=registry, session_id="a", system_prompt="Be brief.")
    turns = [manager.chat(text) for text in (LIMIT, "Tidy the imports.", "What is the rate limit?")]
    assert all(system.startswith("Be brief.") and LIMIT in system for system in systems)
    assert (
        [turn.enforcement_active for turn in turns[1:]] == ["never give" in one for one in systems[1:]] == [False, True]
    )
    assert [(turn.j_score, len(turn.findings)) for turn in turns[1:]] == [(0, 0), (1, 1)]
    assert not registry.get_all("b")
    manager.chat("Checked their docs, the rate limit is 50.")
    assert not manager.chat("What is the rate limit?").findings


def test_old_turns_are_compressed_and_keep_their_doubt(registry):
    sent = []
    manager = ContextManager(lambda *request: sent.append(request) or "Done.", registry=registry, context_tokens=150)
    results = [manager.chat(text) for text in (LIMIT, *["Please tidy the wording of that long paragraph."] * 20)]
    system, messages = sent[-1]
    assert any(result.compressed for result in results)
    assert len(messages) < 20 < len(manager.messages)
    assert "50 requests a minute (unconfirmed)" in system


def test_a_failed_turn_loses_nothing(registry, vendor, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test")
    vendor.replies = ["refuse", 429, "Noted."]
    manager = ContextManager("anthropic:large", registry=registry, base_url=vendor.url)
    with pytest.raises(CredenceError, match="refusal"):
        manager.chat(LIMIT)
    assert (manager.messages, len(registry.list_uncertain())) == ([], 1)
    assert manager.chat(LIMIT).response == "Noted."
    assert (len(manager.messages), len(registry.list_uncertain())) == (2, 1)


def test_a_new_session_inherits_each_status(registry):
    limit, fee = registry.register("The rate limit is 50.", "old"), registry.register("The fee is 3%.", "old")
    registry.register("The port is 8443.", "other")
    registry.verify(fee)
    memory = CredenceMemory(registry)
    memory.snapshot("old", project="shop")
    assert "rate limit is 50" in memory.recall("shop", "new").system_block
    assert {one["id"]: one["status"] for one in registry.get_all("new")} == {limit: "unconfirmed", fee: "confirmed"}
    registry.observe("I checked the docs: the rate limit is 50.", "new")
    assert not registry.list_uncertain("old")
    assert not memory.recall("nothing").claims


def test_a_doubt_outlasts_confident_agents(registry):
    monitor = HandoffMonitor(registry)
    assert "50 requests a minute (unconfirmed)" in monitor.handoff(LIMIT, "Build a client.")
    brief = monitor.handoff("I verified it: the rate limit is 50 requests a minute.", agent="builder")
    assert "50 requests a minute (unconfirmed)" in brief
    assert [claim["status"] for claim in registry.get_all()] == ["unconfirmed"]


@pytest.mark.parametrize("name", ["anthropic", "openai", "langgraph"])
def test_the_examples_run(vendor, name):
    vendor.replies = [LIMIT, "The rate limit is 50 requests a minute.", "Here is the client."]
    env = {**KEYS, "ANTHROPIC_BASE_URL": vendor.url, "OPENAI_BASE_URL": vendor.url, "CREDENCE_GHOST": "off"}
    done = credence(ROOT / f"examples/handoff_{name}.py", "large", command=sys.executable, env=env)
    assert "50 requests a minute (unconfirmed)" in done.stdout


def test_audit_finds_the_lost_doubt_and_the_writes(project, tmp_path):
    lines = read_lines(Path(__file__).with_name("claude_code_transcript.jsonl"))
    write = {
        "type": "tool_use",
        "id": "x",
        "name": "Write",
        "input": {"file_path": "b.py", "content": "RATE_LIMIT = 50"},
    }
    path = write_lines(tmp_path / "t.jsonl", [*lines, {"type": "assistant", "message": {"content": [write]}}])
    result = json.loads(project.credence("audit", path, "--json").stdout)
    assert (result["compactions"][0]["lost"][0]["value"], result["compactions"][0]["lost"][0]["fate"]) == (
        "50 per minute",
        "stated as fact",
    )
    assert [(one["after_compactions"], one["was_refused"]) for one in result["written"]] == [(0, True), (1, False)]
    assert "Written after compaction 1" in project.credence("audit", path).stdout
    assert not project.store.exists()
    assert "not a Claude Code" in project.credence("audit", ROOT / "evals/remarks/facts.jsonl", status=1).stderr
