"""A product's reviews, and what sets the bad ones apart."""
