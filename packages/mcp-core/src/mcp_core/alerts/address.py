"""One place that alerts go to. Its URL may hold a token, so it is named by number and stored as a digest."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from mcp_core.alerts.channels import deliver, is_address
from mcp_core.notices import Notice, notice

NO_PINGS = str.maketrans("@", "＠")  # chats turn @name into a ping


@dataclass(frozen=True)
class Address:
    number: int
    url: str = field(repr=False)

    @property
    def digest(self) -> str:
        return sha256(self.url.encode()).hexdigest()[:16]

    def send(self, title: str, body: str) -> Notice | None:
        """Returns what went wrong. It blocks, so an event loop calls it on a thread."""
        number = self.number
        if not is_address(self.url):
            return notice("notify.bad_url", "Address {number} in RYNOK_NOTIFY is not an Apprise URL.", number=number)
        if deliver(self.url, title.translate(NO_PINGS), body.translate(NO_PINGS)):
            return None
        return notice("notify.refused", "Address {number} in RYNOK_NOTIFY did not take the message.", number=number)


def addresses(urls: Iterable[str]) -> list[Address]:
    return [Address(number, url) for number, url in enumerate(dict.fromkeys(urls), 1)]
