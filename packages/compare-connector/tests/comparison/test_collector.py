"""What the collector gathers, for every tool that stands on it."""

import pytest
from fake_shops import fake_shop

from compare_connector import SOURCE
from compare_connector.matching import matcher
from mcp_core import Card, Fetch, Reason, RynokError, Shop, Source, drift, not_found
from mcp_core.arguments import Product
from mcp_core.models import Identity
from mcp_core.testing import kind, kinds, notice_of

PHONE, QUERY = "Смартфон Apple iPhone 16 128 ГБ", "iphone 16 128"
BLOCKED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)


def untitled(card_price):
    return None, None, {"conditional_price": card_price, "price_condition": "card"}


@pytest.fixture
def compare(serve):
    async def run(*shops, query=QUERY, **arguments):
        return await (await serve(SOURCE, *shops)).call("compare_prices", query=query, **arguments)

    return run


@pytest.mark.parametrize("card", [None, {"id": "another"}])
async def test_a_row_without_a_card_cannot_win(compare, card):
    found = await compare(fake_shop("wb", (PHONE, 60_000), (PHONE, 65_000), cards={"1": card}))
    assert ([item["price"] for item in found["items"]], found["warnings"]) == ([65_000], [])
    assert [(group["verdict"], group["example"]["price"]) for group in found["excluded"]] == [("delisted", 60_000)]


async def test_rows_that_are_gone_do_not_use_up_the_cards(compare):
    rows = [(PHONE, 60_000 + number) for number in range(8)]
    found = await compare(fake_shop("wb", *rows, cards=dict.fromkeys("1234567")))
    assert (found["cheapest"]["price"], found["warnings"]) == (60_007, [])


async def test_a_card_that_cannot_be_understood_leaves_a_doubt_but_no_parser_talk(compare):
    found = await compare(fake_shop("wb", (PHONE, 60_000), cards={"1": drift("The key moved.")}))
    assert (found["cheapest"]["price"], kinds(found["warnings"])) == (60_000, ["winner.unconfirmed"])
    assert "key moved" not in found["warnings"][0]


async def test_other_sellers_are_judged_on_their_own_cards(compare):
    cards = {"2": {"title": f"{PHONE} б/у", "price": 41_000}, "3": None, "4": {"title": PHONE, "price": 61_000}}
    sellers = map(untitled, (40_000, 50_000, 60_000, 69_000))
    ozon = fake_shop("ozon", (PHONE, 70_000), sellers=list(sellers), cards=cards)
    found = await compare(ozon, fake_shop("wb", (PHONE, 65_000)))
    assert (found["cheapest"]["id"], found["cheapest"]["title"], found["warnings"]) == ("4", PHONE, [])
    assert ozon.calls[1:] == [("card", "1"), ("offers", "1"), ("card", "2"), ("card", "3"), ("card", "4")]


async def test_a_seller_whose_card_was_not_read_never_wins_on_a_borrowed_title(compare):
    ozon = fake_shop("ozon", (PHONE, 70_000), sellers=[untitled(50_000)], cards={"2": BLOCKED})
    found = await compare(ozon, perks=["ozon_card"])
    assert (found["cheapest"]["id"], found["matches"], found["complete"]) == ("1", 1, False)
    assert kinds(found["warnings"])[:2] == ["cut_short", "unread_offers"]


async def test_sellers_with_titles_are_judged_before_any_card(compare):
    wb = fake_shop("wb", (PHONE, 70_000), sellers=[("Чехол для iPhone 16", 300), (PHONE, 66_000)])
    assert (await compare(wb, price_max=68_000))["cheapest"]["price"] == 66_000
    assert wb.calls[1:] == [("offers", "1"), ("card", "3")]


@pytest.mark.parametrize(
    ("error", "warned", "complete"),
    [(not_found("None."), [], True), (drift("Moved."), ["no_sellers"], True), (BLOCKED, ["cut_short"], False)],
)
async def test_sellers_that_could_not_be_read_are_named(compare, error, warned, complete):
    found = await compare(fake_shop("wb", (PHONE, 70_000), sellers=error))
    assert (found["cheapest"]["price"], kinds(found["warnings"]), found["complete"]) == (70_000, warned, complete)


async def test_sellers_are_not_asked_for_where_the_card_has_the_cheapest(compare):
    shop = fake_shop("megamarket", (PHONE, 70_000), sellers=[], card_has_cheapest_seller=True)
    await compare(shop)
    assert [call[0] for call in shop.calls] == ["search", "card"]


@pytest.mark.parametrize(("region", "warned"), [("г. Москва", []), ("Владивосток", ["mixed_regions"])])
async def test_each_offer_keeps_its_region_and_a_difference_is_said_everywhere(serve, region, warned):
    tools = await serve(SOURCE, fake_shop("wb", (PHONE, 60_000)), fake_shop("ozon", (PHONE, 64_000), region=region))
    found = await tools.call("compare_prices", query=QUERY)
    assert ([item["region"] for item in found["items"]], kinds(found["warnings"])) == (["Москва", region], warned)
    basket = await tools.call("compare_basket", items=[QUERY])
    assert (basket["split"]["items"][0]["region"], kinds(basket["warnings"][1:])) == ("Москва", warned)
    assert kinds((await tools.call("watch_add", product=QUERY, target_price=1))["warnings"]) == warned
    [watch] = (await tools.call("watch_list"))["items"]
    assert kinds(filter(None, [watch.get("problem")])) == warned


async def test_a_title_is_read_once_however_often_the_batch_changes(compare, monkeypatch):
    read, read_offer = [], matcher.read_offer
    monkeypatch.setattr(matcher, "read_offer", lambda offer: read.append(offer.title) or read_offer(offer))
    rows = {name: [(f"{PHONE} {name} лот{n}", 60_000 + n) for n in range(40)] for name in ("wb", "ozon", "dns")}
    await compare(*(fake_shop(name, *own, delay=len(name) / 100) for name, own in rows.items()))
    assert sorted(read) == sorted(title for own in rows.values() for title, _ in own)


@pytest.mark.parametrize("refurbished", [(f"{PHONE} восстановленный", 45_000), (PHONE, 45_000, {"condition": "used"})])
async def test_a_new_one_can_be_asked_for_by_a_used_ones_link(compare, refurbished):
    def shop():
        return fake_shop("wb", refurbished, (PHONE, 64_000))

    assert (await compare(shop(), query="wb.test/1"))["cheapest"]["price"] == 45_000
    found = await compare(shop(), query="wb.test/1", condition="new")
    assert (found["cheapest"]["price"], "saving" in found) == (64_000, False)


async def test_a_link_to_one_size_is_not_undercut_by_any_size(serve):
    wb = fake_shop("wb", ("Футболка Nike Club", 5200), cards={"1": {"chosen": {"id": "7", "title": "L"}}})
    tools = await serve(SOURCE, wb, fake_shop("ozon", ("Футболка Nike Club", 2900)))
    found = await tools.call("compare_prices", query="Смотри: https://wb.test/1.")
    assert (kinds(found["warnings"]), "saving" in found) == (["link.may_differ"], False)
    assert (await tools.call("compare_basket", items=["wb.test/1"]))["split"]["total"] == 5200


@pytest.mark.parametrize("exclude", ["чёрный, белый", ["чёрный,белый"], ["чёрный", None, "null", "белый"]])
async def test_all_three_tools_take_the_same_filters(serve, exclude):
    rows = (f"{PHONE} черный", 60_000), (f"{PHONE} белый", 61_000), (PHONE, 62_000), (PHONE, 63_000, {"rating": 4.8})
    tools, filters = await serve(SOURCE, fake_shop("wb", *rows)), {"exclude": exclude, "price_max": 0}
    for more, price in (({}, 62_000), ({"min_rating": 4.5}, 63_000)):
        assert (await tools.call("compare_prices", query=QUERY, **filters, **more))["cheapest"]["price"] == price
        basket = await tools.call("compare_basket", items=[{"query": QUERY, "quantity": "null"}], **filters, **more)
        watches = await tools.call("watch_add", product=QUERY, target_price=1, **filters, **more)
        assert (basket["split"]["total"], watches["items"][0]["offer"]["price"]) == (price, price)


@pytest.mark.parametrize("names", [["Яндекс Маркет"], "yandex_market", ["YANDEX.test", None], "маркет, yandex"])
async def test_a_source_answers_to_its_other_names(compare, names):
    yandex = fake_shop("yandex", russian_title="Яндекс Маркет", aliases=("Yandex Market", "Маркет"))
    assert [each["source"] for each in (await compare(fake_shop("wb"), yandex, sources=names))["sources"]] == ["yandex"]


async def test_a_shop_with_only_a_card_takes_part_through_its_links(serve):
    source = Source(name="kiosk", title="Kiosk", shop=Shop(("kiosk.test",), perks={"kiosk_club": "club"}))

    @source.operation()
    async def card(fetch: Fetch, product: Product) -> Card:
        return Card(source="kiosk", id="1", title=PHONE, url="https://kiosk.test/1", price=66_000)

    tools = await serve(SOURCE, source, fake_shop("wb", (PHONE, 64_000)))
    assert [row["asked_by_default"] for row in (await tools.call("compare_sources"))["items"]] == [False, True]
    found = await tools.call("compare_prices", query="[мой](https://kiosk.test/1)", perks=["kiosk_club"])
    assert (found["saving"], [each["source"] for each in found["sources"]]) == (2000, ["wb"])
    assert kind((await tools.error("compare_prices", query=QUERY, sources=["kiosk"]))["message"]) == "shop_unable"
    refused = notice_of((await tools.error("compare_prices", query=QUERY, perks=["gold"]))["message"])
    listed = {tool.name: tool.input_schema for tool in (await tools.client.list_tools()).tools}
    assert [*refused.params["choices"]] == listed["watch_add"]["properties"]["perks"]["items"]["enum"]
    assert refused.params["choices"] == ("kiosk_club", "wb_wallet")


async def test_a_shop_is_searched_by_a_linked_pages_part_number_when_the_words_find_nothing(serve, wb):
    identity = Identity(part_number="KT-1234X")
    small = fake_shop("shop", ("Чайник Domio KT-1234X", 3000, {"identity": identity}), any_site=True)
    wb.sell(1, "KT-1234X чайник Domio", 2500)
    wb.in_rows["1"] = {"title": "KT-1234X"}  # so that only a search for the number finds it
    tools = await serve(SOURCE, wb.source, small)
    await tools.call("compare_prices", query="https://shop.test/1", sources=["wb"])
    assert wb.asked[1] == "KT-1234X"
