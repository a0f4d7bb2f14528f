import json

import pytest

from mcp_core.markup import page_product
from mcp_core.parsing import parse_html


def product(*items, heading="Фен Ветер 2"):
    scripts = "".join(f'<script type="application/ld+json">{json.dumps(item)}</script>' for item in items)
    return page_product(parse_html(f'<script type="application/ld+json">{{</script>{scripts}<h1>{heading}</h1>'))


def item(name="Фен", **fields):
    return {"@type": "Product", "name": name, **fields}


@pytest.mark.parametrize(
    ("offers", "prices", "in_stock"),
    [
        ({"price": "1990,50", "priceCurrency": "rur", "availability": "LimitedAvailability"}, {"RUB": [1990.5]}, True),
        ([{"price": 5, "availability": "http://schema.org/SoldOut"}, {"price": 9}, {"price": 7}], {None: [7, 9]}, None),
        ({"lowPrice": 5, "highPrice": 9, "priceCurrency": "KZT"}, {"KZT": [5, 9]}, None),
        ({"priceSpecification": [{"price": 9, "priceType": "StrikethroughPrice"}, {"price": 5}]}, {None: [5]}, None),
        ({"price": 0, "availability": "OutOfStock"}, {}, False),
        ("free", {}, None),
    ],
)
def test_offers(offers, prices, in_stock):
    found = product({"@graph": [item(offers=offers)]})
    assert (found.prices, found.in_stock) == (prices, in_stock)


def test_of_several_products_only_the_one_in_the_heading_is_the_pages():
    items = [item("Утюг"), item("Фен Ветер"), item("Фен &quot;Ветер 2&quot;")]
    assert product(items).name == 'Фен "Ветер 2"'
    assert product(items, heading="Каталог") is None


def test_a_property_belongs_to_the_nearest_item():
    offer = '<p itemprop="offers" itemscope><span itemprop="price">{}</span></p>'
    scope = 'itemscope itemtype="https://schema.org/Product"'
    related = f'<div itemprop="isRelatedTo" {scope}><b itemprop="name">Утюг</b>{offer.format(7)}</div>'
    found = page_product(parse_html(f"<div {scope}>{related}{offer.format('5 590 р.')}</div>"))
    assert (found.name, found.prices) == (None, {None: [5590]})


def test_real_shops(shared):
    folder = shared / "captures/shops"
    for capture in json.loads((folder / "index.json").read_bytes()):
        page = parse_html((folder / capture["file"]).read_text(encoding=capture.get("charset", "utf-8")))
        found, expected = page_product(page), capture["expect"]
        if "no_markup" in capture["file"] or expected.get("product") is False:
            assert found is None
            continue
        price = expected.get("price") or expected.get("markup_price")
        assert list(found.prices.values()) == ([[price]] if price else []), capture["file"]
        assert (found.gtin, found.rating) == (expected["gtin"], expected.get("rating", found.rating))
