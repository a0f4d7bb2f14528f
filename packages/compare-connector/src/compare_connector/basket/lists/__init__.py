"""Reads a shopping list as people save it: typed lines, a table in text, or an Excel workbook."""

from compare_connector.basket.lists.reader import ShoppingList, read_list

__all__ = ["ShoppingList", "read_list"]
