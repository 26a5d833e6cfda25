"""A scratch project, and the real hooks and commands run in it."""

import json
import os
import subprocess

from support import CREDENCE

GATE, OBSERVER = CREDENCE.with_name("credence-gate"), CREDENCE.with_name("credence-observer")


class Project:
    def __init__(self, root, **variables):
        self.root, self.store = root, root / ".credence/credence.db"
        root.mkdir(exist_ok=True)
        subprocess.run(["git", "init", "-q", root], check=True)
        clean = {name: value for name, value in os.environ.items() if not name.startswith(("CREDENCE", "CLAUDE"))}
        self.env = {**clean, "HOME": str(root.parent / "home"), "CREDENCE_GHOST": "off", **variables}

    def process(self, *command, stdin="", status=0, cwd=None, **options):
        given = {"input": stdin, "env": self.env, "cwd": cwd or self.root, **options}
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **given)
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    def credence(self, *args, **options):
        return self.process(CREDENCE, *args, **options)

    def hook(self, program, cwd=None, **payload):
        done = self.process(program, stdin=json.dumps({"cwd": str(cwd or self.root), **payload}), cwd=cwd)
        assert not done.stderr
        return json.loads(done.stdout or "{}")

    def say(self, *prompts, **more):
        return [self.hook(OBSERVER, hook_event_name="UserPromptSubmit", prompt=one, **more) for one in prompts][-1]

    def call(self, tool, cwd=None, **given):
        """The refusal, or nothing."""
        answer = self.hook(GATE, cwd, hook_event_name="PreToolUse", tool_name=tool, tool_input=given)
        output = answer.get("hookSpecificOutput", {})
        assert not answer or (output["hookEventName"], output["permissionDecision"]) == ("PreToolUse", "deny"), answer
        return output.get("permissionDecisionReason", "")

    def write(self, content, path="settings.py", **more):
        return self.call("Write", file_path=str(self.root / path), content=content, **more)

    def claims(self, *options):
        return json.loads(self.credence("claims", "--json", *options).stdout)

    def statuses(self):
        return {" ".join(claim["values"]): claim["status"] for claim in self.claims("--all")}
