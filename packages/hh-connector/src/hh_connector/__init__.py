"""Hh.ru."""
