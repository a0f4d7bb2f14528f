"""Checks an installation from its settings to the sites, and says what to do about each problem."""
