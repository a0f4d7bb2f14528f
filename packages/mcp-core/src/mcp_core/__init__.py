"""What a connector needs: Source, Fetch, the result models and the errors. See docs/adding-a-source.md."""

from mcp_core.errors import RynokError, bad_request, drift, not_found
from mcp_core.exchange import Request, Response, Road
from mcp_core.models import Card, Listing, Offer, Offers, Result, Review, Reviews, Variant
from mcp_core.operation import FIRST_HIT, Operation, Probe
from mcp_core.runtime.call import Call
from mcp_core.serving import serve
from mcp_core.source import Home, Shop, Sign, Source
from mcp_core.transport.fetch import Fetch
from mcp_core.transport.paging import Page, listing, paginate, review_list

__all__ = [
    "FIRST_HIT",
    "Call",
    "Card",
    "Fetch",
    "Home",
    "Listing",
    "Offer",
    "Offers",
    "Operation",
    "Page",
    "Probe",
    "Request",
    "Response",
    "Result",
    "Review",
    "Reviews",
    "Road",
    "RynokError",
    "Shop",
    "Sign",
    "Source",
    "Variant",
    "bad_request",
    "drift",
    "listing",
    "not_found",
    "paginate",
    "review_list",
    "serve",
]
