"""Lets only public http(s) addresses through."""

import asyncio
import re
import socket
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from mcp_core.errors import SettingsError
from research_connector.failures import Verdict

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]

GLOBAL_UNICAST, NAT64 = ip_network("2000::/3"), ip_network("64:ff9b::/96")
SPECIAL = (ip_network("192.0.0.0/24"), ip_network("192.88.99.0/24"), ip_network("2002::/16"), ip_network("3fff::/20"))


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
    def __init__(self, allowed: Sequence[str], resolver: Resolver) -> None:
        """`allowed` holds names or addresses, each with or without a port, and networks."""
        self._resolver = resolver
        try:
            self._networks = [ip_network(entry) for entry in allowed if "/" in entry]
            self._hosts = {_allowed_host(entry) for entry in allowed if "/" not in entry}
        except ValueError:
            problem = "must list hosts, as in wiki.local, 127.0.0.1:8080 or 10.0.0.0/8"
            raise SettingsError(f"READ_ALLOW_HOSTS: {problem}") from None

    async def check(self, url: str) -> Address:
        """The address to connect to. It is private only if the user opened the host; any other private one refuses."""
        host, port = _host_and_port(url)
        addresses = await self._addresses(host)
        private = [address for address in addresses if not is_public(address)]
        named = self._hosts & {(host, None), (host, port)}
        if not named and not all(any(address in network for network in self._networks) for address in private):
            raise private_address()
        return min(private or addresses, key=lambda address: address.version)  # many have no route to IPv6

    async def _addresses(self, host: str) -> list[Address]:
        with suppress(ValueError):
            return [ip_address(host)]
        if re.fullmatch(r"\d+|0x[\da-f]*", host.rpartition(".")[2]):  # 0177.1 is read in different ways
            raise _malformed("write an IP address as four decimal numbers")
        with suppress(OSError, UnicodeError):
            if found := await self._resolver(host):
                return [ip_address(address) for address in found]
        step = "Check the spelling of the address, and the connection."
        raise Verdict("transport_down", f"The name {host} does not resolve.", reason="dns", next_step=step)


def private_address() -> Verdict:
    return Verdict(
        "bad_request",
        "url: the address is private, or leads to a private one.",
        reason="private_address",
        next_step="Only the person can open a private host, by naming it in READ_ALLOW_HOSTS.",
    )


def _host_and_port(url: str) -> tuple[str, int]:
    import httpx  # the transport's parser, so that both see the same host

    try:
        parsed = httpx.URL(url)
        urlsplit(url)
    except (httpx.InvalidURL, ValueError):
        raise _malformed("this is not a valid address") from None
    if parsed.scheme not in ("http", "https"):
        raise _malformed("only http and https addresses can be read")
    if parsed.userinfo:
        raise _malformed("an address must not hold a login or password")
    host = parsed.raw_host.decode(errors="replace").lower().rstrip(".")
    if not re.fullmatch(r"[a-z\d_.:-]{1,253}", host) or not 0 <= (parsed.port or 0) < 2**16:
        raise _malformed("this is not a valid address")
    return host, parsed.port or (443 if parsed.scheme == "https" else 80)


def _allowed_host(entry: str) -> tuple[str, int | None]:
    with suppress(ValueError):
        return str(ip_address(entry)), None
    parts = urlsplit(f"//{entry}")
    if not re.fullmatch(r"[\w.:-]+", parts.hostname or ""):
        raise ValueError(entry)
    return str(parts.hostname).rstrip(".").encode("idna").decode(), parts.port


def _malformed(problem: str) -> Verdict:
    return Verdict("bad_request", f"url: {problem}.", reason="bad_address")
