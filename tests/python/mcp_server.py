"""A team's wiki as an MCP server, on the official SDK. It prints its URL."""

import socket

import uvicorn
from mcp.server.mcpserver import MCPServer

server = MCPServer("wiki")


@server.tool()
def read_page(title: str) -> str:
    """Reads a page."""
    return f"The page {title} says: نقشہ"


@server.tool()
def count_words(text: str) -> dict[str, int]:
    """Counts words."""
    return {"words": len(text.split())}


@server.tool()
def edit_page(title: str) -> str:
    """Always fails."""
    raise PermissionError(title)


listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
uvicorn.Server(uvicorn.Config(server.streamable_http_app(), log_level="error")).run(
    [listener]
)
