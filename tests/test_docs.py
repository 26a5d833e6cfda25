import re
import sys

import pytest
from support import ROOT


@pytest.mark.parametrize("page", ["compress", "library", "ghost", "ledger"])
def test_the_python_examples_run(project, page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    assert project.process(sys.executable, "-c", "\n".join(examples)).stdout
