"""Adds Rynok to the config files of AI clients, and takes it out again."""
