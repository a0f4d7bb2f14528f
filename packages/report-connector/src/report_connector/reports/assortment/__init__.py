"""All the goods of a seller or a brand, and what has changed among them."""
