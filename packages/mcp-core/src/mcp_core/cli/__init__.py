"""What commands share: terminal output, output files and options. Needs the `terminal` extra."""
