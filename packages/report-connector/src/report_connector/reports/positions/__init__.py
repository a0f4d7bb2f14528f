"""Where products stand in a shop's search."""
