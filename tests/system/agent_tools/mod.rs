//! What agents get beside the repository and memory: outside MCP servers, attachments and skills.

mod attachments;
mod mcp_servers;
mod skills;
