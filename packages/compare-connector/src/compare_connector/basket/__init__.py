"""A shopping list, priced across the marketplaces."""
