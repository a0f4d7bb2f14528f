"""Web search: asks the providers, and makes one list of their answers."""
