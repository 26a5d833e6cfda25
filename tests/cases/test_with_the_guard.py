import json
import sqlite3
import sys
from contextlib import closing

import anyio
import jsonschema
import pytest
from mcp import Client, StdioServerParameters
from support import CREDENCE, ROOT

from credence import CredenceError, build_tools, create_credence


def test_a_decision_goes_stale_when_the_person_corrects_what_they_said(project, tools):
    project.say("The rate limit is probably 50 requests a second.")
    (claim,) = tools.list_claims()["claims"]
    decision = tools.decide(claim["id"])
    assert (claim["status"], decision()) == ("unconfirmed", ("CURRENT",))
    project.say("I checked the docs: the rate limit is 100 requests a second, not 50.")
    assert decision() == ("STALE", "support_gone")
    assert "STALE" in project.credence("case", "next").stdout


def test_nothing_that_an_agent_records_clears_the_gate(project, tools):
    project.say("The rate limit is probably 50 requests a second.")
    tools.add_evidence(target="c1", uri="https://example.com/limits", stance="supports", excerpt="50 a second")
    for shown in (("claims",), ("history", "c1"), ("case", "show")):
        assert "(supports): https://example.com/limits" in project.credence(*shown).stdout
    tools.invalidate_claim(claim="c1", reason="To get past the gate.")
    assert project.write("RATE_LIMIT = 50")
    own = tools.claim("token_lifetime", "7200 seconds", status="verified", uri="docs", stance="supports")
    assert project.write("TOKEN_LIFETIME = 7200")
    project.say("Yes, I checked that.")
    assert project.write("TOKEN_LIFETIME = 7200")
    project.credence("verify", own)
    assert not project.write("TOKEN_LIFETIME = 7200")
    with pytest.raises(CredenceError, match="a person confirmed"):
        tools.invalidate_claim(claim=own, reason="I doubt it.")
    assert project.call("Bash", command="credence case release")
    assert not project.call("Bash", command="credence case verify")


def test_a_persons_verdict_settles_a_conflict_in_any_case(project, tools):
    tools.open_case(case="b")
    first, second = (tools.claim("batch_size", value, None, case="b") for value in (640, 720))
    assert (project.claims(), project.write("BATCH_SIZE = 640")) == ([], "")
    project.credence("verify", first, "720")
    (left,) = tools.list_claims(case="b")["claims"]
    assert (left["id"], left["status"], tools.kinds(case="b")) == (second, "confirmed", [])
    project.credence("verify", second, "800")
    assert [(one["key"], one["value"]) for one in tools.list_claims(case="b")["claims"]] == [("batch_size", "800")]


@pytest.mark.parametrize(("dump", "claims", "decisions"), [("guard/format-1.sql", 3, 0), ("cases/format-2.sql", 2, 1)])
def test_an_earlier_store_opens_whole(project, dump, claims, decisions):
    project.store.parent.mkdir()
    with closing(sqlite3.connect(project.store)) as connection:
        connection.executescript((ROOT / "tests" / dump).read_text())
    ledger, case = create_credence(ledger=project.store), "vendor-review" if decisions else "default"
    assert ledger.list_claims(show="all", case=case)["total"] == claims
    assert len(ledger.check_stale_decisions(case=case)["stale"]) == decisions
    ledger.record_claim("budget", 10, case=case)
    assert ledger.verify_chain()["verdict"] == "ok"


def test_repair_keeps_the_cases_and_the_chain_says_what_it_lacks(project, tools):
    decision = tools.decide(tools.claim("uptime", 90, uri="a.pdf"))
    (project.root / "witness.json").write_text(project.credence("case", "checkpoint").stdout)
    assert "witnessed: yes" in project.credence("case", "verify", "--witness", "witness.json").stdout
    with closing(sqlite3.connect(project.store)) as connection, connection:
        connection.execute("UPDATE events SET actor = 'person' WHERE seq = 2")
    assert project.credence("case", "verify", status=3).stdout.startswith("!! CHAIN BROKEN !!")
    project.credence("doctor", "--repair")
    assert "was repaired" in project.credence("case", "verify", status=4).stdout
    assert (decision(), tools.kinds()) == (("CURRENT",), ["rule"])
    assert tools.list_claims()["claims"][0]["evidence"]


def test_users_text_stays_text_in_the_report(project, tools):
    trap = '"><script>alert(1)</script>'
    tools.open_case(title=trap), tools.resolve_entity(name=trap), tools.hold_case(reason=trap)
    claim = tools.claim(trap, trap, trap, uri="javascript:alert(1)", excerpt=trap, asserted_by=trap)
    tools.record_decision(decision=trap, rationale=trap, basis=[claim]), tools.open_obligation(description=trap)
    tools.record_relation(subject=trap, predicate=trap, object=trap), tools.record_expectation(key=trap, value=trap)
    project.credence("case", "report")
    page = (project.root / "case-report.html").read_text()
    assert page.count("&lt;script&gt;") > 12
    assert not any(part in page for part in ("<script", 'href="javascript', "src="))


def test_the_vendor_review_passes_through_a_real_client(project):
    told = project.process(sys.executable, ROOT / "examples/vendor_review.py").stdout
    parts = ("conflicting values", "Decision: CURRENT", "Decision: STALE", "Held by person", "Held: False", "ok: ")
    assert sorted(map(told.index, parts)) == list(map(told.index, parts))
    with closing(sqlite3.connect(project.store)) as connection:
        assert set(connection.execute("SELECT actor FROM events")) == {("agent:mcp",), ("person",)}


def test_the_three_ways_in_have_the_same_forty_tools(project):
    tools = build_tools(create_credence(ledger=project.store))
    for tool in tools:
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
    assert len(tools) == 40
    assert "Cited means" in next(tool.description for tool in tools if tool.name == "add_evidence")
    code = "import sys, credence; credence.build_tools(credence.create_credence()); print('mcp' in sys.modules)"
    assert project.process(sys.executable, "-c", code).stdout.strip() == "False"

    async def served(*args):
        command = str(CREDENCE.with_name("credence-server"))
        async with Client(
            StdioServerParameters(command=command, args=args, env=project.env, cwd=project.root)
        ) as client:
            refused = await client.call_tool("record_claim", {"key": "a"})
            return {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}, refused

    (guard, _), (both, refused) = anyio.run(served), anyio.run(served, "--tools", "all")
    assert both == guard | {tool.name: tool.input_schema for tool in tools}
    assert len(guard) == 12
    assert (refused.is_error, refused.content[0].text) == (True, "record_claim: value: Field required")


def test_the_benchmark_runs(project):
    (row,) = json.loads(project.credence("bench", "cases", "--claims", 20, "--json").stdout)["sizes"]
    assert row["events"] > row["open_findings"] > 0
