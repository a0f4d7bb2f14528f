from marketplace_connector.tools import SOURCE
from mcp_core import Call, Card, Review, ReviewOptions, Reviews, Shop, Source
from mcp_core.testing import kinds

PHOTO = "https://img.plain.test/1"


def plain_shop(*image_hosts):
    source = Source(name="plain", title="Plain", shop=Shop(("plain.test",), image_hosts=image_hosts))

    @source.operation()
    async def card(call: Call, product: str) -> Card:
        return Card(source="plain", id=product, title="Thing", url=None, price=5, image=PHOTO)

    @source.operation()
    async def reviews(call: Call, product: str, options: ReviewOptions) -> Reviews:
        return Reviews(items=[Review(id=str(score), rating=score) for score in options.stars])

    return source


async def test_any_shops_card_gives_photos_or_says_that_it_cannot(serve, sites):
    sites.on(PHOTO, b"GIF89a")
    asked = {"product": "1", "source": "plain", "photos": 1}
    tools = await serve(SOURCE, plain_shop("img.plain.test"))
    _, image = (await tools.client.call_tool("marketplace_card", asked)).content
    assert image.mime_type == "image/gif"
    card = await (await serve(SOURCE, plain_shop())).call("marketplace_card", **asked)
    assert (card["price"], kinds(card["warnings"]), len(sites.requests)) == (5, ["photos.unable"], 1)


async def test_any_shops_reviews_take_stars(serve):
    found = await (await serve(SOURCE, plain_shop())).call("marketplace_reviews", product="1", source="plain", stars=2)
    assert found["items"] == [{"rating": 2}]
