"""Tier 2: the user's Chrome, over CDP. The browser fetches; Python parses."""
