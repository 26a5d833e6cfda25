"""What several test files need."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CREDENCE = Path(sys.executable).with_name("credence")


def credence(*args, stdin="", status=0, env=None, command=CREDENCE):
    """Run the installed command in a real process."""
    done = subprocess.run([command, *map(str, args)], input=stdin, capture_output=True, text=True, env=env)
    assert done.returncode == status, done.stderr[-3000:]
    assert "Traceback" not in done.stderr
    return done


def ghost(*args, setting="", **options):
    env = {**os.environ, "CREDENCE_GHOST": str(setting)}
    return credence(*args, env=env, command=CREDENCE.with_name("credence-ghost"), **options)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
