"""Megamarket."""
