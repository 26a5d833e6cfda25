"""A case as one HTML page that needs no other file."""

import time

from jinja2 import Environment, PackageLoader

from credence.cases import audit, decisions, findings, obligations, oversight, overview
from credence.cases.claims import described
from credence.cases.facade import Credence
from credence.store.claim import timestamp


def render_report(facade: Credence, name: str, witness: audit.Checkpoint | None = None) -> str:
    """All of it from one moment, and nothing left out."""
    with facade.opened(name, as_it_is=True) as case:
        chain = audit.verify_chain(case, witness)
    # A broken log is evidence, and is not written to.
    with facade.opened(name, as_it_is=chain["verdict"] == "broken") as case:
        page = {
            "index": overview.get_index(case),
            "names": {one.id: one.data["name"] for one in case.records.all("entity")},
            "claims": {claim.id: described(case, claim) for claim in case.claims("1 ORDER BY entity, key, number")},
            "decisions": decisions.list_decisions(case, -1)["decisions"],
            "findings": findings.list_findings(case, "all", -1)["findings"],
            "obligations": obligations.list_obligations(case, None, -1)["obligations"],
            "relations": [one.as_json() for one in case.records.all("relation", status=["active", "invalidated"])],
            "expectations": [one.as_json() for one in case.records.all("expectation")],
            "oversight": oversight.oversight_status(case),
        }
    pages = Environment(loader=PackageLoader("credence.cases", "."), autoescape=True, trim_blocks=True)
    return pages.get_template("report.html").render(name=name, made=timestamp(time.time()), chain=chain, **page)
