import json

import pytest

from citilink_connector import SOURCE
from mcp_core.models import Identity
from mcp_core.testing import kinds
from mcp_core.transport.scripted import Reply

LINK = "https://www.citilink.ru/product/chainik-beryoza-700100/"
VIEWER = {"viewer": {"currentCity": {"id": "tver_cl", "name": "Тверь"}}}
REJECTED = Reply({"errors": [{"extensions": {"code": "GRAPHQL_VALIDATION_FAILED"}}]}, 400)


def price(current="2500", **more):
    return {"current": current, "old": "", "club": "0", "clubPriceViewType": "SKIP", "bonusPoints": "25"} | more


def product(number="700100", **more):
    base = {"id": number, "name": "Чайник  Берёза", "slug": "chainik-beryoza", "isAvailable": True, "price": price()}
    return base | {"rating": "0.0", "counters": {"opinions": 0, "reviews": 7}, "multiplicity": 1} | more


def found(*products, **paging):
    record = {"products": list(products), "pageInfo": {"totalItems": len(products), "hasNextPage": False} | paging}
    return {"data": VIEWER | {"fullSearchFilter": {"record": record, "error": None}}}


def one(value, **more):
    return {"data": VIEWER | {"product": value}} | more


def box(name, inside=""):
    return f'<div data-meta-name="{name}">{inside}</div>'


def amount(value):
    return f'<span data-meta-price="{value}">{value} ₽</span>'


def tile(number, *parts):
    link = f'<a href="/product/chainik-{number}/"></a><a href="/product/chainik-{number}/">Чайник {number}</a>'
    return box("ProductVerticalSnippet", link + "".join(parts))


def page(heading, *parts):
    advice = box("ProductsCompilation", tile(999, box("Snippet__price", amount(10))))
    return f"<html><h1>{heading}</h1>{box('CityChangeButton', 'Тверь')}{advice}{''.join(parts)}"


def sent(request):
    return json.loads(request.body)["variables"]


@pytest.fixture
async def citilink(serve):
    return await serve(SOURCE)


async def test_search(citilink, sites):
    sites.on("fullSearchFilter", found(product()))
    result = await citilink.call("citilink_search", query="чайник")
    assert result["items"] == [
        {
            "source": "citilink",
            "id": "700100",
            "title": "Чайник Берёза",
            "url": LINK,
            "price": 2500,
            "currency": "RUB",
            "in_stock": True,
            "review_count": 0,
        }
    ]
    assert (result["region"], result["total"], sites.requests[0].cookies) == ("Тверь", 1, {})


async def test_club_prices_packs_and_marked_down_units(citilink, sites):
    club = product("1", price=price(old="3000", club="2400", clubPriceViewType="PRICE_IN_RUB"))
    hidden, pack = product("2", price=price(club="2400")), product("3", multiplicity=10)
    archived = product("4", slug=None, price=None, isAvailable=False)
    sites.on("fullSearchFilter", found(club, hidden, pack, product("M005", isDiscount=True), archived))
    club, hidden, pack, damaged, archived = (await citilink.call("citilink_search", query="чайник"))["items"]
    assert [club[key] for key in ("price", "old_price", "conditional_price")] == [2500, 3000, 2400]
    assert "conditional_price" not in hidden
    assert (pack["price"], pack["min_order"]) == (2500, 10)
    assert damaged["condition"] == "used"
    assert not {"url", "price"} & set(archived)


async def test_sort_range_and_pages_are_sent_as_the_api_wants_them(citilink, sites):
    sites.on("fullSearchFilter", found(product("1"), hasNextPage=True), found(product("2")))
    result = await citilink.call("citilink_search", query="чайник", sort="price_asc", price_max=4999.5)
    first, second = (sent(request)["f"] for request in sites.requests)
    assert len(result["items"]) == 2
    assert first["sorting"] == {"id": "price", "direction": "SORT_DIRECTION_ASC"}
    assert first["conditions"][0]["range"] == {"fromValue": "0", "toValue": "5000"}
    assert second["pagination"] == {"page": 2, "perPage": 48}


async def test_nothing_found_needs_no_page(citilink, sites):
    sites.on("fullSearchFilter", found())
    assert (await citilink.call("citilink_search", query="чайник"))["items"] == []
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    ("city", "space", "warnings"),
    [("спб", "spb_cl", 1), ("Tver", "tver_cl", 1), ("Тверь, Дальняя", "far_cl:9", 0), ("Нигдеград", None, 1)],
)
async def test_the_city_is_a_cookie_and_the_answer_says_which_was_used(citilink, sites, city, space, warnings):
    cities = [{"id": "far_cl:9", "name": "Тверь", "region": "Дальняя"}, {"id": "tver_cl", "name": "Тверь"}]
    sites.on("citiesForSelect", {"data": {"citiesForSelect": {"groupedByLetter": [{"cities": cities}]}}})
    sites.on("fullSearchFilter", found(product()))
    result = await citilink.call("citilink_search", query="чайник", city=city)
    assert sites.requests[-1].cookies.get("_space") == space
    assert (result["region"], len(result["warnings"])) == ("Тверь", warnings)


async def test_a_drifted_list_of_cities_costs_only_the_city(citilink, sites):
    sites.on("citiesForSelect", REJECTED)
    sites.on("fullSearchFilter", found(product()))
    assert "Омск" in (await citilink.call("citilink_search", query="чайник", city="Омск"))["warnings"][0]


@pytest.mark.parametrize("answer", [REJECTED, found(totalItems=9), found(product(price=price("")))])
async def test_the_page_is_read_when_the_api_drifts(citilink, sites, answer):
    on_sale = tile(
        1,
        '<a data-meta-name="Snippet__title" title="Чайник Берёза, 2 л">Чайник</a>',
        box("Snippet__old-price", "<i>3 000</i><i>-7%</i>") + box("Credit", amount(210)),
        box("Snippet__price", amount("2 790")) + box("Snippet__club-price", "<i>Клубная цена</i><i>2700 ₽</i>"),
        box("Snippet__cart-button"),
    )
    sold_out = tile(2, box("Snippet__arrival-button"))
    sites.on("graphql", answer)
    sites.on("text=чайник", page("Результаты", box("ProductListLayout", on_sale + sold_out)))
    result = await citilink.call("citilink_search", query="чайник")
    first, second = result["items"]
    assert [first[key] for key in ("price", "old_price", "conditional_price")] == [2790, 3000, 2700]
    assert (first["title"], first["in_stock"], second["title"]) == ("Чайник Берёза, 2 л", True, "Чайник 2")
    assert (second["in_stock"], result["region"]) == (False, "Тверь")
    assert kinds(result["warnings"]) == ["citilink.first_page", "citilink.pack_price"]


async def test_a_recommendation_is_not_a_result(citilink, sites):
    sites.on("graphql", REJECTED)
    sites.on("/search/", page("По запросу «чайник» ничего не найдено."))
    assert (await citilink.call("citilink_search", query="чайник"))["items"] == []


@pytest.mark.parametrize(
    ("listing", "code"), [(box("ProductListLayout", box("ProductVerticalSnippet")), "timeout"), ("", "parser_drift")]
)
async def test_a_page_without_goods_is_an_error(citilink, sites, listing, code):
    sites.on("graphql", REJECTED)
    sites.on("/search/", page("Результаты для «ничего не найдено»", listing))
    assert (await citilink.error("citilink_search", query="ничего не найдено"))["code"] == code


async def test_the_first_429_is_a_script_check_and_a_second_is_a_refusal(citilink, sites):
    check = Reply('<title>Загрузка...</title><div data-name="_pcl">', 429)
    sites.on("graphql", check, found(product()), check)
    await citilink.call("citilink_search", query="чайник")
    assert [request.reload for request in sites.requests] == [False, True]
    assert (await citilink.error("citilink_search", query="утюг"))["retry_after"] == 300
    assert not sites.asked("/search/")


@pytest.mark.parametrize(
    "link", [700100, f" {LINK}?utm_source=x ", LINK.upper(), "citilink.ru/product/a-1-700100/otzyvy/", LINK + "analogs"]
)
async def test_card(citilink, sites, link):
    specs = [{"properties": [{"name": "Объём", "value": "2", "measure": "л"}, {"name": "Цвет", "value": ""}]}]
    sites.on("graphql", one(product(propertiesGroup=specs, stock={"countInStores": "0"}), errors=[{}]))
    card = await citilink.call("citilink_card", product=link)
    assert (card["price"], card["in_stock"], card["in_stores"], card["specs"]) == (2500, True, "0", {"Объём": "2 л"})
    assert sent(sites.requests[0]) == {"id": "700100"}


@pytest.mark.parametrize(
    "link", ["https://example.com/product/a-1/", "citilink.ru/profile/orders-1/", "citilink.ru/product/../a-1/"]
)
async def test_other_links_are_refused_unsent(citilink, sites, link):
    assert (await citilink.error("citilink_card", product=link))["code"] == "bad_request"
    assert not sites.requests


@pytest.mark.parametrize(
    ("answer", "code"),
    [(one(None), "not_found"), (one(None, errors=[{}]), "parser_drift"), (one(product("5")), "parser_drift")],
)
async def test_a_bare_id_has_no_page_to_fall_back_on(citilink, sites, answer, code):
    sites.on("graphql", answer)
    assert (await citilink.error("citilink_card", product="m005"))["code"] == code
    assert [sent(request) for request in sites.requests] == [{"id": "M005"}]


def with_state(value):
    state = {"token": "secret", "productPage": {"productHeader": {"payload": {"productBase": value}}}}
    return page("Чайник", f'<script id="__NEXT_DATA__">{json.dumps({"props": {"initialState": state}})}</script>')


PRICE_BLOCK = box("PriceBlock__additional-price", "<i>3 000</i><i>- 7%</i>") + box("PriceBlock__price", amount("2 790"))


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        (with_state(product(rating=4.5)), (2500, None, True)),
        (
            page("Чайник", box("Credit", amount(99)), box("PriceBlock", PRICE_BLOCK), box("BasketDesktopButton")),
            (2790, 3000, True),
        ),
        (page("Чайник", '<input name="product-arrival_email">'), (None, None, False)),
    ],
)
async def test_a_cards_page_is_read_when_the_api_drifts(citilink, sites, shown, expected):
    sites.on("graphql", REJECTED)
    sites.on("/product/", shown)
    card = await citilink.call("citilink_card", product=LINK)
    assert (card.get("price"), card.get("old_price"), card["in_stock"]) == expected
    assert "secret" not in str(card)


@pytest.mark.parametrize("shown", [with_state(product("5")), page("Работы на сайте")])
async def test_a_page_of_something_else_is_drift(citilink, sites, shown):
    sites.on("graphql", REJECTED)
    sites.on("/product/", shown)
    assert (await citilink.error("citilink_card", product=LINK))["code"] == "parser_drift"


async def test_reviews(citilink, sites):
    def opinions(*numbers):
        items = [{"id": n, "rating": 4, "pros": "Тихий", "displayedDate": "2026-02-03T10:00:00Z"} for n in numbers]
        payload = {"summary": {"rating": 4.2}, "totalOpinionsForProduct": 11, "items": items}
        return one({"opinions": {"payload": payload}})

    sites.on("page: 1,", opinions(*range(10)))
    sites.on("page: 2,", opinions(10))
    result = await citilink.call("citilink_reviews", product=LINK)
    assert (len(result["items"]), result["total"], result["rating"], "next_cursor" in result) == (11, 11, 4.2, False)
    assert result["items"][0] == {"rating": 4, "pros": "Тихий", "date": "2026-02-03"}


async def test_the_makers_number_and_the_kind_are_kept_for_the_matcher(citilink, sites):
    sites.on("graphql", one(product(searchDescription="BZ-2", category={"id": 29})))
    card = await citilink.runtime.call(SOURCE["citilink_card"], {"product": LINK})
    assert card.identity == Identity(part_number="BZ-2", category="29", cluster="700100")
