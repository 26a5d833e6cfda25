"""`python -m credence.mcp_server`, and `credence-server`."""

from argparse import ArgumentParser

from credence.llm.chat import NAMES


def main() -> None:
    parser = ArgumentParser(prog="credence-server", description="Credence's MCP server, on stdio.")
    parser.add_argument("--backend", help=f"For credence_chat: {NAMES}. Default: CREDENCE_BACKEND.")
    parser.add_argument("--base-url", help="The back end's endpoint.")
    given = parser.parse_args()

    from credence.agents.server import build_server

    build_server(given.backend, given.base_url).run()


if __name__ == "__main__":
    main()
