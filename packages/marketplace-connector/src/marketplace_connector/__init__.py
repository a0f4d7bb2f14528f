"""The unified server and the command line."""
