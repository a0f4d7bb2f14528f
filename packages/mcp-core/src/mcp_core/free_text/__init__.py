"""What sellers and sites write in words: dates, phone numbers, and answers to reviews."""
