"""The resolver is a fake and the transport is scripted: nothing is dialled, even if the guard lets it by."""

import pytest

from mcp_core import Fetch, Result, Source
from mcp_core.errors import SettingsError
from mcp_core.notices import Reader
from mcp_core.testing import kind
from mcp_core.transport.guard import AddressReason, AddressRefused, Guard
from mcp_core.transport.scripted import Reply

PUBLIC, PUBLIC_V6 = "93.184.216.34", "2606:2800:220:1::1"
PRIVATE = [
    *("127.0.0.1", "10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
    *("192.0.0.8", "::1", "::", "fe80::1", "fc00::1", "fec0::1", "ff0e::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"),
    *("2002:a00:1::", "::a00:1"),
]
MALFORMED = [
    *("file:///notes.txt", "ftp://site.example/", "javascript:alert(1)", "https://user:pw@site.example/", "http://"),
    *("http://2130706433/", "http://0x7f.1/", "http://0177.0.0.1/", "http://127.1/", "http://[::1", "not an address"),
    *("http://site.example:99999/", "http://site.example\\@inner.example/", "http://site.example/a\nb"),
]


@pytest.fixture
def names():
    return {"site.example": [PUBLIC_V6, PUBLIC], "wiki.lan": ["10.0.0.1"], "inner.lan": ["192.168.0.1"]}


@pytest.fixture
def guard(names, monkeypatch):
    async def resolver(host):
        return names.get(host, [])

    def make(allowed=""):
        monkeypatch.setenv("READ_ALLOW_HOSTS", allowed)
        return Guard(resolver)

    return make


async def refusal(guard, url):
    with pytest.raises(AddressRefused) as raised:
        await guard.admit(url)
    return raised.value


@pytest.mark.parametrize("address", PRIVATE)
async def test_a_private_address_is_refused_alone_or_among_public_ones(guard, names, address):
    names["mixed.example"] = [PUBLIC, address]
    for host in ("mixed.example", f"[{address}]" if ":" in address else address):
        error = await refusal(guard(), f"http://{host}/")
        assert (error.code, error.reason) == ("bad_request", AddressReason.PRIVATE_ADDRESS)


@pytest.mark.parametrize("url", MALFORMED)
async def test_only_plain_http_addresses_are_taken(guard, url):
    assert (await refusal(guard(), url)).reason is AddressReason.BAD_ADDRESS


async def test_a_name_that_does_not_resolve_is_refused(guard):
    assert (await refusal(guard(), "https://gone.example/")).reason is AddressReason.DNS


@pytest.mark.parametrize("allowed", ["Wiki.LAN", "other.lan, wiki.lan:8080", "10.0.0.0/8"])
async def test_an_opened_host_opens_no_other(guard, allowed):
    assert await guard(allowed).admit("http://wiki.lan:8080/") == "10.0.0.1"
    assert (await refusal(guard(allowed), "http://inner.lan:8080/")).reason is AddressReason.PRIVATE_ADDRESS


async def test_an_opened_port_opens_no_other(guard):
    assert (await refusal(guard("wiki.lan:8080"), "http://wiki.lan:8081/")).reason is AddressReason.PRIVATE_ADDRESS


@pytest.mark.parametrize("allowed", ["http://wiki.lan", "*", "wiki.lan:port"])
def test_a_bad_list_stops_start_up_with_its_name(guard, allowed):
    with pytest.raises(SettingsError) as raised:
        guard(allowed)
    assert (raised.value.message.kind, raised.value.message.subject) == ("guard.bad_list", "READ_ALLOW_HOSTS")


async def test_the_next_step_suits_its_reader(guard):
    step = (await refusal(guard(), "http://wiki.lan/")).next_step
    assert (kind(step.words()), kind(step.words(Reader.PERSON))) == ("guard.next.ask", "guard.next.allow")


async def test_any_source_gets_each_hop_checked_and_pinned(guard, serve, sites):
    source = Source(name="any", title="Any", admit=guard().admit)

    @source.operation()
    async def page(fetch: Fetch, url: str) -> Result:
        """Opens a page."""
        await fetch.get(url, follow=True)
        return Result()

    sites.on("/a", Reply(status=301, headers={"Location": "/b"}))
    sites.on("/b", Reply(status=302, headers={"Location": "http://inner.lan/"}))
    error = await (await serve(source)).error("any_page", url="https://site.example/a")
    assert error["reason"] == "private_address"
    assert [(request.path, request.connect_to) for request in sites.requests] == [("/a", PUBLIC), ("/b", PUBLIC)]
