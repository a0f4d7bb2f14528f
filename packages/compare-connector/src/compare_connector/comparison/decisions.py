"""The caller's own word on offers, which outranks the matcher's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from compare_connector.comparison.entries import Find
from compare_connector.matching import Judgement
from mcp_core import Notice, Offer, bad_request, notice
from mcp_core.links import link_host

ACCEPTED = notice("decision.accepted", "accepted as this product")
REJECTED = notice("decision.rejected", "rejected as another product")


@dataclass(frozen=True)
class Decisions:
    accept: Sequence[str] = ()
    reject: Sequence[str] = ()

    def __bool__(self) -> bool:
        return bool(self.accept or self.reject)

    def applied(self, finds: Sequence[Find], judgements: Sequence[Judgement]) -> list[Judgement]:
        accepted, rejected = (
            {place for link in links for place in _named_by(link, finds)} for links in (self.accept, self.reject)
        )
        settled = list(judgements)
        for place in accepted:
            settled[place] = replace(settled[place], verdict="match", explanation=ACCEPTED, question=None)
        for place in rejected:
            settled[place] = replace(settled[place], verdict="other", explanation=REJECTED, question=None)
        return settled

    def require_consistent(self) -> None:
        if both := next((link for link in self.accept if link in self.reject), None):
            raise bad_request("accept", notice("decision.both", "{link} is also in reject.", link=both[:200]))

    def about_unknown(self, finds: Sequence[Find]) -> Iterator[Notice]:
        if unknown := [link[:200] for link in (*self.accept, *self.reject) if not _named_by(link, finds)]:
            yield notice(
                "decision.unknown", "Not among the offers, so neither accepted nor rejected: {links}", links=unknown[:5]
            )


def _named_by(link: str, finds: Sequence[Find]) -> list[int]:
    """The places of the offers with this link or, failing that, with the id in a link copied from a browser."""
    if exact := [place for place, find in enumerate(finds) if find.offer.url == link]:
        return exact
    host, ids = _site(link), re.findall(r"([^\W_]+)(?=/|$)", re.split(r"[?#]", link)[0])

    def is_named(offer: Offer) -> bool:
        return offer.id in ids and host != "" and _site(offer.url or "") == host

    return [place for place, find in enumerate(finds) if is_named(find.offer)]


def _site(link: str) -> str:
    return (link_host(link) or "").removeprefix("www.")
