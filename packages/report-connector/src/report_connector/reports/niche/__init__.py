"""Who sells what, and at what price, at the top of a search or a category."""
