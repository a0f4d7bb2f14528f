"""What a connector needs: Source, Fetch, the result models and the errors. See docs/adding-a-source.md."""

from mcp_core.errors import Reason, RynokError, bad_request, drift, not_found
from mcp_core.exchange import Render, Request, Response, Road
from mcp_core.models import Card, Listing, Offer, Offers, Result, Review, Reviews, Variant
from mcp_core.notices import Notice, counted, notice
from mcp_core.operation import FIRST_HIT, Operation, Probe
from mcp_core.runtime.call import Call
from mcp_core.serving import serve
from mcp_core.shop import Shop
from mcp_core.source import Home, Sign, Source
from mcp_core.transport.fetch import Fetch
from mcp_core.transport.paging import ListOptions, Page, listing, paginate, supporting
from mcp_core.transport.reviews import ReviewOptions

__all__ = [
    "FIRST_HIT",
    "Call",
    "Card",
    "Fetch",
    "Home",
    "ListOptions",
    "Listing",
    "Notice",
    "Offer",
    "Offers",
    "Operation",
    "Page",
    "Probe",
    "Reason",
    "Render",
    "Request",
    "Response",
    "Result",
    "Review",
    "ReviewOptions",
    "Reviews",
    "Road",
    "RynokError",
    "Shop",
    "Sign",
    "Source",
    "Variant",
    "bad_request",
    "counted",
    "drift",
    "listing",
    "not_found",
    "notice",
    "paginate",
    "serve",
    "supporting",
]
