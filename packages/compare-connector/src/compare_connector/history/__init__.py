"""The prices that passed through, and what they say about today's."""
