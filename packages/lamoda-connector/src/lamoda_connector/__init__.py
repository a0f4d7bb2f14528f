"""Lamoda."""
