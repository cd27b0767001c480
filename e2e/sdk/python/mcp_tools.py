"""Call each tool with the official MCP client. Arguments: BINARY, or URL KEY."""

import asyncio
import json
import os
import sys

import httpx2
from mcp.client.client import Client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

ARGUMENTS = {
    "question": "What happens if I pay late?",
    "response": "Borrowing is suspended until you pay. A late payment costs $20.",
    "context": ["A late payment costs $25.", "Borrowing is suspended until you pay."],
}


async def report(client: Client) -> None:
    async with client:
        tools = (await client.list_tools()).tools
        seen: dict[str, object] = {"descriptions": [t.description for t in tools]}
        for tool in tools:
            result = await client.call_tool(tool.name, ARGUMENTS)
            seen[tool.name] = result.structured_content
        empty = await client.call_tool("grounding_claims", {**ARGUMENTS, "context": ""})
        seen["failed"] = empty.is_error
    print(json.dumps(seen))


async def main(target: str, key: str = "") -> None:
    if not key:
        server = StdioServerParameters(command=target, args=["mcp"], env={**os.environ})
        await report(Client(stdio_client(server)))
        return
    headers = {"Authorization": f"Bearer {key}"}
    async with httpx2.AsyncClient(headers=headers, timeout=120) as http:
        await report(Client(streamable_http_client(target, http_client=http)))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
