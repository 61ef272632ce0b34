"""The MCP server: the same operations and gates, for a client that has no shell."""
