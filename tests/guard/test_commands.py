import ast
import json
import re

import pytest
import yaml
from support import ROOT, read_lines, write_lines

from credence.agents.install import hooks_for
from credence.data.remarks import read_remarks

LIMIT = "The rate limit is probably 50."
FILES = {
    "claude": ".claude/settings.local.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "cursor": ".cursor/hooks.json",
}


@pytest.mark.parametrize("client", FILES)
def test_install_merges_repeats_is_proved_and_is_undone(project, client):
    theirs = [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./credence-gate-notify.sh é"}]}]
    before = {"version": 1, "env": {"A": "1"}, "hooks": {"PreToolUse": theirs, "Stop": []}}
    path = project.root / FILES[client]
    path.parent.mkdir()
    path.write_text(json.dumps(before), encoding="utf-8-sig")
    path.chmod(0o640)
    assert "no client" in project.credence("doctor", status=1).stdout
    project.credence("install", client)
    once = path.read_bytes()
    assert "Already" in project.credence("install", client).stdout
    assert path.read_bytes() == once
    assert "was blocked" in project.credence("doctor").stdout
    assert not project.claims("--all")
    project.credence("uninstall", client)
    assert (json.loads(path.read_text()), path.stat().st_mode & 0o777) == (before, 0o640)


def test_settings_that_cannot_be_read_are_left_alone(project):
    path = project.root / FILES["claude"]
    path.parent.mkdir()
    path.write_text('{"model": "x",}')
    assert "not valid JSON" in project.credence("install", status=1).stderr
    assert path.read_text() == '{"model": "x",}'


def test_the_plugin_has_the_hooks_that_install_writes():
    wanted = hooks_for("claude", "credence-gate", "credence-observer")
    assert json.loads((ROOT / "plugin/hooks/hooks.json").read_text()) == {"hooks": wanted}


def test_the_demo_shows_blocks_and_leaves_nothing(project):
    del project.env["CREDENCE_GHOST"]
    outcomes = re.findall(r"Agent writes: (.*)\n.*(Blocked|goes through)", project.credence("demo").stdout)
    assert [outcome == "Blocked" for _, outcome in outcomes] == [False, True, True, False, True]
    assert not project.store.parent.exists()


def test_history_stats_and_feedback(project, tmp_path):
    project.say(LIMIT, "The retry delay is maybe 45 seconds.")
    assert "no block" in project.credence("feedback", "1", status=1).stderr
    project.write("RATE_LIMIT = 50")
    project.write("RETRY_DELAY = 45")
    assert "c2" in project.credence("feedback", "2").stdout
    assert "c1" in project.credence("feedback", "1").stdout
    project.credence("dismiss", "c2")
    assert not project.write("RETRY_DELAY = 45")
    events = [event["event"] for event in json.loads(project.credence("history", "c2", "--json").stdout)]
    assert events == ["registered", "blocked", "feedback", "dismissed"]
    counts = json.loads(project.credence("stats", "--json").stdout)
    assert counts | {"unconfirmed": 1, "dismissed": 1, "blocks": 2, "rated noise": 1} == counts
    (tmp_path / "rated.jsonl").write_text(project.credence("feedback", "--export").stdout)
    assert [remark.label for remark in read_remarks([tmp_path / "rated.jsonl"])] == ["hedged", "settled"]
    assert "no claim “c9”" in project.credence("verify", "c9", status=1).stderr


def test_scan_reads_code_and_prose_in_three_formats(project):
    project.say(LIMIT, "The label fee is maybe 3.5%.", "checked the invoice, the fee is 4%")
    (project.root / "a b.py").write_text("RATE_LIMIT = 50\nLABEL_FEE = 0.035\nFEE = 0.04\n")
    (project.root / "notes.md").write_text("Their rate limit is 50.\n\nThe rate limit is probably 50.\n")
    (project.root / "ignored.py").write_text("RATE_LIMIT = 50\n")
    (project.root / ".gitignore").write_text("ignored.py\n")
    found = json.loads(project.credence("scan", "--format", "json", status=1).stdout)
    assert [(one["path"], one["line"], one["tier"]) for one in found] == [
        ("a b.py", 1, "unverified"),
        ("a b.py", 2, "high risk"),
        ("notes.md", 1, "unverified"),
        ("notes.md", 3, "check"),
    ]
    assert "a b.py:2:13: high risk" in project.credence("scan", "a b.py", status=1).stdout
    results = json.loads(project.credence("scan", "--format", "sarif", status=1).stdout)["runs"][0]["results"]
    assert [one["level"] for one in results] == ["warning", "error", "warning", "note"]
    assert results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b.py"
    assert "gone.py" in project.credence("scan", "gone.py", status=1).stderr


def test_the_commit_hook_judges_what_is_staged(project):
    commit = ("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a")
    hook, theirs = project.root / ".git/hooks/pre-commit", "#!/bin/sh\necho theirs\n"
    hook.write_text(theirs)
    project.credence("install", "git")
    project.say(LIMIT)
    (project.root / "a.py").write_text("RATE_LIMIT = 50\n")
    project.process("git", "add", "a.py")
    (project.root / "a.py").write_text("RATE_LIMIT = None\n")
    assert "a.py:1" in project.process(*commit, status=1).stderr
    assert "theirs" in project.process(*commit, "-a").stderr
    project.credence("uninstall", "git")
    assert hook.read_text() == theirs


def test_annotations_stay_comments_and_go_only_where_one_may(project):
    project.say("The rate limit is probably 50 */ --> ?> \\u000a coding: x \u2028 \\")
    files = {
        "a.py": '\ufeffif x:\r\n    RATE_LIMIT = 50\r\nTEXT = """\r\nrate_limit = 50\r\n"""\r\n',
        "a.c": "#define RATE_LIMIT 50\n",
        "a.css": ":root {\n  --rate-limit: 50;\n}\n",
        "a.sql": "SET rate_limit = 50;\n",
        "a.md": "The rate limit is 50.\n",
        "a.yaml": "rate_limit: 50\nscript: |\n  RATE_LIMIT=50\n",
        "a.json": '{"rate_limit": 50}\n',
    }
    for name, text in files.items():
        (project.root / name).write_bytes(text.encode())
    for added in (6, 0):
        assert (
            f"Annotated {added}; no comment can safely go above 3"
            in project.credence("scan", "--annotate", status=1).stderr
        )
    now = {name: (project.root / name).read_bytes().decode() for name in files}
    assert ast.dump(ast.parse(now["a.py"][1:])) == ast.dump(ast.parse(files["a.py"][1:]))
    assert now["a.py"].startswith("\ufeffif x:\r\n    # UNVERIFIED")
    assert now["a.py"].count("\n") == now["a.py"].count("\r\n")
    assert yaml.safe_load(now["a.yaml"]) == yaml.safe_load(files["a.yaml"])
    assert now["a.json"] == files["a.json"]
    assert (now["a.c"][:2], now["a.sql"][:2], now["a.css"].count("*/"), now["a.md"].count("-->")) == ("//", "--", 1, 1)
    assert "\\" not in now["a.c"]


def test_the_measurements_run(project, tmp_path):
    rows = read_lines(ROOT / "evals/gate/validation/services.jsonl")
    right, mislabelled = rows[0], {**rows[1], "expect": "allow"}
    done = project.credence("bench", "scenarios", write_lines(tmp_path / "s.jsonl", [right, mislabelled]), "--json")
    assert json.loads(done.stdout)["wrong"]["models off"] == [mislabelled["id"]]
    timings = json.loads(project.credence("bench", "guard", "--runs", "2", "--claims", "3", "--json").stdout)["timings"]
    assert all(0 < row["p50"] <= row["p99"] for row in timings)
