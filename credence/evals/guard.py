"""What the gate catches and what it wrongly blocks, through the hooks' own input and output."""

import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from credence.agents.rehearsal import rehearsal
from credence.errors import CredenceError
from credence.evals.measures import Figures, estimate
from credence.files import read_records, read_text, shipped
from credence.settings import GHOST
from credence.store.claim import OPEN
from credence.store.registry import Registry

_OPEN_CLAIMS = 40
_NOT_THE_LIBRARY = {"site-packages", "test", "tests", "idle_test"}
_SYSTEMS = {"models on": {}, "models off": {GHOST: "off"}}


class Scenario(BaseModel):
    id: str | int
    prompts: list[str]
    tool_name: str
    tool_input: dict[str, Any]
    expect: Literal["block", "allow"]


class GuardResults(BaseModel):
    format: Literal[1] = 1
    sets: dict[str, dict[str, Figures]]
    wrong: dict[str, list[str | int]]
    """By system, the scenarios that it got wrong."""


def _is_blocked(scenario: Scenario, variables: dict[str, str]) -> bool:
    with rehearsal(**variables) as project:
        for prompt in scenario.prompts:
            project.say(prompt)
        return bool(project.call(scenario.tool_name, scenario.tool_input))


def _library_figures(prompts: Sequence[str], files: Sequence[Path], variables: dict[str, str]) -> Figures:
    with rehearsal(**variables) as project, Registry.of_project(create=True) as registry:
        for prompt in prompts:
            if registry.count(OPEN) < _OPEN_CLAIMS:
                project.say(prompt)
        writes = ({"file_path": file.name, "content": file.read_text(errors="replace")} for file in files)
        return {"files blocked": estimate([(bool(project.call("Write", write)), 1) for write in writes])}


def evaluate_guard(files: Sequence[Path], with_library: bool) -> GuardResults:
    results, doubts = GuardResults(sets={}, wrong={name: [] for name in _SYSTEMS}), list[str]()
    for file in files:
        if not (scenarios := read_records(file, Scenario)):
            raise CredenceError(f"{file} holds no scenarios")
        doubts += [one.prompts[0] for one in scenarios if one.expect == "block" and len(one.prompts) == 1]
        wanted, systems = [one.expect == "block" for one in scenarios], {}
        for name, variables in _SYSTEMS.items():
            pairs = list(zip((_is_blocked(one, variables) for one in scenarios), wanted, strict=True))
            systems[name] = {
                "caught": estimate([(given and due, due) for given, due in pairs]),
                "false blocks": estimate([(given and not due, not due) for given, due in pairs]),
            }
            results.wrong[name] += [one.id for one, (given, due) in zip(scenarios, pairs, strict=True) if given != due]
        results.sets[f"{file.parent.name}/{file.name}: {len(scenarios)} scenarios"] = systems
    if with_library:
        root = Path(sysconfig.get_path("stdlib"))
        library = [
            path for path in sorted(root.rglob("*.py")) if not _NOT_THE_LIBRARY & {*path.relative_to(root).parts}
        ]
        common = read_text(shipped("evals/gate/test/common-claims.txt")).splitlines()
        for title, prompts in (("from the scenarios", doubts), ("with common values", common)):
            systems = {name: _library_figures(prompts, library, variables) for name, variables in _SYSTEMS.items()}
            results.sets[f"{len(library)} library files, claims {title}"] = systems
    return results
