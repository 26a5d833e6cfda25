"""`python -m credence.mcp_server`, and `credence-server`."""

import json
import signal
from argparse import ArgumentParser

from credence.errors import CredenceError
from credence.llm.chat import NAMES


def main() -> None:
    parser = ArgumentParser(prog="credence-server", description="Credence's MCP server, on stdio.")
    parser.add_argument("--tools", choices=("guard", "cases", "all"), default="guard", help="Default: guard.")
    parser.add_argument("--backend", help=f"For credence_chat: {NAMES}. Default: CREDENCE_BACKEND.")
    parser.add_argument("--base-url", help="The endpoint of the back end and the judge.")
    cases = parser.add_argument_group("for the case tools")
    cases.add_argument("--config", help="Ontology, rules, views, phases and intervention points, as TOML or YAML.")
    cases.add_argument("--judge", help=f"For scan_contradictions: {NAMES}.")
    cases.add_argument("--actor", default="agent:mcp", help="Recorded with every event. Default: agent:mcp.")
    cases.add_argument("--snapshot-meta", type=json.loads, metavar="JSON", help="The policy and model in use.")
    given = parser.parse_args()
    # The SDK's thread on stdin would outwait Ctrl-C. Each write is a transaction, so stopping at once loses nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if given.tools == "guard" and (given.config or given.judge or given.snapshot_meta):
        parser.error("--config, --judge and --snapshot-meta need --tools cases, or all")

    from credence.agents.server import build_server

    try:
        ledger = None
        if given.tools != "guard":
            from credence.cases import ChatJudge, create_credence

            judge = ChatJudge(given.judge, given.base_url) if given.judge else None
            ledger = create_credence(
                config=given.config, actor=given.actor, snapshot_meta=given.snapshot_meta, judge=judge
            )
        server = build_server(given.backend, given.base_url, ledger, guard=given.tools != "cases")
    except (CredenceError, OSError) as error:
        parser.exit(1, f"error: {error}\n")
    server.run()


if __name__ == "__main__":
    main()
