"""MPStats sales and stock estimates."""
