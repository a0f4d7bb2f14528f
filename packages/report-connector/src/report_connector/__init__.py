"""MCP server for sellers' reports as spreadsheets."""
