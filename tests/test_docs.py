import re
import shlex
import sys

import pytest
from support import ROOT
from typer.main import get_command

from credence.cli import app


@pytest.mark.parametrize("page", ["compress", "library", "ghost", "ledger"])
def test_the_python_examples_run(project, page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    assert project.process(sys.executable, "-c", "\n".join(examples)).stdout


PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_command_shown_is_one_that_exists(page):
    """Most train or publish, and are run by other tests on small models. Here their words and options are parsed."""
    blocks = "".join(re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)).replace("\\\n", "")
    for line in re.findall(r"(?:^|&& |-m |model )credence ([^#&>|\n]+)", blocks, re.M):
        command, words = get_command(app), shlex.split(line)
        while words and words[0] in getattr(command, "commands", ()):
            command = command.commands[words.pop(0)]
        assert command.name or not words, line
        assert command.make_context("credence", words).params is not None


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
