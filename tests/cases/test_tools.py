import json
import sqlite3
from contextlib import closing

import pytest

from credence import CredenceError, create_credence
from credence.cases import ChatJudge, Ledger, RulesEngine


def test_resolving_finds_or_creates_and_old_references_outlive_a_merge(tools):
    assert not tools.resolve_entity(name=" ACME ")["created"]
    other = tools.resolve_entity(name="Acme Ltd", type="vendor", aliases=["A Ltd"])["entity"]["id"]
    tools.resolve_entity(name="Hostly")
    tools.claim("uptime", 99.95)
    low = tools.claim("uptime", 99.5, other)
    objection = tools.list_findings()["findings"][0]["id"]
    decision = tools.decide(low, {"id": objection, "role": "contradicts"})
    tools.record_expectation(entity=other, key="soc2")
    for name in ("Acme", other):
        tools.record_relation(subject=name, predicate="uses", object="Hostly", asserted_by=name)
    tools.merge_entities(keep="Acme", merge=other)
    assert {tools.resolve_ref(ref=ref)["item"]["name"] for ref in (other, "a ltd", "vendor:Acme Ltd")} == {"Acme"}
    assert tools.kinds() == ["conflict", "rule"]
    assert decision() == ("STALE", "support_contested")
    (relation,) = tools.list_relations(entity=other)["relations"]
    assert (relation["asserted_by"], relation["known_predicate"]) == (["Acme", other], False)
    assert [one["name"] for one in tools.search_entities(query="ltd")["entities"]] == ["Acme"]
    tools.claim("soc2", True, other)
    assert tools.get_index()["pending_expectations"] == 0


def test_cases_are_apart_and_a_mistyped_one_is_no_empty_case(tools):
    tools.open_case(case="other", title="Other")
    claim = tools.claim("uptime", 99.95)
    assert tools.list_claims(case="other")["total"] == 0
    assert tools.get_index(case="other")["cases"] == ["default", "other"]
    with pytest.raises(CredenceError, match="no claim or relation"):
        tools.invalidate_claim(case="other", claim=claim, reason="x")
    with pytest.raises(CredenceError, match="no case “ohter”"):
        tools.next_steps(case="ohter")


def test_one_fact_is_one_claim_and_two_values_conflict(tools, tools_as):
    first = tools.claim("Annual price", 1200, asserted_by="buyer")
    again = tools_as(actor="agent:second").record_claim(entity="acme", key="annual_price", value="1200")["claim"]
    assert (again["id"], again["asserted_by"]) == (first, ["buyer", "agent:second"])
    (finding,) = tools.record_claim(entity="Acme", key="annual_price", value=1500)["findings"]
    assert finding["kind"] == "conflict"
    tools.invalidate_claim(claim=first, reason="Last year's.")
    assert (tools.kinds(), tools.kinds(status="resolved")) == ([], ["conflict"])
    assert [tools.list_claims(show=show)["total"] for show in ("standing", "all")] == [1, 2]
    tools.claim("region", "EU"), tools.claim("region", "US")
    assert tools.kinds() == []


def test_an_absence_is_not_a_gap(tools):
    assert tools.record_absence(entity="Acme", key="soc2", uri="trust-page")["findings"][0]["rule"] == "no-audit"
    denied = tools.claim("iso27001", "denied")
    assert tools.kinds() == ["rule"]
    tools.invalidate_claim(claim=denied, reason="Granted since."), tools.claim("iso27001", "Yes")
    assert tools.kinds() == []
    tools.claim("uptime", 99.95, status="assumed")
    tools.claim("annual_price", 1), tools.claim("annual_price", 2)
    (row,) = tools.get_matrix(view="comparison")["rows"]
    assert [cell["state"] for cell in row["cells"].values()] == ["known", "contested", "absent"]
    gaps = {gap["key"]: gap["reason"] for gap in tools.check_coverage(min_status="reported")["gaps"]}
    assert gaps == {"uptime": "below reported", "annual_price": "contested", "notice_days": "missing"}
    tools.claim("soc2", False)
    assert tools.kinds() == ["conflict", "conflict"]


def test_an_expectation_is_pending_until_a_claim_meets_it(tools):
    tools.record_expectation(entity="Acme", key="soc2", value=True, due="2001-01-01")

    def pending():
        return [step["overdue"] for step in tools.next_steps()["steps"] if step["step"] == "expectation"]

    tools.record_absence(entity="Acme", key="soc2"), tools.claim("soc2", False)
    assert pending() == [True]
    met = tools.claim("soc2", True)
    assert pending() == []
    tools.invalidate_claim(claim=met, reason="It expired.")
    assert pending() == [True]


@pytest.mark.parametrize(
    ("stance", "accepted"), [("cited", False), ("contradicts", False), (None, True), ("Supports", True)]
)
def test_verified_is_refused_when_all_evidence_declines(tools, stance, accepted):
    source = tools.add_source(uri="sla.pdf", source_kind="document", title="SLA")["source"]["id"]
    given = {"status": "verified", "source": source, "page": 3, "box": [0, 0, 1.5, 2], "stance": stance}
    if not accepted:
        with pytest.raises(CredenceError, match="status: it cannot be verified"):
            tools.claim("uptime", 99.95, **given)
        assert tools.list_claims(show="all")["total"] == 0
        return
    (evidence,) = tools.resolve_ref(ref=tools.claim("uptime", 99.95, **given))["item"]["evidence"]
    assert (evidence["stance"], evidence["uri"], evidence["page"]) == ((stance or "unstated").lower(), "sla.pdf", 3)


def test_what_is_missing_is_said_to_be(project):
    ledger = create_credence(
        ledger=Ledger(project.store),
        rules=RulesEngine([{"id": "r", "key": "fee", "op": ">", "value": 5, "message": "dear"}]),
    )
    assert ledger.verify_chain()["verdict"] == "indeterminate"
    assert not project.store.exists()
    found = ledger.record_claim("fee", "about nine", status="verified")["findings"]
    assert sorted(one["kind"] for one in found) == ["unchecked", "unsupported"]
    assert ledger.check_coverage()["covered"] is None
    assert ledger.list_intervention_points()["points"] == []
    scan = ledger.scan_contradictions()
    assert (scan["scanned"], "No judge" in scan["message"], "contradictions" in scan) == (False, True, False)
    assert ledger.record_decision("Go.")["decision"]["standing"] == "INDETERMINATE"
    assert len(ledger.check_stale_decisions()["indeterminate"]) == 1
    first, second = (ledger.create_snapshot()["snapshot"]["id"] for _ in range(2))
    assert ledger.diff_snapshots(first, second)["agent_changed"] is None


def test_a_dismissal_is_a_machines_and_covers_only_what_it_saw(tools, tools_as, project):
    tools.claim("annual_price", 1), tools.claim("annual_price", 2)
    finding = tools.list_findings()["findings"][0]["id"]
    assert not tools.dismiss_finding(finding=finding, reason="Two plans.")["finding"]["last_dismissal"][
        "is_a_persons_label"
    ]
    tools.claim("annual_price", 2)
    assert tools.kinds() == []
    assert not project.credence("feedback", "--export").stdout
    tools.claim("annual_price", 3)
    assert tools.kinds() == ["conflict"]
    dismissed = tools_as(actor="person:buyer").dismiss_finding(finding=finding, reason="Three plans.")
    assert dismissed["finding"]["last_dismissal"]["is_a_persons_label"]


def test_the_judge_finds_contradictions_across_keys(tools, tools_as, vendor):
    pair = [tools.claim("founded", 2024), tools.claim("customer_since", 2019)]
    answers = [{"contradictions": [{"claims": ids, "reason": "Too young."}]} for ids in (["c1", "c9"], pair)]
    vendor.replies = ["I see none.", answers[0], f"```json\n{json.dumps(answers[1])}\n```"]
    decision = tools.decide(pair[1])
    judged = tools_as(judge=ChatJudge("openai:large", vendor.url))
    for error in ("not the JSON asked for", "not two of the claims"):
        with pytest.raises(CredenceError, match=error):
            judged.scan_contradictions()
    assert judged.scan_contradictions()["contradictions"][0]["cites"] == pair
    assert decision() == ("STALE", "support_contested")
    tools.invalidate_claim(claim=pair[0], reason="That is the rebrand.")
    assert tools.kinds(status="resolved") == ["contradiction"]


def test_next_steps_are_in_order_with_later_phases_apart(tools):
    tools.record_expectation(entity="Acme", key="soc2")
    tools.open_obligation(description="Ask for the audit.")
    tools.record_absence(entity="Acme", key="soc2"), tools.claim("uptime", 90), tools.claim("notice_days", 90)
    steps = tools.next_steps()
    kinds = [step.get("rule", step["step"]) for step in steps["steps"]]
    assert kinds == ["blocker", "low-uptime", "no-audit", "obligation", "expectation"]
    assert [step["rule"] for step in steps["later"]] == ["long-notice"]
    tools.open_case(phase="contract")
    assert (tools.next_steps(limit=1)["total"], tools.next_steps()["later"]) == (6, [])


def test_done_needs_evidence_each_time(tools):
    obligation = tools.open_obligation(description="Get the audit.")["obligation"]["id"]

    def refused(**evidence):
        with pytest.raises(CredenceError, match="done needs evidence"):
            tools.transition_obligation(obligation=obligation, status="done", **evidence)

    refused(), refused(uri="a.pdf", stance="cited")
    tools.add_evidence(target=obligation, uri="audit.pdf")
    tools.transition_obligation(obligation=obligation, status="done")
    assert len(tools.list_obligations(status="done")["obligations"][0]["evidence"]) == 1
    decision = tools.decide(obligation)
    tools.transition_obligation(obligation=obligation, status="open")
    refused()
    assert decision() == ("STALE", "support_weakened")


def test_a_diff_tells_a_changed_world_from_a_changed_agent(tools, tools_as):
    old, new = (tools_as(snapshot_meta={"policy": "p1", "model": model}) for model in ("small", "large"))
    claim = tools.claim("uptime", 99.95)
    first, second = (one.create_snapshot()["snapshot"]["id"] for one in (old, new))
    tools.invalidate_claim(claim=claim, reason="Wrong."), tools.claim("soc2", True)
    third = new.create_snapshot(label="later")["snapshot"]["id"]
    agent, world = tools.diff_snapshots(before=first, after=second), tools.diff_snapshots(before=second, after=third)
    assert (agent["agent_changed"], agent["world_changed"], list(agent["snapshot_meta"])) == (True, False, ["model"])
    assert (world["agent_changed"], world["world_changed"]) == (False, True)
    assert [(one["before"], one["after"]) for one in world["changes"]] == [
        ("reported", "invalidated"),
        (None, "reported"),
    ]
    assert tools.list_snapshots()["total"] == 3
    with pytest.raises(CredenceError, match="newer than the snapshot"):
        tools.record_decision(decision="Go.", basis=["c2"], snapshot=first)


def test_a_closed_objection_is_not_a_lost_support(tools):
    support, objection = tools.claim("soc2", True), {"id": tools.claim("lawsuit", "pending"), "role": "contradicts"}
    relation = tools.record_relation(subject="Acme", predicate="subcontracts_to", object="Acme")["relation"]["id"]
    decision, on_relation, on_nothing = (
        tools.decide(support, objection),
        tools.decide(relation),
        tools.decide(objection),
    )
    assert (decision(), on_nothing()) == (("CURRENT",), ("INDETERMINATE",))
    tools.invalidate_claim(claim=objection["id"], reason="Settled.")
    assert decision() == ("CURRENT", "objection_closed")
    for gone in (support, relation):
        tools.invalidate_claim(claim=gone, reason="Expired.")
    assert (decision(), on_relation()) == (("STALE", "support_gone", "objection_closed"), ("STALE", "support_gone"))
    with pytest.raises(CredenceError, match=r"Expired.*it takes a new source"):
        tools.claim("soc2", True)
    assert tools.next_steps()["stale_decisions"][1:]
    tools.claim("soc2", True, uri="renewed.pdf")
    assert [one["standing"] for one in tools.list_decisions()["decisions"]] == ["CURRENT", "STALE", "INDETERMINATE"]


def test_a_hold_shows_everywhere_and_refuses_no_write(tools, tools_as):
    person = tools_as(actor="person")
    assert [one["reason"] for one in tools.oversight_status()["blockers"]] == ["required_point_not_cited"]
    assert not tools.get_index()["held"]
    with pytest.raises(CredenceError, match="point: “lunch”"):
        tools.hold_case(reason="Hungry.", point="lunch")
    person.hold_case(reason="Wait.", point="before_signing")
    assert tools.record_claim(key="budget", value=10)["held"]
    for name in ("get_index", "list_claims", "list_findings", "next_steps", "verify_chain", "list_decisions"):
        assert "Wait." in str(tools.handlers[name]({}))
    (blocker,) = tools.oversight_status()["blockers"]
    assert (blocker["by"], blocker["since"][-1]) == ("person", "Z")
    with pytest.raises(CredenceError, match="is a person's"):
        tools.release_case(reason="I am done waiting.")
    person.release_case(reason="Fine.")
    tools.declare_intervention_point(point="lunch", description="Noon.")
    tools.hold_case(reason="Hungry.", point="lunch"), tools.release_case(reason="Fed.")
    status = tools.oversight_status()
    assert (status["held"], status["blockers"], status["stops"]) == (False, [], 2)
    assert [one["reason"] for one in status["hold_history"]] == ["Wait.", "Hungry."]


def test_a_limit_is_unreported_within_or_exceeded(tools_as):
    tools = tools_as(config=None)
    tools_as(config=None, actor="person").set_autonomy_limit(max_iterations=1)
    (blocker,) = tools.next_steps()["steps"]
    assert (blocker["reason"], "/" in json.dumps(blocker)) == ("limit_unreported", False)
    assert [tools.record_iteration()["limit"]["state"] for _ in range(2)] == ["within", "exceeded"]
    assert tools.oversight_status()["blockers"][0]["used"] == "2/1"
    with pytest.raises(CredenceError, match="only a person"):
        tools.set_autonomy_limit(max_iterations=9)


def test_a_case_keeps_its_configuration_until_another_is_given(tools, tools_as):
    tools.claim("uptime", 90)
    assert tools_as(config=None).kinds() == ["rule"]
    assert tools_as(config=None, views={}).kinds() == ["rule"]
    assert tools_as(rules=[]).kinds() == []


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"value": [1]}, "value"),
        ({"value": float("nan")}, "value"),
        ({"value": "high"}, "value"),
        ({"key": " "}, "key"),
        ({"key": "\ud83d"}, "key"),
        ({"status": "confirmed"}, "status"),
        ({"entity": "Nobody"}, "entity"),
        ({"stance": "supports"}, "uri"),
        ({"source": "s99"}, "source"),
        ({"uri": "a", "box": [1]}, "box"),
        ({"uri": "https://example.com/?key=sk-" + "a1" * 12}, "uri"),
        ({"source_kind": "web"}, "uri"),
        ({"key": "owner", "value": "Unknown"}, "value"),
        ({"colour": "red"}, "colour"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_written(tools, project, arguments, field):
    def dump():
        with closing(sqlite3.connect(project.store)) as connection:
            return list(connection.iterdump())

    before = dump()
    with pytest.raises(CredenceError, match=rf"^record_claim: {field}\b"):
        tools.record_claim(**{"entity": "Acme", "key": "uptime", "value": 99, **arguments})
    assert dump() == before


def test_evidence_against_a_relation_or_finished_work_reaches_decisions(tools):
    owed = tools.open_obligation(description="Patch it.", due="2027-02-01T15:30:00Z")["obligation"]["id"]
    tools.transition_obligation(obligation=owed, status="done", uri="ticket")
    owns = tools.record_relation(subject="Acme", predicate="owns", object="Acme", uri="register")["relation"]["id"]
    for target in (owed, owns):
        decision = tools.decide(target)
        assert tools.add_evidence(target=target, uri="audit", stance="contradicts")["findings"]
        assert decision() == ("STALE", "support_contested")
    assert "Already contested" in tools.record_decision(decision="Go on.", basis=[owns])["decision"]["warning"]


def test_coverage_does_not_vouch_for_what_it_cannot_check(tools_as):
    tools = tools_as(config={"ontology": {"entity_types": {"vendor": ["fee"]}}})
    tools.resolve_entity(name="Acme", type="vendor"), tools.claim("fee", 3, status="verified")
    assert [tools.check_coverage(min_status=least)["covered"] for least in ("reported", "verified")] == [True, False]
    tools.create_snapshot(label="monday"), tools.resolve_entity(name="Bolt")
    assert (tools.check_coverage()["covered"], tools.diff_snapshots(before="monday")["total"]) == (None, 1)
    assert not tools.resolve_entity(name="Bolt", type="vendor")["created"]
    assert tools.check_coverage()["gaps"][0]["name"] == "Bolt"
