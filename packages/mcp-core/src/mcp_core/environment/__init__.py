"""What is settled before the first message is worded: the state folder, its `.env` and the language."""
