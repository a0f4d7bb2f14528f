"""What the other offers show about one: which noun is the product's, and which omitted words tell."""

from collections import defaultdict
from dataclasses import dataclass
from math import isfinite
from statistics import median

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.decision import outcome
from compare_connector.matching.fields.kind import are_akin, head_of, not_itself
from compare_connector.matching.findings import DOUBT, GRAVE, Field, Finding, in_quotes, instead, unknown
from compare_connector.matching.language.usage import usage
from compare_connector.matching.model import Candidate
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.parsing.nouns import Noun
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import Notice, notice

_PART_PRICE = 0.4  # of the dearest kind's price


@dataclass(slots=True)
class Row:
    """An offer in the batch, with all that has been found against it so far."""

    candidate: Candidate
    offer: Aligned
    findings: list[Finding]
    wear: Notice | None

    @property
    def fits(self) -> bool:
        return outcome(self.findings) == "match"

    @property
    def is_unsure(self) -> bool:
        return outcome(self.findings) == "unsure"

    @property
    def price(self) -> float:
        """Of one unit of a multipack, or 0 when unknown."""
        price, pack = self.candidate.price, self.offer.product.pack
        if price is None or not isfinite(price) or price <= 0:
            return 0
        return price / pack.count if pack else price


def weigh_kinds(wanted: Wanted, rows: list[Row]) -> None:
    """A query with no noun asks for the main thing that bears its name: the drone, and not its propellers."""
    if wanted.kind:
        return
    heads = [(row, head_of(row.offer)) for row in rows]
    fitting = [(row, head) for row, head in heads if row.fits]
    devices = [head for row, head in fitting if _is_device(row, head)]
    dearest = _dearest([(row, head) for row, head in fitting if head]) if wanted.is_specific else None
    for row, head in heads:
        if head is None or _is_device(row, head) or any(found.field == "kind" for found in row.findings):
            continue
        if devices and (head.kind.group == "part" or (head.place == "opening" and not head.is_listed)):
            is_alias = head.kind.group != "part" and any(each and are_akin(head, each) for each in devices)
            found = not_itself(head, is_related=bool(row.offer.positions))
            row.findings.insert(0, found._replace(state="unknown", weight=DOUBT) if is_alias else found)
        elif _is_lesser(row, head, dearest) or (
            not head.is_listed and head.kind.group == "part" and wanted.is_specific
        ):
            row.findings.insert(0, not_itself(head)._replace(state="unknown", weight=GRAVE))


def weigh_omissions(wanted: Wanted, rows: list[Row]) -> None:
    """Once some offers say all that was asked, one that has a telling word of its own instead is not just silent."""
    sure = [row for row in rows if row.fits]
    shared = (
        {token.key for row in sure for token in row.offer.left_over} if any(row.is_unsure for row in rows) else set()
    )
    for row in (row for row in rows if sure and row.is_unsure):
        own = next((token for token in row.offer.left_over if token.key not in shared and _tells(token)), None)
        for at, found in enumerate(row.findings):
            term = wanted.terms[found.term] if found.term is not None and found.weight >= DOUBT else None
            if found.is_last_resort:
                row.findings[at] = found._replace(state="different")
            elif own and term and _tells(term) and not wanted.is_title:
                row.findings[at] = found._replace(
                    state="different", reason=instead(in_quotes(own.text), in_quotes(term.text))
                )


def weigh_hints(rows: list[Row], reference: Candidate | None) -> None:
    """An offer that is only silent is vouched for by what it shares with a sure one: a maker's number or a cluster.

    A category speaks only for or against a title that has no noun.
    """
    sure = [row for row in rows if not row.findings]
    vouchers = [reference] if reference else [row.candidate for row in sure]
    clusters, categories = ({getattr(each, hint) for each in vouchers} - {None} for hint in ("cluster", "category"))
    doubtful = [row for row in rows if row.is_unsure]
    part_numbers = {code for row in sure for code in row.offer.product.part_numbers} if doubtful else set()
    for row in doubtful:
        if part_numbers and not part_numbers.isdisjoint(row.offer.product.codes):
            _vouch(row, ("words", "kind", "brand", "model"))
        elif row.candidate.cluster in clusters:
            _vouch(row, ("words", "kind"))
        elif row.candidate.category in categories and not row.offer.product.nouns:
            _vouch(row, ("kind",))
    of_accessories = {row.candidate.category for row in rows if any(f.verdict == "accessory" for f in row.findings)}
    of_accessories -= {
        None,
        reference and reference.category,
        *(r.candidate.category for r in sure if r.offer.product.nouns),
    }
    for row in sure:
        if row.candidate.category in of_accessories:
            row.findings.append(unknown("kind", notice("match.shelved", "the site lists it with accessories"), DOUBT))


def _vouch(row: Row, fields: tuple[Field, ...]) -> None:
    row.findings[:] = (found for found in row.findings if not (found.field in fields and _is_silence(found)))


def _is_silence(finding: Finding) -> bool:
    return finding.state == "unknown" and finding.reason.kind in ("match.unstated", "match.no_kind", "match.no_model")


def _tells(token: Token) -> bool:
    return is_proper(token) or token.zone == "for" or usage(token.word.lemma).is_variety


def _is_device(row: Row, head: Noun | None) -> bool:
    kind = head.kind if head else row.offer.product.implied
    return kind is not None and kind.group in ("device", "ware")


def _dearest(rows: list[tuple[Row, Noun]]) -> tuple[float, Noun] | None:
    """The noun whose offers cost the most, and their middle price."""
    prices, nouns = defaultdict(list), {}
    for row, head in sorted(rows, key=lambda each: each[1].token.text):
        if row.price:
            prices[head.kind.name].append(row.price)
            nouns[head.kind.name] = head
    name = max(sorted(prices), key=lambda name: median(prices[name]), default=None)
    return (median(prices[name]), nouns[name]) if name else None


def _is_lesser(row: Row, head: Noun, dearest: tuple[float, Noun] | None) -> bool:
    is_other = dearest is not None and head.kind != dearest[1].kind and head.kind.group != "goods"
    return is_other and dearest is not None and 0 < row.price < _PART_PRICE * dearest[0]
