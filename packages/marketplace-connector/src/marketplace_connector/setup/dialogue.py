"""Questions at the keyboard. Enter takes the suggested answer, and an answer that makes no sense is asked for again."""

import getpass
import re
from collections.abc import Callable, Collection, Mapping
from typing import TypeVar

from marketplace_connector.output import explain, say
from mcp_core import Notice, RynokError, bad_request, notice
from mcp_core.errors import BadArgument
from mcp_core.notices import phrase

T = TypeVar("T")

YES = {"y", "yes", "д", "да", "lf", "+"}  # "lf" and "ytn" are typed on the wrong keyboard layout
NO = {"n", "no", "н", "нет", "ytn", "-"}
NOTHING = NO | {"0", "none", "ничего"}
EVERYTHING = {"all", "все", "всё"}
PROMPT = "> "


class Dialogue:
    def __init__(self, *, attended: bool) -> None:
        """If nobody attends, each question takes its suggested answer."""
        self.attended = attended

    def ask(self, question: str, read: Callable[[str], T], suggested: T, *, secret: bool = False) -> T:
        """`read` refuses an answer with a RynokError."""
        if not self.attended:
            return suggested
        explain(question, "bold")
        while typed := (getpass.getpass(PROMPT) if secret else input(PROMPT)).strip():
            try:
                return read(typed)
            except RynokError as error:
                explain(error.problem if isinstance(error, BadArgument) else error.message, "yellow")
        return suggested

    def confirm(self, question: str, *, suggested: bool) -> bool:
        if suggested:
            return self.ask(phrase("{question} (yes or no; Enter means yes)", question=question), _yes_or_no, True)
        return self.ask(phrase("{question} (yes or no; Enter means no)", question=question), _yes_or_no, False)

    def choose(self, question: str, options: Mapping[T, Notice | str], suggested: Collection[T]) -> list[T]:
        """Any number of the options, by their numbers."""
        keys = list(options)
        ticked = [key for key in keys if key in suggested]
        if not self.attended:
            return ticked
        explain(question, "bold")
        for number, (key, label) in enumerate(options.items(), 1):
            say(phrase("{n:>2}. [{tick}] {label}", n=number, tick="x" if key in ticked else " ", label=label), indent=1)
        if ticked:
            how = phrase("Press Enter for those marked x, or type all the numbers that you want (0 for none).")
        else:
            how = phrase("Type the numbers, with spaces between them, or press Enter for none.")
        return self.ask(how, lambda typed: [keys[number - 1] for number in _numbers(typed, len(keys))], ticked)


def _yes_or_no(typed: str) -> bool:
    word = typed.lower().rstrip(".!")
    if word not in YES | NO:
        raise bad_request("", notice("setup.yes_or_no", "Please answer yes or no."))
    return word in YES


def _numbers(typed: str, last: int) -> list[int]:
    if typed.lower() in NOTHING | EVERYTHING:
        return list(range(1, last + 1)) if typed.lower() in EVERYTHING else []
    spans = [re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", word) for word in re.findall(r"[^\s,;.и]+", typed)]
    bounds = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
    if not spans or not all(spans) or not all(1 <= first <= end <= last for first, end in bounds):
        raise bad_request("", notice("setup.numbers", "Please type numbers from 1 to {last}.", last=last))
    return sorted({number for first, end in bounds for number in range(first, end + 1)})
