"""Web search and page reading."""
