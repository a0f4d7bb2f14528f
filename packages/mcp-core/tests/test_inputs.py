"""Arguments and links as people and models give them."""

from dataclasses import dataclass
from inspect import signature
from typing import Annotated, Literal

import pytest
from pydantic import BaseModel, Field
from toy_shop import toy_shop

from mcp_core import RynokError, Shop
from mcp_core.arguments import Cursor, Limit, PriceMax
from mcp_core.inputs import Inputs, Narrowed
from mcp_core.links import find_id
from mcp_core.shop import Shops
from mcp_core.testing import kinds


class Line(BaseModel):
    name: str
    brand: str | None = None
    packs: int = Field(default=1, ge=1)


@dataclass(frozen=True)
class Paging:
    limit: Limit = 20
    cursor: Cursor = None
    sort: Literal["new", "old"] = "new"


def tool(
    query: str,
    paging: Annotated[Paging, Narrowed({"sort": None})],
    price_max: PriceMax = None,
    offset: Annotated[int | None, Field(ge=0)] = None,
    order: Literal["up", "down"] | None = None,
    fresh: bool = True,
    lines: list[Line] | None = None,
    words: list[str] | None = None,
): ...


INPUTS = Inputs(list(signature(tool).parameters.values()))


@pytest.mark.parametrize("blank", [None, "", "null", " NULL ", 0, 0.0])
def test_a_blank_is_unset_at_any_depth(blank):
    given = dict.fromkeys(["limit", "cursor", "price_max", "order"], blank)
    lines = [{"name": "tea", "brand": blank, "packs": blank}, blank]
    values = INPUTS.validate({"query": "tea", **given, "lines": lines, "words": [blank, "a"]})
    assert values == INPUTS.validate({"query": "tea", "lines": [{"name": "tea"}], "words": ["a"]})


def test_a_list_of_blanks_is_unset_and_not_empty():
    values = INPUTS.validate({"query": "tea", "words": ["null", None], "limit": "0", "cursor": "0"})
    assert INPUTS.validate({"query": "tea", "price_max": "0.0"})["price_max"] is None
    assert (values["words"], values["limit"], values["cursor"]) == (None, 20, None)


def test_what_can_be_meant_is_kept():
    values = INPUTS.validate({"query": "null", "offset": 0, "fresh": 0, "words": ["0"], "lines": []})
    assert [values[name] for name in ("query", "offset", "fresh", "words", "lines")] == ["null", 0, False, ["0"], []]


def test_a_groups_fields_are_flat_arguments():
    assert list(INPUTS.schema["properties"])[:4] == ["query", "limit", "cursor", "price_max"]
    assert INPUTS.grouped(INPUTS.validate({"query": "tea", "limit": 5}))["paging"] == Paging(limit=5)
    with pytest.raises(RynokError) as raised:
        INPUTS.validate({"query": "tea", "sort": "old"})
    assert raised.value.message.kind == "unknown_argument"


def item(text):
    return find_id(text, ("shop.ru",), bare=r"\d+", path=r"/item/(\d+)/?$")


@pytest.mark.parametrize(
    "text",
    [
        "Чайник 1,7 л\nhttps://shop.ru/item/7?from=app",
        "Смотри (https://www.shop.ru/item/7/), недорого!",
        "[Чайник](https://shop.ru/item/7)",
        "[shop.ru/item/7](https://shop.ru/item/7)",
        "<https://shop.ru/item/7>",
        "вот «shop.ru/item/7».",
        "Ссылка:https://shop.ru/item/7",
        "**https://shop.ru/item/7**",
        "“https://shop.ru/item/7”",
        "https://shop.ru/item/7…",
    ],
)
def test_a_link_is_found_in_the_text_around_it(text):
    assert item(text) == "7"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("https://shop.ru/item/7 https://shop.ru/item/8", "link.several"),
        ("https://other.test/?to=https://shop.ru/item/7", "link.other_host"),
        ("https://shop.ru@other.test/item/7", "link.other_host"),
        ("see https://shop.ru/item/7/..", "link.dots"),
        ("https://www.shop.kz/item/7", "link.other_country"),
        ("see shop.by/item/7", "link.other_country"),
    ],
)
def test_a_doubtful_link_is_refused(text, kind):
    with pytest.raises(RynokError) as raised:
        item(text)
    assert raised.value.message.kind == kind


@pytest.mark.parametrize("words", ["книга node.js/express", "кабель usb 3.0/2.0", "node.js", "чай 1.5л/шт"])
def test_words_with_dots_are_not_links(words):
    assert Shops(toy=toy_shop().shop).link_in(words, "query") is None


@pytest.mark.parametrize(("domain", "warned"), [("shop.test", []), ("by.shop.test", ["link_from_abroad"])])
async def test_a_link_for_another_country_gets_a_warning(serve, sites, domain, warned):
    sites.on("/item/7", '<p class="price">5</p>')
    tools = await serve(toy_shop(shop=Shop(("shop.test",), abroad=("by.shop.test",))))
    assert kinds((await tools.call("toy_card", product=f"Вот: https://{domain}/item/7"))["warnings"]) == warned
