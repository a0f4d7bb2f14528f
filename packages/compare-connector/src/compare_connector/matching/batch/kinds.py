"""Which of the things that bear the query's name is the product."""

from collections import defaultdict
from statistics import median

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.batch.rows import Row
from compare_connector.matching.fields.kind import are_akin, head_of, not_itself
from compare_connector.matching.findings import DOUBT, unlikely
from compare_connector.matching.language.vocabulary import Sense
from compare_connector.matching.parsing.nouns import Noun, stray_noun
from compare_connector.matching.wanted import Wanted

_PART_PRICE = 0.4  # of the product's


def weigh_kinds(wanted: Wanted, rows: list[Row]) -> None:
    """A query with no noun asks for the main thing that bears its name: the drone, and not its propellers."""
    if wanted.kind is None:
        _weigh_heads(wanted, [(row, head_of(row.offer)) for row in rows])
    if wanted.is_specific:
        _weigh_stray_nouns(wanted, [row for row in rows if row.fits])


def _weigh_heads(wanted: Wanted, heads: list[tuple[Row, Noun | None]]) -> None:
    fitting = [(row, head) for row, head in heads if row.fits]
    devices = [head for row, head in fitting if _is_device(row, head)]
    prices = _prices_by_kind(fitting) if wanted.is_specific else {}
    dearest = max(prices.values(), default=0)
    for row, head in heads:
        if head is None or _is_device(row, head) or any(found.field == "kind" for found in row.findings):
            continue
        is_part, finding = head.kind.group == "part", not_itself(head, is_related=bool(row.offer.positions))
        is_lesser = head.kind.group != "goods" and 0 < prices.get(head.kind, 0) < _PART_PRICE * dearest
        if devices and (is_part or (head.place == "opening" and not head.is_listed)):
            is_alias = not is_part and any(each and are_akin(head, each) for each in devices)
            row.findings.insert(0, finding._replace(state="unknown", weight=DOUBT) if is_alias else finding)
        elif is_lesser or (is_part and not head.is_listed and wanted.is_specific):
            row.findings.insert(0, unlikely("kind", finding.reason, finding.verdict))


def _weigh_stray_nouns(wanted: Wanted, rows: list[Row]) -> None:
    """After the name, a noun that we do not know may be a part ("шасси") or just a remark. The price tells which."""
    strays = [(row, _stray_noun(row.offer)) for row in rows]
    plain = [row for row, noun in strays if noun is None]
    usual = median([row.price for row in plain if row.price] or [0])
    for row, noun in strays:
        is_terse = not (wanted.is_title or row.candidate.classified)  # or remarks are to be expected
        if noun and (0 < row.price < _PART_PRICE * usual if plain else is_terse):
            row.findings.insert(0, unlikely("kind", not_itself(noun).reason, "accessory"))


def _is_device(row: Row, head: Noun | None) -> bool:
    kind = head.kind if head else row.offer.product.implied
    return kind is not None and kind.group in ("device", "ware")


def _prices_by_kind(heads: list[tuple[Row, Noun | None]]) -> dict[Sense | None, float]:
    prices = defaultdict(list)
    for row, head in heads:
        if row.price:
            prices[head.kind if head else None].append(row.price)
    return {kind: median(each) for kind, each in prices.items()}


def _stray_noun(offer: Aligned) -> Noun | None:
    tokens = offer.product.tokens
    free = (at for at in range(len(tokens)) if at not in offer.positions and not offer.product.nouns)
    return next(filter(None, (stray_noun(tokens, at) for at in free)), None)
