"""Detsky Mir."""
