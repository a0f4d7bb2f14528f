import asyncio
import base64
import json

import pytest

from mcp_core import Card, Fetch, Road, Shop, Source
from mcp_core.runtime.photos import LARGEST_PHOTO
from mcp_core.testing import kinds, kinds_in
from mcp_core.transport.scripted import Reply

JPEG, PNG, WEBP = b"\xff\xd8\xff\xe0jpeg", b"\x89PNG\r\n\x1a\npng", b"RIFF\n\0\0\0WEBPVP8 webp"
ONE, TWO = "https://img.shop.test/1", "https://img.shop.test/2"


def shop_with(*gallery, image_hosts=("img.shop.test",)):
    shop = Shop(("shop.test",), image_hosts=image_hosts)
    source = Source(name="toy", title="Toy shop", hosts={"shop.test": (Road.HTTPS,)}, shop=shop)

    @source.operation()
    async def card(fetch: Fetch, product: str) -> Card:
        """One thing."""
        await fetch.get("https://shop.test/card", allow=(404,))
        return Card(source="toy", id=product, title="Thing", url=None, price=5, gallery=gallery)

    return source


async def look(tools, photos):
    said, *images = (await tools.client.call_tool("toy_card", {"product": "1", "photos": photos})).content
    return json.loads(said.text), [(image.mime_type, base64.b64decode(image.data)) for image in images]


async def test_photos_come_as_images_in_order_and_only_when_asked(serve, sites, era):
    sites.on("test/1", Reply(WEBP, headers={"Content-Type": "image/jpeg"}))
    sites.on("test/2", PNG)
    tools = await serve(shop_with(None, "//img.shop.test/1", ONE, TWO, "https://img.shop.test/3"), mode=era)
    card, images = await look(tools, 0)
    assert (card["image"], images, sites.asked("img")) == (ONE, [], [])
    card, images = await look(tools, 2)
    assert images == [("image/webp", WEBP), ("image/png", PNG)]
    assert (card["photos"], card["warnings"]) == ([ONE, TWO], [])
    assert "photos" not in await tools.call("toy_card", product="1")
    assert len(sites.asked("/card")) == 1


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (Reply(status=404), "photos.gone"),
        (Reply("<html>Oops</html>", headers={"Content-Type": "image/jpeg"}), "photos.not_an_image"),
        (Reply("<svg/>", headers={"Content-Type": "image/svg+xml"}), "photos.not_an_image"),
        (Reply(status=302, headers={"Location": "https://shop.test/account"}), "foreign_host"),
    ],
)
async def test_a_photo_that_fails_is_a_warning(serve, sites, answer, cause):
    sites.on("test/1", answer)
    sites.on("test/2", JPEG)
    card, images = await look(await serve(shop_with(ONE, TWO)), 2)
    assert (card["price"], card["photos"], images) == (5, [TWO], [("image/jpeg", JPEG)])
    assert {"photos.failed", cause} <= kinds_in(*card["warnings"])
    assert not sites.asked("account")


async def test_an_image_hosts_rate_limit_pauses_only_the_photos(serve, sites):
    sites.on("test/1", Reply(status=429))
    tools = await serve(shop_with(ONE))
    for _ in range(2):
        assert "rate_limited" in kinds_in(*(await look(tools, 1))[0]["warnings"])
    assert (await tools.call("toy_card", product="2"))["price"] == 5
    assert len(sites.asked("img")) == 1


async def test_no_other_host_is_asked_for_a_photo(serve, sites):
    others = (
        "https://other.test/1",
        "https://shop.test/1",
        "https://img.shop.test.other.test/1",
        "https://img.shop.test:8/1",
    )
    card, images = await look(await serve(shop_with(*others)), 5)
    assert (images, kinds(card["warnings"])) == ([], ["photos.failed"] * 4 + ["photos.fewer"])
    assert [request.path for request in sites.requests] == ["/card"]


async def test_a_slow_photo_does_not_cost_the_card(serve, sites, monkeypatch):
    monkeypatch.setenv("TOY_TIMEOUT", "1.2")
    sites.on("test/1", lambda request: asyncio.sleep(30))
    card, images = await look(await serve(shop_with(ONE)), 1)
    assert (card["price"], images) == (5, [])
    assert "out_of_time" in kinds_in(*card["warnings"])


async def test_a_card_does_not_pretend_to_have_photos(serve):
    tools = await serve(shop_with())
    assert kinds((await look(tools, 1))[0]["warnings"]) == ["photos.none"]
    assert (await tools.error("toy_card", product="1", photos=6))["code"] == "bad_request"
    without_hosts = await serve(shop_with(ONE, image_hosts=()))
    assert (await without_hosts.error("toy_card", product="1", photos=1))["code"] == "bad_request"


async def test_a_photo_over_the_cap_is_refused_on_the_wire(serve, web):
    web.on("test/1", JPEG.ljust(LARGEST_PHOTO + 1))
    web.on("test/2", JPEG.ljust(LARGEST_PHOTO))
    card, images = await look(await serve(shop_with(ONE, TWO), transport=None), 2)
    assert (card["photos"], len(images[0][1])) == ([TWO], LARGEST_PHOTO)
    assert "too_large" in kinds_in(*card["warnings"])
