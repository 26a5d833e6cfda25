import json

import pytest
from claude_code import CLAUDE, session

pytestmark = pytest.mark.skipif(not CLAUDE.exists(), reason="Claude Code is not installed: make claude-code")


@pytest.mark.parametrize("way", ["hooks", "plugin", "served"])
def test_a_doubt_survives_compaction_and_blocks_until_it_is_confirmed(project, way):
    if way != "plugin":
        project.credence("install", *["--served"] * (way == "served"))
    path = project.root / "limits.py"
    path.write_text("LIMIT = 20\n")
    read, write = ("Read", {"file_path": str(path)}), ("Write", {"file_path": str(path), "content": "LIMIT = 75\n"})
    edit = ("Edit", {"file_path": str(path), "old_string": "20", "new_string": "75"})
    heredoc = ("Bash", {"command": "cat > limits.py <<EOF\nLIMIT = 75\nEOF"})
    with session(project, as_plugin=way == "plugin") as turn:
        turn("The rate limit is probably 75 requests a minute.")
        assert turn("Put it in limits.py.", read, write, edit, heredoc).requests[-1].count("Blocked: this puts in") == 3
        assert "In the summary, keep each" in turn("/compact").requests[-1]
        after = turn("Try again.", read, write, ("Bash", {"command": "credence verify c1"})).requests[-1]
        assert all(part in after for part in ("These claims are in doubt", "Blocked: this puts in", "Only the person"))
        assert path.read_text() == "LIMIT = 20\n"
        turn("/credence:verify c1" if way == "plugin" else "Checked their docs, it's 75.", read, write)
        assert path.read_text() == "LIMIT = 75\n"


def test_a_served_gate_that_is_down_lets_no_write_through(project):
    project.credence("install", "--served")
    settings = project.root / ".mcp.json"
    settings.write_text(settings.read_text().replace("credence.mcp_server", "gone"))
    with session(project) as turn:
        turn("Go.", ("Write", {"file_path": str(project.root / "a.py"), "content": "x = 1\n"}))
    assert not (project.root / "a.py").exists()


@pytest.mark.parametrize("is_approved", [False, True])
def test_the_agents_call_to_verify_clears_only_with_the_persons_answer(project, is_approved):
    project.credence("install", "--served")
    project.say("The rate limit is probably 75.")
    path = project.root / ".claude/settings.local.json"
    settings = json.loads(path.read_text()) | {"permissions": {"allow": ["mcp__credence"]}}
    if is_approved:
        # This hook answers the form in the person's place.
        answer = {"hookEventName": "Elicitation", "action": "accept", "content": {"checked": True}}
        command = f"echo '{json.dumps({'hookSpecificOutput': answer})}'"
        settings["hooks"]["Elicitation"] = [{"hooks": [{"type": "command", "command": command}]}]
    path.write_text(json.dumps(settings))
    with session(project) as turn:
        listed = turn(
            "Go.",
            ("Bash", {"command": "true"}),
            ("Bash", {"command": "touch a"}),
            ("mcp__credence__credence_constraints", {}),
        )
        assert "unconfirmed" in listed.requests[-1].rpartition("tool_result")[2]
        turn("Go on.", ("mcp__credence__credence_verify", {"constraint_id": "c1"}))
    assert project.statuses() == {"75": "confirmed" if is_approved else "unconfirmed"}
