"""compare_models: which model of a kind of thing is the best, by its reviews in all shops."""
