"""Today's prices of a list of products, and who sells them under the recommended price."""
