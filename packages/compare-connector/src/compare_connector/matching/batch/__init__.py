"""Weighs each offer against the others. No step depends on their order."""

from compare_connector.matching.batch.doubts import weigh_doubts
from compare_connector.matching.batch.everyday import weigh_sorts
from compare_connector.matching.batch.hints import weigh_hints
from compare_connector.matching.batch.kinds import weigh_kinds
from compare_connector.matching.batch.prices import weigh_prices
from compare_connector.matching.batch.rows import Row
from compare_connector.matching.model import Candidate
from compare_connector.matching.wanted import Wanted


def weigh(wanted: Wanted, rows: list[Row], reference: Candidate | None, *, everyday: bool, open_need: bool) -> None:
    """Adds to the rows' findings, and settles some. Nothing is held against the linked product itself."""
    weigh_hints(wanted, rows, reference)
    weigh_kinds(wanted, rows)
    if everyday and not reference:
        weigh_sorts(wanted, rows)
    weigh_prices(wanted, rows, reference)
    if not open_need:
        weigh_doubts(wanted, [row for row in rows if not row.is_linked])
    for row in rows:
        if row.is_linked:
            row.findings.clear()
