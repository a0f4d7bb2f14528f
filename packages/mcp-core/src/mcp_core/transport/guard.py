"""Lets only public http(s) addresses through. A source that opens any address sets `admit=Guard().admit`."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from pydantic import Field

from mcp_core.errors import RynokError, SettingsError
from mcp_core.notices import Notice, notice
from mcp_core.settings import CommaList, Settings, load_settings

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]

GLOBAL_UNICAST, NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
SPECIAL = (ip_network("192.0.0.0/24"), ip_network("192.88.99.0/24"), ip_network("2002::/16"), ip_network("3fff::/20"))
INVALID = notice("guard.invalid", "This is not a valid address.")


class AddressReason(StrEnum):
    BAD_ADDRESS = auto()
    DNS = auto()
    PRIVATE_ADDRESS = auto()


class AddressRefused(RynokError):
    """The address must not be opened in any other way either."""


class GuardSettings(Settings):
    """READ_*"""

    allow_hosts: CommaList = Field(default_factory=list)  # names or addresses, with or without a port, and networks


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(entry[4][0]) for entry in found]


def is_public(address: Address) -> bool:
    """`is_global` alone passes multicast, and IPv6 forms that wrap a private IPv4 address."""
    if isinstance(address, IPv6Address):
        if address.ipv4_mapped or address in NAT64:
            return is_public(IPv4Address(address.packed[-4:]))
        if address not in GLOBAL_UNICAST:
            return False
    return address.is_global and not address.is_multicast and not any(address in network for network in SPECIAL)


class Guard:
    def __init__(self, resolver: Resolver = resolve) -> None:
        self._resolver = resolver
        allowed = load_settings(GuardSettings, "READ").allow_hosts
        try:
            self._networks = [ip_network(entry) for entry in allowed if "/" in entry]
            self._hosts = {_allowed_host(entry) for entry in allowed if "/" not in entry}
        except ValueError:
            problem = notice("guard.bad_list", "It must list hosts, as in wiki.local, 127.0.0.1:8080 or 10.0.0.0/8.")
            raise SettingsError(problem.about("READ_ALLOW_HOSTS")) from None

    async def admit(self, url: str) -> str:
        return str(await self.check(url))

    async def check(self, url: str) -> Address:
        """The address to connect to. It is private only if the user opened the host; any other private one refuses."""
        addresses = await self._addresses(_host_and_port(url)[0])
        private = [address for address in addresses if not is_public(address)]
        if not self.is_listed(url) and not all(
            any(address in network for network in self._networks) for address in private
        ):
            raise _private_address()
        return min(private or addresses, key=lambda address: address.version)  # many have no route to IPv6

    def is_listed(self, url: str) -> bool:
        host, port = _host_and_port(url)
        return not self._hosts.isdisjoint({(host, None), (host, port)})

    async def _addresses(self, host: str) -> list[Address]:
        with suppress(ValueError):
            return [ip_address(host)]
        if re.fullmatch(r"\d+|0x[\da-f]*", host.rpartition(".")[2]):  # 0177.1 is read in different ways
            raise _malformed(notice("guard.odd_ip", "Write an IP address as four decimal numbers."))
        with suppress(OSError, UnicodeError):
            if found := await self._resolver(host):
                return [ip_address(address) for address in found]
        message = notice("guard.dns", "The name {host} does not resolve.", host=host)
        step = notice("guard.next.dns", "Check the spelling of the address, and the connection.")
        raise AddressRefused("transport_down", message, reason=AddressReason.DNS, next_step=step)


class PageGuard:
    """The guard for one page: its redirects, and then the requests of its scripts. `proxy` gives an address's proxy."""

    def __init__(self, guard: Guard, proxy: Callable[[str], str | None]) -> None:
        self._guard, self._proxy = guard, proxy
        self._checked: dict[str, Address | None] = {}
        self.met_private = False

    async def admit(self, url: str) -> str | None:
        self.met_private |= await self._is_private(url)
        return self._pin(url)

    async def admit_for(self, page: str, url: str) -> str | None:
        """A public page's scripts may not reach even the private hosts that the user opened."""
        if await self._is_private(url) and not await self._is_private(page):
            raise _private_address()
        return self._pin(url)

    async def _is_private(self, url: str) -> bool:
        """A listed host that goes through a proxy needs no look-up, and may have none here. It counts as private."""
        if url not in self._checked:
            left_to_proxy = self._guard.is_listed(url) and self._proxy(url)
            self._checked[url] = None if left_to_proxy else await self._guard.check(url)
        address = self._checked[url]
        return address is None or not is_public(address)

    def _pin(self, url: str) -> str | None:
        return None if (address := self._checked[url]) is None else str(address)


def _private_address() -> AddressRefused:
    message = notice("guard.private", "The address is private, or leads to a private one.")
    ask = notice("guard.next.ask", "Only the person can open a private host, by naming it in READ_ALLOW_HOSTS.")
    own = notice("guard.next.allow", "To open a private host, name it in READ_ALLOW_HOSTS.")
    step = ask.for_assistant(own)
    return AddressRefused("bad_request", message, reason=AddressReason.PRIVATE_ADDRESS, next_step=step)


def _host_and_port(url: str) -> tuple[str, int]:
    import httpx  # the transport's parser, so that both see the same host

    try:
        parsed = httpx.URL(url)
        urlsplit(url)
    except (httpx.InvalidURL, ValueError):
        raise _malformed(INVALID) from None
    if parsed.scheme not in ("http", "https"):
        raise _malformed(notice("guard.scheme", "Only http and https addresses can be read."))
    if parsed.userinfo:
        raise _malformed(notice("guard.login", "An address must not hold a login or password."))
    host = parsed.raw_host.decode(errors="replace").lower().rstrip(".")
    if not re.fullmatch(r"[a-z\d_.:-]{1,253}", host) or not 0 <= (parsed.port or 0) < 2**16:
        raise _malformed(INVALID)
    return host, parsed.port or (443 if parsed.scheme == "https" else 80)


def _allowed_host(entry: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        return str(ip_address(entry)), None
    parts = urlsplit(f"//{entry}")
    if not re.fullmatch(r"[\w.:-]+", parts.hostname or ""):
        raise ValueError(entry)
    return str(parts.hostname).rstrip(".").encode("idna").decode(), parts.port


def _malformed(problem: Notice) -> AddressRefused:
    return AddressRefused("bad_request", problem, reason=AddressReason.BAD_ADDRESS)
