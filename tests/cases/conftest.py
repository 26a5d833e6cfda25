import pytest
from support import ROOT

from credence import build_tools, create_credence

CONFIG = ROOT / "examples/vendor_review.toml"


class Tools:
    """As an agent loop calls them: by descriptor, with a mapping."""

    def __init__(self, path, **options):
        facade = create_credence(ledger=path, **{"config": CONFIG, **options})
        self.handlers = {tool.name: tool.handler for tool in build_tools(facade)}

    def __getattr__(self, name):
        return lambda **arguments: self.handlers[name](arguments)

    def claim(self, key, value, entity="Acme", **more):
        return self.record_claim(entity=entity, key=key, value=value, **more)["claim"]["id"]

    def kinds(self, **more):
        return sorted(finding["kind"] for finding in self.list_findings(**more)["findings"])

    def decide(self, *basis):
        made = self.record_decision(decision="Choose Acme.", basis=list(basis))["decision"]["id"]

        def now():
            found = self.explain_decision(decision=made)["decision"]
            return (found["standing"], *(change["change"] for change in found["changes"]))

        return now


@pytest.fixture
def tools_as(project):
    return lambda **options: Tools(project.store, **options)


@pytest.fixture
def tools(tools_as):
    made = tools_as()
    made.resolve_entity(name="Acme", type="vendor")
    return made
