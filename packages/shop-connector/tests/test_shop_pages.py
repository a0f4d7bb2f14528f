"""What a page's markup and its visible text make of a card."""

import json

import pytest

from shop_connector.offer import card_of, is_category
from shop_connector.page import read_page

PRODUCT = 'itemscope itemtype="http://schema.org/Product"'
OFFER = 'itemprop="offers" itemscope itemtype="http://schema.org/Offer"'
ROUBLES = '<meta itemprop="priceCurrency" content="RUB">'
GRAPH = '<meta property="product:price:amount" content="30.00"><meta property="product:price:currency" content="RUB">'


def read(html, url="https://lavka.test/chaynik"):
    page = read_page(html.encode(), "text/html")
    return card_of(page, page.product, url) if page.product and not is_category(page.product, page.shown) else None


def kinds(card):
    return [each.kind for each in (card.unpriced, *card.warnings) if each]


def tile(name, price):
    offer = f'<p {OFFER}>{ROUBLES}<span itemprop="price">{price} ₽</span></p>'
    return f'<div {PRODUCT}><a itemprop="name" href="/{price}">{name}</a>{offer}</div>'


def spread(low, high, count):
    return {"@type": "AggregateOffer", "lowPrice": low, "highPrice": high, "offerCount": count, "priceCurrency": "RUB"}


@pytest.mark.parametrize(
    ("offers", "body", "fields"),
    [
        (spread(68, 99670, 13168), "", {"sku": "1"}),
        (spread(900, 1200, 8), "", {}),
        (spread(900, 2500, 24), "", {"brand": "Луч"}),
        (spread(300, 2500, 24), "", {"sku": "1"}),
        (spread(300, 2500, 6), "", {"brand": "Луч"}),
        (spread(900, None, 40), "", {"brand": "Луч"}),
        (spread(900, 2500, 6), "<p>Сортировать:</p>", {"sku": "1"}),
        ({"price": 900, "priceCurrency": "RUB"}, "<p>Сортировка: по цене</p>", {}),
        ([{"price": price, "priceCurrency": "RUB"} for price in (300, 900, 2500)], "", {}),
    ],
)
def test_a_category_that_calls_itself_a_product_is_none(page, offers, body, fields):
    assert (
        read(page(body + tile("Чайник Луч", 900), heading="Чайники", name="Чайники", offers=offers, **fields)) is None
    )


@pytest.mark.parametrize("heading", ["Чайники", "Как выбрать подарок", "Чайник Луч 5"])
def test_a_lone_tile_is_not_the_pages_product(heading):
    assert read(f"<head>{GRAPH}</head><h1>{heading}</h1>{tile('Чайник Луч 7', 900)}") is None


@pytest.mark.parametrize(
    "offers",
    [spread(900, 1200, 3), spread(900, None, None), [{"price": p, "priceCurrency": "RUB"} for p in (1200, 900)]],
)
def test_the_lowest_of_several_prices_says_so(page, offers):
    card = read(page(offers=offers, brand="Заря"))
    assert (card.price, card.note.kind, kinds(card)) == (900, "shop.lowest", ["shop.lowest"])


@pytest.mark.parametrize(
    ("marked", "body", "in_stock", "said"),
    [
        ("InStock", "<b>1 990 ₽</b><span>Нет в наличии</span>", False, ["shop.sold_out"]),
        ("InStock", "<b>1 990 ₽</b><button>Товар закончился</button>", False, ["shop.sold_out"]),
        ("InStock", "<b>1 990 ₽</b><span>Под заказ</span>", None, ["shop.stock_differs"]),
        ("InStock", "<p>Нет в наличии</p><p>В наличии</p>", None, ["shop.stock_differs"]),
        ("OutOfStock", "<b>1 990 ₽</b><span>В наличии</span>", None, ["shop.stock_differs"]),
        ("InStock", "<p>В наличии</p><p>На Тверской:</p><p>нет в наличии</p>", True, []),
        ("InStock", "<p>Если товара нет в наличии, мы позвоним.</p>", True, []),
        ("InStock", "<h2>Похожие товары</h2><p>Нет в наличии</p>", True, []),
        ("InStock", '<div class="related-goods"><p>Нет в наличии</p></div>', True, []),
        ("PreOrder", "", None, []),
        (None, "<span>В наличии</span>", True, []),
        (None, "<span>Нет в наличии</span><b>1990 ₽</b>", False, []),
    ],
)
def test_the_markups_stock_is_held_against_the_page(page, marked, body, in_stock, said):
    card = read(page(body, offer={"availability": marked}))
    assert (card.in_stock, kinds(card)) == (in_stock, said)


@pytest.mark.parametrize(
    "hidden",
    [
        "<script>Нет в наличии</script>",
        "<template><p>Нет в наличии</p></template>",
        "<p hidden>Нет в наличии</p>",
        '<div style="display: none"><p>Нет в наличии</p></div>',
        '<p class="label d-none">Нет в наличии</p>',
        '<style>@media print{.a{color:red}} .a, .spare{display:none}</style><p class="spare">Нет в наличии</p>',
        "<select><option>Нет в наличии</option></select>",
    ],
)
def test_only_visible_words_count(page, hidden):
    assert read(page(hidden)).in_stock is True


def test_a_label_that_only_some_screens_hide_counts(page):
    style = "<style>@media (max-width: 600px){.a{color:red}.wide{display:none}}</style>"
    for label in (f'{style}<p class="wide">Нет в наличии</p>', '<p class="d-none d-md-block">Нет в наличии</p>'):
        assert read(page(label)).in_stock is False


def test_a_sold_out_page_keeps_only_a_price_that_it_shows(page):
    gone = {"availability": "SoldOut"}
    assert [read(page(body, offer=gone)).price for body in ("", "<b>1 990 ₽</b>")] == [None, 1990]


def test_a_nameless_product_takes_the_heading_and_not_a_reviewer_an_app_or_a_neighbour():
    app = (
        f'<div itemscope itemtype="http://schema.org/MobileApplication"><p {OFFER}><i itemprop="price">0</i></p></div>'
    )
    review = '<div itemprop="review" itemscope><b itemprop="name">Ирина</b></div>'
    own = f'<h1><a>Заря</a><span>Чайник</span></h1>{review}<p {OFFER}>{ROUBLES}<i itemprop="price">5 590 р.</i></p>'
    card = read(f"{app}<main {PRODUCT}>{own}</main>{tile('Чайник', 700)}")
    assert (card.title, card.price) == ("Заря Чайник", 5590)


def test_a_price_on_request_is_null_whatever_other_goods_cost(page):
    card = read(page(f"<p>Цена по запросу</p>{tile('Кружка', 300)}", price=None))
    assert (card.price, card.in_stock, kinds(card)) == (None, True, ["shop.no_price"])


@pytest.mark.parametrize(
    "titles",
    [
        "<h1>Адаптер Луч в Санкт-Петербурге</h1>",
        '<meta property="og:title" content="В наличии: Адаптер Луч">',
        '<meta property="og:title" content="Адаптер Луч - купить недорого в Твери">',
        '<meta property="og:title" content="Купить Адаптер Луч по цене 30 руб. | Лавка">',
    ],
)
def test_open_graph_alone_gives_a_price_and_a_title_without_sales_talk(titles):
    card = read(GRAPH + titles)
    assert (card.title, card.price, card.in_stock) == ("Адаптер Луч", 30, None)


def test_a_product_given_twice_is_one(page):
    twin = f'<div {PRODUCT}><b itemprop="name">Чайник Заря К-17</b><b itemprop="brand">Заря</b></div>'
    card = read(page(twin + tile("Чайник Заря К-17", 1990)))
    assert (card.title, card.brand, card.price, card.warnings) == ("Чайник Заря К-17", "Заря", 1990, [])


def test_a_bare_title_gets_its_brand_and_the_shops_own_code_and_address_are_not_used(page):
    fields = {"name": "Ремень", "heading": "Ремень", "brand": "Tod&#039;s", "sku": "черный/95"}
    card = read(page(offer={"url": "/catalog/"}, **fields))
    assert (card.title, card.url, card.identity.part_number) == ("Ремень Tod's", "https://lavka.test/chaynik", None)


@pytest.mark.parametrize(
    ("codes", "specs"),
    [
        ({"gtin13": 4600000000008, "mpn": "ZK-17"}, {"GTIN": "4600000000008", "MPN": "ZK-17"}),
        ({"gtin": "4600000000001"}, None),
        ({"gtin": "0000000000000"}, None),
        ({"mpn": 737606, "sku": "737606"}, None),
    ],
)
def test_only_a_makers_codes_are_kept(page, codes, specs):
    assert read(page(**codes)).specs == specs


def test_without_markup_no_number_is_picked():
    assert read("<h1>Торт</h1><b>1 000 ₽</b><button>В корзину</button>") is None


@pytest.mark.parametrize(
    ("body", "price", "said"),
    [
        ("<s>2 490 ₽</s><b>1 990 ₽</b><p>+199 бонусов</p><p>от 498 ₽ × 4</p>", 1990, []),
        ("<p>Доставка: 300 ₽</p><p>166 ₽/мес</p>", 1990, []),
        ("<p>Доставка:</p><b>1 500</b><i>₽</i>", 1990, []),
        ("<b>1</b><b>990</b><i>₽</i>", 1990, []),
        ("<b>1 490 ₽</b>", None, ["shop.other_price"]),
        ("<p>+149 бонусов</p><b>1 490 ₽</b>", None, ["shop.other_price"]),
        ("<b>11 990 ₽</b>", None, ["shop.other_price"]),
        ('<span class="price-old">1 990 ₽</span><b>1 490 ₽</b>', None, ["shop.other_price"]),
        ("<b>1 990 ₽</b><i>с клубной картой</i>", 1990, ["shop.conditional"]),
        ("<b>1 790 ₽</b><i>с клубной картой</i><b>1 990 ₽</b>", 1990, []),
        ("<p>Вкус клубники</p><b>1 990 ₽</b><p>Бонусы: 99</p><p>Упаковка 150 ₽</p>", 1990, []),
        ("<b>2 490 ₽</b><p>Мощность 1990 Вт</p>", None, ["shop.other_price"]),
        ("<b>2 490 ₽</b><h2>Похожие товары</h2><b>1 990 ₽</b>", None, ["shop.other_price"]),
        ("<b>7 960 ₽</b><p>4 платежа по 1 990 ₽</p>", None, ["shop.other_price"]),
        ("<b>7 960 ₽</b><p>1 990 ₽ × 4</p>", None, ["shop.other_price"]),
        ("<b>1 490 ₽</b><p>Старая цена: 1 990 ₽</p>", None, ["shop.other_price"]),
        ('<b>1 490</b><i class="rouble"></i>', None, ["shop.other_price"]),
        ('<b>1 990</b><i class="rouble"></i><p>Упаковка 150 ₽</p>', 1990, []),
        ("<b>Цена по запросу</b>", None, ["shop.on_request"]),
        ("<b>1 990 ₽</b><b>1 490 ₽</b>", 1990, ["shop.lower_beside"]),
        ("<b>от 1 990 ₽</b>", 1990, ["shop.from"]),
        ("<b>1 990 ₽/м²</b>", 1990, ["shop.per_unit"]),
        ("<b>1 990 руб. за кг</b>", 1990, ["shop.per_unit"]),
        ("<b>1 990 ₽</b> без НДС", 1990, ["shop.before_tax"]),
    ],
)
def test_the_markups_price_is_held_against_the_page(page, body, price, said):
    card = read(page(body))
    assert (card.price, card.old_price, kinds(card)) == (price, None, said)


@pytest.mark.parametrize(("shown", "price"), [("$1,990", 1990), ("$1,490.50", None), ("$ 25", None)])
def test_a_price_with_its_sign_in_front_is_held_against_the_markup_too(page, shown, price):
    card = read(page(f"<b>{shown}</b>", offer={"priceCurrency": "USD"}))
    assert (card.price, kinds(card).count("shop.other_price")) == (price, price is None)


def test_a_card_holders_price_in_the_markup_is_not_the_price(page):
    card = read(page("<b>1 990 ₽</b><i>по карте</i><b>2 300 ₽</b>" + "<p>Описание.</p>" * 9 + "<b>1 990 ₽</b>"))
    assert (card.price, card.conditional_price, card.price_condition) == (None, 1990, "card")


@pytest.mark.parametrize(("shown", "price"), [(900, 900), (1100, 900), (1500, None)])
def test_a_range_is_believed_only_if_the_page_shows_a_price_within_it(page, shown, price):
    assert read(page(f"<b>{shown} ₽</b>", offers=spread(900, 1200, 3), sku="K17")).price == price


@pytest.mark.parametrize(
    "offers",
    [
        [{"price": 1990}, {"price": 1500, "eligibleQuantity": {"minValue": 10}}],
        [{"price": 1990}, {"price": 1500, "itemCondition": "DamagedCondition"}],
        [{"priceSpecification": [{"price": 2490}, {"price": 1990, "priceType": "https://schema.org/SalePrice"}]}],
        [{"priceSpecification": [{"price": 2490, "priceType": "ListPrice"}, {"price": 1990}]}],
    ],
)
def test_the_price_is_that_of_one_new_unit_today(page, offers):
    card = read(page(offers=[offer | {"priceCurrency": "RUB"} for offer in offers]))
    assert (card.price, card.condition, kinds(card)) == (1990, None, [])


@pytest.mark.parametrize(("before", "after"), [("/*<![CDATA[*/", "/*]]>*/"), ("<!--", "-->")])
def test_markup_wrapped_for_old_browsers_is_read(page, before, after):
    assert read(page().replace('json">', f'json">{before}').replace("</script>", f"{after}</script>")).price == 1990


@pytest.mark.parametrize(("more", "in_stock"), [("", None), ("<button>В корзину</button>", True)])
def test_a_notify_button_in_place_of_the_cart_puts_the_stock_in_doubt(page, more, in_stock):
    assert read(page(f"<b>1 990 ₽</b><button>Сообщить о поступлении</button>{more}")).in_stock is in_stock


@pytest.mark.parametrize(
    ("stated", "shown", "host", "currency"),
    [
        ("kzt", "1 990 ₸", "lavka.kz", "KZT"),
        ("BYN", "1 990 руб.", "lavka.by", "BYN"),
        ("USD", "$1,990.00", "lavka.test", "USD"),
        (None, "1 990 руб.", "lavka.test", "RUB"),
        (None, "1990 €", "lavka.test", "EUR"),
        (None, "", "lavka.ru", None),
        ("RUB", "1 990 руб.", "lavka.by", None),
        ("RUB", "1 990 тг", "lavka.kz", None),
        ("USD", "1 990 ₽", "lavka.ru", None),
    ],
)
def test_roubles_are_never_assumed(page, stated, shown, host, currency):
    card = read(page(f"<b>{shown}</b>", offer={"priceCurrency": stated}), f"https://{host}/1")
    said = {"RUB": [], None: ["shop.no_currency"]}.get(currency, ["shop.foreign"])
    assert (card.price and card.currency, kinds(card)) == (currency, said)
    assert (card.id == f"{host}/1") == (currency in ("RUB", None))


@pytest.mark.parametrize(
    ("written", "price"), [("1990,50", 1990.5), ("1,990.50", 1990.5), ("1.990,00", 1990), ("1,990", None)]
)
def test_the_ways_to_write_a_price(page, written, price):
    assert read(page(price=written)).price == price


@pytest.mark.parametrize(
    ("end", "price", "in_stock", "said"),
    [
        ("", 900, True, ["shop.lowest"]),
        ("?variant=2", 1200, True, []),
        ("?oid=C3", None, False, []),
        ("?variant=9", 900, True, ["shop.lowest", "shop.which_variant"]),
    ],
)
def test_a_link_picks_its_variant(page, end, price, in_stock, said):
    sizes = [("A1", 900, "InStock"), ("B2", 1200, "InStock"), ("C3", 500, "OutOfStock")]
    offers = [
        {"sku": sku, "url": f"/chaynik?variant={sku[1]}", "price": cost, "priceCurrency": "RUB", "availability": stock}
        for sku, cost, stock in sizes
    ]
    card = read(page("<b>900 ₽</b>", offers=offers), f"https://lavka.test/chaynik{end}")
    assert (card.price, card.in_stock, kinds(card)) == (price, in_stock, said)
    assert [variant.price for variant in card.variants] == [900, 1200, 500]


def test_used_goods_say_so(page):
    assert read(page(offer={"itemCondition": "https://schema.org/RefurbishedCondition"})).condition == "used"


@pytest.mark.parametrize(
    ("header", "meta"), [("; charset=windows-1251", "utf-8"), ("", "windows-1251"), ("; charset=x", "cp1251")]
)
def test_the_declared_charset_is_honoured(header, meta):
    body = f'<meta charset="{meta}">{GRAPH}<h1>Шары</h1>'.encode("cp1251")
    assert read_page(body, f"text/html{header}").title == "Шары"


@pytest.mark.parametrize(
    "junk", [None, 0, True, "", "-", "http://[", [], [[]], [None], {}, {"@id": []}, {"name": {}}, 1e999]
)
def test_no_value_breaks_the_reader(junk):
    names = "name brand sku gtin mpn image url price lowPrice highPrice offerCount priceCurrency availability"
    fields = dict.fromkeys([*names.split(), "aggregateRating", "hasVariant", "priceSpecification", "offers"], junk)
    item = fields | {"@type": "Product", "offers": [fields, fields]}
    card = read(f'<script type="application/ld+json">{json.dumps(item)}</script>', "https://lavka.test/1?sku=1")
    assert card is None or card.price is None
