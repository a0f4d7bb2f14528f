"""MCP server for Cian."""
