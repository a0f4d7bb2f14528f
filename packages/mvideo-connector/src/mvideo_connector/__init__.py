"""M.Video."""

from mcp_core import serve
from mvideo_connector import card, search
from mvideo_connector.site import SOURCE

__all__ = ["SOURCE", "card", "main", "search"]


def main() -> None:
    serve(SOURCE)
