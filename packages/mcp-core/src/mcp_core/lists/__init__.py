"""Reads a list as people save it: typed lines, a table in text, or an Excel workbook. Needs the `lists` extra.

This folder finds the rows and the header. What the cells mean is for the caller to say.
"""

from mcp_core.lists.reader import read_rows, refusing_unreadable
from mcp_core.lists.rows import Contents, Row, Unreadable, excerpt

__all__ = ["Contents", "Row", "Unreadable", "excerpt", "read_rows", "refusing_unreadable"]
