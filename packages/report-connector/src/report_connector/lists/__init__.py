"""What the rows of a seller's file mean. `mcp_core.lists` gets them out of the file."""

from report_connector.lists.access import read_named
from report_connector.lists.keywords import read_keywords
from report_connector.lists.products import Listed, read_products

__all__ = ["Listed", "read_keywords", "read_named", "read_products"]
