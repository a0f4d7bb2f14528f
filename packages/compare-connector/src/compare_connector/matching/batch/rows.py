"""An offer among the others."""

from dataclasses import dataclass
from math import isfinite

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.decision import outcome
from compare_connector.matching.findings import Finding
from compare_connector.matching.model import Candidate
from compare_connector.matching.parsing.product import Product
from mcp_core.notices import Notice


@dataclass(slots=True)
class Row:
    """An offer in the batch, with all that has been found against it so far."""

    candidate: Candidate
    offer: Aligned
    findings: list[Finding]
    wear: Notice | None
    is_linked: bool  # the very product that the user linked to

    @property
    def fits(self) -> bool:
        return outcome(self.findings) == "match"

    @property
    def is_unsure(self) -> bool:
        return outcome(self.findings) == "unsure"

    @property
    def price(self) -> float:
        """Of one unit of a multipack, or 0 when unknown."""
        return price_of_one(self.candidate, self.offer.product)


def price_of_one(offer: Candidate, product: Product) -> float:
    if offer.price is None or not isfinite(offer.price) or offer.price <= 0:
        return 0
    return offer.price / product.pack.count if product.pack else offer.price
