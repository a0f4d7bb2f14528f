"""What an offer shares with a sure one: a maker's number, or a site's cluster or category."""

from compare_connector.matching.batch.rows import Row
from compare_connector.matching.findings import DOUBT, Field, unknown
from compare_connector.matching.model import Candidate
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice

_SILENCES = ("match.unstated", "match.no_kind", "match.no_model")
_SHELVED = unknown("kind", notice("match.shelved", "the site lists it with accessories"), DOUBT)


def weigh_hints(wanted: Wanted, rows: list[Row], reference: Candidate | None) -> None:
    """A hint can answer for what a title leaves out, but never against what it says."""
    sure, doubtful = [row for row in rows if not row.findings], [row for row in rows if row.is_unsure]
    vouchers = [reference] if reference else [row.candidate for row in sure]
    clusters = {each.cluster for each in vouchers if each.cluster}
    categories = {each.category for each in vouchers if each.category}
    part_numbers = {code for row in sure for code in row.offer.product.part_numbers} if doubtful else set()
    for row in doubtful:
        if part_numbers and not part_numbers.isdisjoint(row.offer.product.codes):
            _vouch(row, ("words", "kind", "brand", "model"))
        elif row.candidate.cluster in clusters and all(map(row.offer.says, wanted.names[:1])):  # not a nameless twin
            _vouch(row, ("words", "kind"))
        elif row.candidate.category in categories and not row.offer.product.nouns:
            _vouch(row, ("kind",))
    for_accessories = _categories_of_accessories(rows)
    for row in sure:
        if row.candidate.category in for_accessories and not (reference and row.candidate.category in categories):
            row.findings.append(_SHELVED)


def _vouch(row: Row, fields: tuple[Field, ...]) -> None:
    row.findings[:] = (
        found
        for found in row.findings
        if not (found.field in fields and found.state == "unknown" and found.reason.kind in _SILENCES)
    )


def _categories_of_accessories(rows: list[Row]) -> set[str]:
    """Those in which every title that has a noun is an accessory's."""
    are_accessories: dict[str, bool] = {}
    for row in rows:
        if (category := row.candidate.category) and row.offer.product.nouns:
            is_accessory = any(found.verdict == "accessory" for found in row.findings)
            are_accessories[category] = is_accessory and are_accessories.get(category, True)
    return {category for category, all_are in are_accessories.items() if all_are}
