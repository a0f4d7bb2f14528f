"""What is known of words: their spelling, grammar, sound, meaning and use in titles."""
