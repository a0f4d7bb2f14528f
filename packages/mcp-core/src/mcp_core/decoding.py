"""The bytes of a text file that a user saved, as text."""

NOTEPAD_ENCODINGS = ("utf_8", "utf_16", "cp1251")  # what it saves in Russia


def decoded(data: bytes, encodings: tuple[str, ...] = NOTEPAD_ENCODINGS) -> str | None:
    """None if they are not text."""
    from charset_normalizer import from_bytes

    likeliest_first = from_bytes(data, cp_isolation=list(encodings), threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is seldom an accident, though a short text can score better as something else.
    reading = min(likeliest_first, key=lambda each: each.encoding != "utf_8", default=None)
    return None if reading is None or "\0" in str(reading) else str(reading)
