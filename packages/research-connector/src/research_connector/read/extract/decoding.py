"""From a body to its characters."""

from contextlib import suppress

LIBRARIES = ("bs4", "charset_normalizer")
# Browsers read ISO-8859-1 as Windows-1252, and pages count on it for quotes, dashes and the euro sign.
AS_BROWSERS_SHOW = {byte: bytes([byte]).decode("cp1252", "ignore") or byte for byte in range(0x80, 0xA0)}


def decoded(body: bytes, charset: str | None, is_html: bool = False) -> str:
    """By the BOM, then the header's `charset`, then the document's own declaration; a guess comes last."""
    from bs4.dammit import EncodingDetector
    from charset_normalizer import from_bytes

    if _is_utf8(as_utf8 := body.decode("utf-8-sig", "replace")):
        return as_utf8
    bare, marked = EncodingDetector.strip_byte_order_mark(body)
    for name in filter(None, (marked, charset, "ascii", EncodingDetector.find_declared_encoding(bare, is_html))):
        with suppress(LookupError, ValueError):  # an unknown name, or a wrong one
            text = bare.decode(name)
            return text.translate(AS_BROWSERS_SHOW) if "8859" in name or "latin" in name.lower() else text
    return str(from_bytes(body, preemptive_behaviour=False).best() or as_utf8)


def _is_utf8(text: str) -> bool:
    """No other encoding passes for UTF-8 by chance, so this outranks a stale label and forgives a stray byte."""
    return text.count("\ufffd") * 4 < len(text) - len(text.encode("ascii", "ignore"))
