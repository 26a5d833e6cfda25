"""The wheel with no extras, in an environment of its own, away from the checkout."""

import json
import subprocess
import sys
import venv

from project import Project
from support import CREDENCE, ROOT


def test_the_plain_install_works_without_torch(wheel, tmp_path):
    venv.create(tmp_path / "env")
    scripts, project = tmp_path / "env/bin", Project(tmp_path / "shop", CREDENCE_GHOST="", PYTHONPATH="")
    install = ["-m", "pip", "--python", scripts / "python", "install", "-q", "--no-compile", wheel]
    subprocess.run([sys.executable, *install], check=True)
    project.process(scripts / "python", "-c", "import importlib.util as u; assert not u.find_spec('torch')")

    def run(*args, **options):
        return project.process(scripts / CREDENCE.name, *args, **options)

    assert "Blocked" in run("demo").stdout
    assert project.process(scripts / "credence-ghost", "The carrier takes 40 parcels per batch").stdout[:5] == "ghost"
    chat = json.dumps({"id": 1, "messages": [{"role": "user", "content": "The limit is probably 50."}]})
    assert "(unconfirmed)" in run("compress", "--jsonl", "-", stdin=chat).stdout
    run("data", "build", "--n", 30, "--out", "data")
    assert "train.jsonl" in run("publish", "data", "me/triples", "--dry-run").stdout
    run("install", "--served")
    assert "was blocked" in run("doctor").stdout
    assert "STALE" in project.process(scripts / "python", ROOT / "examples/vendor_review.py").stdout
    run("kaggle", "ghost", "--user", "me", "--source", "https://example.com/c.git")
    for command in (["pipeline"], ["ghost", "train"], ["compress", "--with", "adapter"]):
        assert 'pip install ".[train]"' in run(*command, stdin="hi", status=1).stderr
    assert 'pip install ".[api]"' in run("compress", "--with", "openai:large", stdin="hi", status=1).stderr
