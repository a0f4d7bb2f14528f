"""The job market: the default tools, which give compact answers."""
