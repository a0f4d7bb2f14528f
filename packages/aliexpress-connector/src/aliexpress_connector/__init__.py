"""MCP server for AliExpress Russia."""
