"""The commands of `marketplace-mcp`."""
