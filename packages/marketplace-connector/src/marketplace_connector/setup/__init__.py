"""The questions of `marketplace-mcp setup`. Each module is one step, which saves its answer at once."""
