"""What the rows of a shopping list mean. `mcp_core.lists` gets them out of the file."""

from compare_connector.basket.lists.reader import ShoppingList, read_list

__all__ = ["ShoppingList", "read_list"]
