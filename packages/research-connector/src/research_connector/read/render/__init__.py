"""The reader for pages that need their scripts. Only `reader` may be imported without Playwright."""
