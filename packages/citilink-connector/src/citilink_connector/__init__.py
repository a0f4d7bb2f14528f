"""Citilink."""
