"""Sheets as plain values, and the files that are written from them."""
