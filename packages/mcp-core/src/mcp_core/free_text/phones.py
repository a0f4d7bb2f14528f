"""Phone numbers, which sellers disguise to get them past a site's own filter."""

import re

PHONE = "[phone]"

_GAP = r"[\s().*_/\u2010-\u2015\u2212\ufe0f\u20e3-]"  # the last two turn a digit into an emoji
_DIGIT = rf"(?:{_GAP}{{0,4}}\d|[ОO])"  # with whatever sets it apart from the one before; a letter may stand for 0
_SURE = (
    rf"\+{_DIGIT}{{10,14}}",
    rf"[78]{_GAP}{{0,4}}[34789]{_DIGIT}{{9}}",
    r"[78]\W{0,3}9\d\d\W{1,3}\d{3}\W{1,3}\d\d\W{0,3}\d\d",  # any sign may part a mobile's groups
    rf"(?:\([3489]\d\d\)|9\d\d){_GAP}{{0,2}}\d{{3}}(?:{_GAP}?\d\d){{2}}",
    r"\(\d{3,5}\) ?\d{2,3}-\d\d-\d\d",
)
_LIKE_CODES = (rf"\(?[3489]\d\d{_DIGIT}{{7}}", r"\d{2,3}-\d\d-\d\d")
_NUMERAL = (
    r"(?:\d{1,4}|ноль|один|два|три|четыре|сорок|девяносто|сто|двести|триста|четыреста"
    r"|(?:пят|шест|сем|восем|девят|десят)ь(?:десят|сот)?|[а-я]{2,9}дцать)\b"
)
_IN_WORDS = rf"(?i)\b(?=[789]|(?:во)?семь|девят)(?:{_NUMERAL}[\s,()-]{{1,3}}){{4,15}}{_NUMERAL}"
_LABELLED = rf"(?i)(\bтел(?:ефон\w*)?[.:\s]{{1,3}})\d{_DIGIT}{{4,}}"
_PRICE_RANGE = r"\d{1,3}(?: \d{3})+ ?[^\w\s] ?\d{1,3}(?: \d{3})+"


def without_phones(prose: str, *, about_goods: bool) -> str:
    """In a text about goods, a number with no country code may be a size, a part or a model, as 205-55-16 is a tyre."""
    forms = "|".join(_SURE if about_goods else _SURE + _LIKE_CODES)
    # A colon and a digit beside it make it part of a cadastral number.
    in_digits = rf"(?<!\d)(?<!\d:)(?:{forms})(?!:?\d)[\ufe0f\u20e3]*"
    prose = re.sub(in_digits, lambda found: found[0] if re.fullmatch(_PRICE_RANGE, found[0]) else PHONE, prose)
    prose = re.sub(_IN_WORDS, lambda found: PHONE if len(re.findall(r"[^\W\d]+", found[0])) > 1 else found[0], prose)
    return prose if about_goods else re.sub(_LABELLED, rf"\1{PHONE}", prose)
