"""What the collector has gathered."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from math import inf

from compare_connector.comparison.entries import Entry, standings, unsure_under, winner_of
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.target import Target
from mcp_core import Notice, RynokError, Shop
from mcp_core.parsing import MOSCOW
from mcp_core.shop import Shops


@dataclass
class Visit:
    """What one shop gave."""

    shop: Shop
    region: str | None = None
    error: RynokError | None = None  # of the first search, without which there is nothing
    cut_short: Notice | None = None  # why the later steps were not all taken
    missed_page: bool = False  # a later search failed, though the visit went on
    warnings: list[Notice] = field(default_factory=list)
    cards: dict[str, RynokError | None] = field(default_factory=dict)  # id -> why its card could not be read
    leads: dict[str, Entry] = field(default_factory=dict)  # other sellers' offers that have no title until a card
    sellers_of: str | None = None  # the id of the offer whose other sellers were asked for

    @property
    def is_whole(self) -> bool:
        return not (self.error or self.cut_short)

    @property
    def gone(self) -> int:
        """How many of the cards asked for no longer exist."""
        return sum(error is not None and error.code == "not_found" for error in self.cards.values())


@dataclass(frozen=True)
class Collection:
    target: Target
    filters: Filters
    shops: Shops  # all that are mounted, since a link may lead to one that was not asked
    visits: list[Visit]
    entries: list[Entry]
    corrections: dict[str, str]  # the query's typos, and what they were read as
    age: float  # seconds since the searches, where an earlier call made them
    goes_on: bool = False  # the shops that ran out of time are still being read

    @cached_property
    def ranked(self) -> list[Entry]:
        return standings(self.entries)

    @property
    def winner(self) -> Entry | None:
        return winner_of(self.ranked)

    @cached_property
    def leaders(self) -> list[Entry]:
        """Each shop's best offer, best first, for those who act on a figure without looking at the page.

        A row stands in only where no card gave a price, and never in a shop whose search lists goods that are gone.
        """
        stale = {entry.offer.source for entry in self.entries if entry.delisted}
        best: dict[str, Entry] = {}
        for entry in sorted(self.ranked, key=lambda entry: not entry.confirmed):
            if entry.pays and (entry.confirmed or entry.offer.source not in stale):
                best.setdefault(entry.offer.source, entry)
        return standings(best.values())

    def unsure_under(self, best: Entry | None) -> list[Entry]:
        return unsure_under(self.entries, best)

    def unstated_under(self, best: Entry | None) -> list[Entry]:
        """The matches that would beat `best`, but do not state what a filter asks about; the cheapest first."""
        cheaper = (each for each in self.entries if each.is_unstated and each.score < (best.score if best else inf))
        return sorted(cheaper, key=lambda entry: entry.score)

    @property
    def leader(self) -> Entry | None:
        return next(iter(self.leaders), None)

    def unread_under(self, best: Entry | None) -> list[Entry]:
        """The offers that may beat `best`, but whose cards were not read; the cheapest first."""
        leads = (lead for visit in self.visits for lead in visit.leads.values() if lead.in_running)
        open_ended = (entry for entry in (*self.ranked, *leads) if not (entry.confirmed and entry.pays))
        return sorted(
            (each for each in open_ended if each.score < (best.score if best else inf)), key=lambda e: e.score
        )

    @property
    def read_at(self) -> str:
        return (datetime.now(MOSCOW) - timedelta(seconds=self.age)).isoformat(timespec="seconds")

    def gaps(self, best: Entry | None) -> tuple[list[str], list[str]]:
        """The shops that may hold a better offer: those that did not answer, and those that were read in part."""
        silent = [visit.shop.name for visit in self.visits if visit.error]
        partial = {visit.shop.name for visit in self.visits if visit.cut_short}
        return silent, sorted(partial.union(entry.offer.source for entry in self.unread_under(best)))
