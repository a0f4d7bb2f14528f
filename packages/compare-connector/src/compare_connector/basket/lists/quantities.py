"""Which number in a typed line is the quantity, and which is part of the name."""

import re

from compare_connector.basket.lists.entries import Entry
from compare_connector.basket.model import MOST_OF_ONE
from mcp_core.lists.marks import address_in
from mcp_core.lists.rows import LONGEST_EXCERPT, Unreadable, excerpt
from mcp_core.notices import Notice, notice

PIECES = r"\s*(?:шт(?:ук[аи]?)?|pcs)\.?"
COUNT = rf"(?i)[xх×]?\s*([0-9]{{1,3}})(?:[.,]00?)?(?:{PIECES})?"
# "x6", "4 x 52" and ", 10 шт" are left alone: they name models and pack sizes.
MARKED_QUANTITY = (
    r"(?P<quantity>\d{1,3})\s*[xх×*]\s+(?P<name>\D.*)",
    rf"(?P<name>.+?)\s+[-–—]\s+(?P<quantity>\d{{1,3}}){PIECES}",
    r"(?P<name>.*\D)\s(?:[xх×*]\s+|[×*])(?P<quantity>\d{1,3})",
    r"(?P<name>.*\d)\s×(?P<quantity>\d{1,3})",
)
AFTER_A_LINK = rf"(?P<name>.*https?://\S+)\s+(?:[-–—]\s*)?\(?(?P<quantity>[xх×]?\s?\d+(?:{PIECES})?)\)?"
BEFORE_A_LINK = rf"(?:\s[-–—]\s|\s[xх]|×|^(?=\d+{PIECES}))\d{{1,3}}(?:{PIECES})?(?=[\s:,–—-]+https?://)"
BARE_NUMBER = r"(?P<name>.+?)(?:\s+[-–—]|[,:])\s+(?P<quantity>\d{1,3})"
DOUBTFUL_QUANTITY = rf"\s[xх]\d{{1,3}}$|\d\s[xх×*]\s\d$|(?<=\D),\d{{1,3}}$|{BEFORE_A_LINK}"

ENDS_IN_A_MEASURE = r"(?i)\d\s?(?:к?г|гр|м?л|шт|[гт]б|k?g|m?l|pcs|[gt]b)\.?$"
SOLD_BY_NUMBER = r"(?i)\b(?:подгузник|памперс|трусики|смесь|мяч|колготк|перчатк|айфон|плейстейшн)|\bразмер$"
SMALL_COUNT = 9  # from ten on, numbers are sizes, diagonals, memory and eggs in a box
SMALL_COUNT_AFTER_A_MODEL = 3  # from four on, it may be gigabytes
SMALL_COUNT_IN_A_COLUMN = 20


def is_count(cell: str) -> bool:
    return bool(re.fullmatch(COUNT, cell))


def count_of(entry: Entry) -> int:
    whole = re.fullmatch(COUNT, entry.quantity or "1")
    if whole and int(whole[1]):
        return int(whole[1])
    raise Unreadable(
        notice(
            "list.bad_quantity",
            "In line {line}, the quantity «{text}» is not a whole number from 1 to {most}.",
            line=entry.number,
            text=excerpt(entry.quantity),
            most=MOST_OF_ONE,
        )
    )


def typed(number: int, line: str) -> Entry:
    for pattern in (AFTER_A_LINK, *MARKED_QUANTITY):
        if found := re.fullmatch(pattern, line):
            return Entry(number, found["name"], found["quantity"])
    if found := re.fullmatch(BARE_NUMBER, line):
        entry = Entry(number, found["name"], found["quantity"])
        return _at_most(_surely_a_count(entry), entry)
    if doubt := re.search(DOUBTFUL_QUANTITY, line):
        raise Unreadable(_doubt(number, doubt[0].strip()))
    return Entry(number, line)


def after_a_comma(entry: Entry) -> Entry:
    """A number that ends every row is likelier a count than one that ends a single line."""
    if not entry.quantity:
        return entry
    most = _surely_a_count(entry)
    return _at_most(max(most, SMALL_COUNT if most < SMALL_COUNT else SMALL_COUNT_IN_A_COLUMN), entry)


def _surely_a_count(entry: Entry) -> int:
    """The largest bare number that, after this name, cannot be a size or a model."""
    name = entry.name
    if address_in(entry.number, name):
        return MOST_OF_ONE
    if re.search(ENDS_IN_A_MEASURE, name):
        return SMALL_COUNT
    if name[-1:].isdigit():
        return SMALL_COUNT_AFTER_A_MODEL
    return 1 if re.search(r"(?i)[a-z]$", name) or re.search(SOLD_BY_NUMBER, name) else SMALL_COUNT


def _at_most(most: int, entry: Entry) -> Entry:
    if float(entry.quantity) <= most:
        return entry
    fix = notice(
        "list.either_reading",
        "Write «{name}; {figure}» for that many, or «{name} {figure}; 1» for one.",
        name=entry.name[-LONGEST_EXCERPT:],
        figure=entry.quantity,
    )
    raise Unreadable(_doubt(entry.number, entry.quantity), fix)


def _doubt(line: int, text: str) -> Notice:
    return notice("list.doubt", "In line {line}, «{text}» may be a quantity or part of the name.", line=line, text=text)
