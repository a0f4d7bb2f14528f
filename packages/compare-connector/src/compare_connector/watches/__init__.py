"""Standing questions: tell me when this gets cheaper, or comes back."""
