"""Reads a title or a query into a `Product`."""
