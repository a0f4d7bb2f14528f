"""MCP server for any shop's product page."""
