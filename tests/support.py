"""What several test files need."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CREDENCE = Path(sys.executable).with_name("credence")
# The real command, killed outright once a chosen method has written step 3 of a stage.
_KILLED = """
import os, signal, sys
from transformers import Trainer
from credence.cli import main

stage, method = sys.argv.pop(1), sys.argv.pop(1)
original = getattr(Trainer, method)

def then_die(self, *args, **kwargs):
    result = original(self, *args, **kwargs)
    if self.state.global_step == 3 and self.args.output_dir.endswith(stage):
        os.kill(os.getpid(), signal.SIGKILL)
    return result

setattr(Trainer, method, then_die)
main()
"""


def credence(*args, stdin="", status=0, env=None, command=CREDENCE):
    """Run the installed command in a real process."""
    done = subprocess.run([command, *map(str, args)], input=stdin, capture_output=True, text=True, env=env)
    assert done.returncode == status, done.stderr[-3000:]
    assert "Traceback" not in done.stderr
    return done


def killed_at_step_3(stage, method, *args):
    killed = subprocess.run([sys.executable, "-c", _KILLED, stage, method, *args], capture_output=True)
    assert killed.returncode == -signal.SIGKILL


def ghost(*args, setting="", **options):
    env = {**os.environ, "CREDENCE_GHOST": str(setting)}
    return credence(*args, env=env, command=CREDENCE.with_name("credence-ghost"), **options)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
