import json

import anyio
from mcp import Client, StdioServerParameters
from mcp_types import ElicitResult
from support import CREDENCE

WRITE = {"tool_name": "Write", "tool_input": {"file_path": "a.py", "content": "RATE_LIMIT = 50"}}


def served(project, scenario, *args, answers=None):
    async def person(context, request):
        assert "rate limit is 50" in request.message
        return answers.pop(0)

    async def run():
        command = str(CREDENCE.with_name("credence-server"))
        server = StdioServerParameters(command=command, args=list(args), env=project.env, cwd=project.root)
        async with Client(server, elicitation_callback=person if answers else None) as client:

            async def call(name, **given):
                result = await client.call_tool(f"credence_{name}", given)
                return result.structured_content or result.content[0].text

            await scenario(call)

    anyio.run(run)


def test_the_tools_and_that_only_the_person_clears(project, vendor):
    vendor.replies = ["The rate limit is 50."]
    yes, no = (ElicitResult(action="accept", content={"checked": said}) for said in (True, False))

    async def scenario(call):
        (claim,) = (await call("register", content="The rate limit is 50."))["claims"]
        assert not (await call("gate", **WRITE))["proceed"]
        assert '"deny"' in await call("hook", tool_name="Write", tool_input=json.dumps(WRITE["tool_input"]))
        assert (await call("scan", output_text="RATE_LIMIT = 50", path="a.py"))["findings"][0]["tier"] == "unverified"
        texts = ("The rate limit is 50.", "Raise the rate limit.", "The fee is maybe 3%.", "Tidy the imports.")
        assert [(await call("inspect", text=text))["action"] for text in texts] == [
            "BLOCK",
            "VERIFY",
            "PRESERVE",
            "PROCEED",
        ]
        assert "50 (unconfirmed)" in (await call("compress", conversation="Set the rate limit to 50."))["summary"]
        assert (await call("chat", message="I checked the docs, the rate limit is 50."))["findings"]
        await call("memory_snapshot", project_id="shop")
        assert (await call("memory_recall", project_id="shop", new_session_id="b"))["claims"][0]["id"] == claim["id"]
        assert "no claim “c9”" in await call("trajectory", constraint_id="c9")
        for _ in range(2):
            await call("verify", constraint_id=claim["id"], approval={"checked": True})
            assert (await call("constraints", session_id="b"))["claims"]
        assert (await call("verify", constraint_id=claim["id"]))["status"] == "confirmed"
        assert (await call("gate", **WRITE))["proceed"]
        assert (await call("trajectory", constraint_id=claim["id"]))["events"][-1]["actor"] == "person"

    answers = [ElicitResult(action="decline"), no, yes]
    served(project, scenario, "--backend", "openai:large", "--base-url", vendor.url, answers=answers)


def test_with_nobody_to_ask_nothing_is_cleared(project):
    async def scenario(call):
        await call("register", content="The rate limit is 50.")
        assert "name a back end" in await call("chat", message="hi")
        try:
            await call("verify", constraint_id="c1")
        except Exception as error:
            assert "elicitation" in str(error).lower()

    served(project, scenario)
    assert project.statuses() == {"50": "unconfirmed"}


def test_a_served_install_is_proved_and_undone(project):
    theirs = {"mcpServers": {"theirs": {"command": "x"}}}
    (project.root / ".mcp.json").write_text(json.dumps(theirs))
    project.credence("install", "--served")
    assert "was blocked" in project.credence("doctor").stdout
    project.credence("uninstall")
    assert json.loads((project.root / ".mcp.json").read_text()) == theirs
    assert "hooks" not in json.loads((project.root / ".claude/settings.local.json").read_text())
