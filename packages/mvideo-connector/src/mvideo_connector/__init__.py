"""MCP server for M.Video."""
