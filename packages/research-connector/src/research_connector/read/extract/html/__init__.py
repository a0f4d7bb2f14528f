"""From a page to Markdown. `page.py` holds the whole way, and each other file one step of it."""
