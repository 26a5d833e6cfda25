"""The ledger's tools over MCP, as `build_tools` describes them."""

from collections.abc import Sequence
from typing import Any

import mcp_types
from anyio.to_thread import run_sync
from mcp.server import MCPServer

from credence.cases import Tool
from credence.errors import CredenceError


class CaseServer(MCPServer):
    def __init__(self, tools: Sequence[Tool], instructions: str) -> None:
        super().__init__("credence", instructions=instructions)
        self._case_tools = {tool.name: tool for tool in tools}

    async def list_tools(self) -> list[mcp_types.Tool]:
        return await super().list_tools() + [
            mcp_types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.input_schema,
                annotations=mcp_types.ToolAnnotations(read_only_hint=tool.read_only, destructive_hint=False),
            )
            for tool in self._case_tools.values()
        ]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: Any = None) -> Any:
        if name not in self._case_tools:
            return await super().call_tool(name, arguments, context)
        try:
            result = await run_sync(self._case_tools[name].handler, arguments)
        except CredenceError as error:
            return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=str(error))], is_error=True)
        return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=str(result))], structured_content=result)
