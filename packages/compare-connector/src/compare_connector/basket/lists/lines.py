"""One line of a shopping list: whether it names a product, and the basket's line that it becomes."""

import re

from pydantic import ValidationError

from compare_connector.basket.lists.entries import Entry
from compare_connector.basket.lists.headings import Role
from compare_connector.basket.lists.quantities import count_of
from compare_connector.basket.model import Line
from mcp_core.lists.damage import refuse_garbled, refuse_lost_values
from mcp_core.lists.marks import address_in
from mcp_core.lists.remarks import is_remark
from mcp_core.lists.rows import Unreadable
from mcp_core.notices import notice

SECTION = r"(?:бытовая )?химия|бакалея|прочее|разное"
HEADING = rf"(?:{Role.NAME.value}|{Role.MODEL.value}|{Role.LINK.value}|позици[яи]|{SECTION})(?: товара| name)?"


def names_no_product(first: str, *, alone: bool) -> bool:
    return is_remark(first, alone=alone) or (alone and bool(re.fullmatch(rf"(?i){HEADING}\W*", first)))


def line_of(entry: Entry) -> Line:
    number, name = entry.number, entry.name
    refuse_lost_values(number, name, entry.quantity)
    refuse_garbled(number, name)
    if name.isdigit():
        raise Unreadable(notice("list.only_a_number", "Line {line} has a number for a name or a link.", line=number))
    try:
        return Line(query=address_in(number, name) or name, quantity=count_of(entry))
    except ValidationError:
        raise Unreadable(notice("list.no_product", "Line {line} names no product.", line=number)) from None
