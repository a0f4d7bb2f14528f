import json

import pytest

from shop_connector import SOURCE


@pytest.fixture
def page():
    """A product's page. `body` follows the heading, and further keywords go into its JSON-LD."""

    def make(body="", *, price=1990, offer=None, heading="Чайник Заря К-17", head="", **fields):
        offers = {"price": price, "priceCurrency": "RUB", "availability": "https://schema.org/InStock"} | (offer or {})
        item = {"@type": "Product", "name": "Чайник Заря К-17", "offers": offers} | fields
        return (
            f'<head>{head}<script type="application/ld+json">{json.dumps(item)}</script></head><h1>{heading}</h1>{body}'
        )

    return make


@pytest.fixture(autouse=True)
def listed_hosts(sealed, monkeypatch):
    """Listed hosts behind the suite's proxy need no look-up."""
    monkeypatch.setenv("READ_ALLOW_HOSTS", "lavka.test,www.lavka.test,larek.test,short.test,чай.test")
    monkeypatch.setattr("mcp_core.transport.fetch.BACKOFF", 0)


@pytest.fixture
async def tools(serve):
    return await serve(SOURCE)
