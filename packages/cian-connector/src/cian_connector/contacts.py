"""Takes phones, other contacts and people's names out of what a seller wrote."""

import html
import re

from cian_connector.names import without_names
from mcp_core.parsing import LONGEST_DESCRIPTION, description, text

PHONE, CONTACT = "[phone]", "[contact]"

_DIGIT = r"(?:[\s().*_/\u2010-\u2015\u2212-]{0,4}\d)"  # with whatever sets it apart from the one before
_IN_DIGITS = "|".join(
    (
        rf"\+{_DIGIT}{{10,14}}",
        rf"[78]{_DIGIT}{{10}}",
        rf"\(?[3489]\d\d{_DIGIT}{{7}}",
        r"(?:\(\d{3,5}\) ?)?\d{2,3}-\d\d-\d\d",
    )
)
_NUMERAL = (
    r"(?:\d{1,4}|ноль|один|два|три|четыре|сорок|девяносто|сто|двести|триста|четыреста"
    r"|(?:пят|шест|сем|восем|девят|десят)ь(?:десят|сот)?|[а-я]{2,9}дцать)\b"
)
_IN_WORDS = rf"(?i)\b(?:{_NUMERAL}[\s,()-]{{1,3}}){{4,15}}{_NUMERAL}"
_LABELLED = rf"(?i)(\bтел(?:ефон\w*)?[.:\s]{{1,3}})\d{_DIGIT}{{4,}}"
_PRICE_RANGE = r"\d{1,3}(?: \d{3})+ ?[^\w\s] ?\d{1,3}(?: \d{3})+"
_ADDRESS = r"(?i)[\w.+-]{0,64}@[\w.-]+\w|(?:https?://)?\b(?:t\.me|wa\.me|vk\.com|vk\.ru|ok\.ru|instagram\.com)/\S+"


def without_contacts(prose: object, *, public: str | None = None, private: str | None = None) -> str | None:
    """`public` holds words that are no secret, such as the address. `private` is the publisher's own name."""
    if not isinstance(prose, str):
        return None
    # It is cut to its final length last, or half of a phone could stay.
    lines = re.sub(r"</?[a-z][^<>]*>", "\n", html.unescape(prose[: 2 * LONGEST_DESCRIPTION])).splitlines()
    plain = re.sub(_ADDRESS, CONTACT, "\n".join(filter(None, map(text, lines))))
    return description(without_names(_without_phones(plain), public or "", private or ""))


def is_person(firm: str) -> bool:
    """Whether a firm's name is that of a person, or holds a way to reach one."""
    return "[" in (without_contacts(firm) or "")


def _without_phones(prose: str) -> str:
    # A colon and a digit beside it make it part of a cadastral number.
    in_digits = rf"(?<!\d)(?<!\d:)(?:{_IN_DIGITS})(?!:?\d)"
    prose = re.sub(in_digits, lambda found: found[0] if re.fullmatch(_PRICE_RANGE, found[0]) else PHONE, prose)
    prose = re.sub(_IN_WORDS, lambda found: PHONE if re.search(r"[^\W\d]", found[0]) else found[0], prose)
    return re.sub(_LABELLED, rf"\1{PHONE}", prose)
