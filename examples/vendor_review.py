"""A vendor review through a real MCP client. It writes to the store of the folder that you run it in."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, StdioServerParameters

CASE = "vendor-review"


def person(*command: str) -> None:
    done = subprocess.run([sys.executable, "-m", "credence", *command], check=True, capture_output=True, text=True)
    print(f"\n$ credence {' '.join(command)}\n{done.stdout}")


async def review(client: Client) -> None:
    async def call(tool: str, **arguments: Any) -> Any:
        result = await client.call_tool(tool, {"case": CASE, **arguments})
        if result.is_error:
            sys.exit(result.content[0].text)
        return result.structured_content

    await call("open_case", title="Choose a parcel carrier")
    await call("resolve_entity", name="Parcelo", type="vendor")

    # Two sources conflict.
    uptime = {"entity": "Parcelo", "key": "uptime", "stance": "supports"}
    promised = await call("record_claim", **uptime, value=99.95, uri="contract-draft.pdf", page=4, status="verified")
    rumour = await call("record_claim", **uptime, value=99.5, uri="https://example.com/forum/812")
    for finding in rumour["findings"]:
        print(f"Finding: {finding['message']}")
    await call("invalidate_claim", claim=rumour["claim"]["id"], reason="The post is about their old platform.")

    # A decision is made.
    made = await call("record_decision", decision="Choose Parcelo.", basis=[promised["claim"]["id"]])
    print(f"Decision: {made['decision']['standing']}")

    # The evidence changes, and the decision goes stale.
    report = {"uri": "status-report.pdf", "page": 2, "excerpt": "Uptime over twelve months: 99.2%"}
    await call("add_evidence", target=promised["claim"]["id"], stance="contradicts", **report)
    (stale,) = (await call("check_stale_decisions"))["stale"]
    print(f"Decision: {stale['standing']} ({stale['changes'][0]['change']})")

    # A person holds and releases.
    person("case", "hold", "The uptime figures disagree.", "--point", "before_signing", "--case", CASE)
    print(f"The agent's next step: {(await call('next_steps'))['steps'][0]['message']}")
    await call("open_obligation", description="Get service credits into the contract.", phase="contract")
    person("case", "release", "Go on, but ask for credits.", "--case", CASE)
    print(f"Held: {(await call('get_index'))['held']}")
    print((await call("verify_chain"))["text"])
    person("case", "report", "--case", CASE)


async def main() -> None:
    options = ["--tools", "cases", "--config", str(Path(__file__).with_suffix(".toml"))]
    async with Client(
        StdioServerParameters(
            command=sys.executable, args=["-m", "credence.mcp_server", *options], env=dict(os.environ)
        )
    ) as client:
        await review(client)


anyio.run(main)
