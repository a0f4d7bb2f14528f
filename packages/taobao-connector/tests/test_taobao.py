import json

import pytest

from mcp_core.testing import kind, kinds_in
from mcp_core.transport.scripted import Reply
from taobao_connector import SOURCE

ID = "700000000042"
NEXT = '<button class="next-pagination-item next-next"></button>'
SIGN_IN = '<a href="//login.taobao.com/member/login.jhtml?f=top">亲，请登录</a>'


def tile(item_id=ID, whole="66", fraction=".8", label="优惠后", host="item.taobao.com", buyers="400+人付款"):
    return (
        f'<div class="search-content-col"><a id="item_id_{item_id}" href="//{host}/item.htm?id={item_id}&skuId=11">'
        '<div><div class="subtitle--z">赠品</div><div class="title--a1 " title="水壶">水壶</div>'
        f'<div class="priceInt--b2">{whole}</div><div class="priceFloat--c3">{fraction}</div>'
        f'<span class="priceDesc--d4">{label}</span><span class="realSales--e5">{buyers}</span>'
        '<div class="procity--f6">广东</div><div class="procity--f6">深圳</div>'
        '<div><a href="//store.taobao.com/"><span class="shopNameText--g7">小店</span></a></div></div></a></div>'
    )


def figure(yuan, label="优惠前", **more):
    return {"priceText": str(yuan), "priceMoney": str(round(yuan * 100)), "priceTitle": label} | more


def item_page(price=None, extra=None, item_id=ID):
    values = [{"vid": "1", "name": "壶盖"}, {"vid": "2", "name": "水壶"}]
    state = {
        "item": {"itemId": item_id, "title": "水壶", "vagueSellCount": "2000+"},
        "skuBase": {
            "skus": [{"skuId": "11", "propPath": "9:1"}, {"skuId": "12", "propPath": "9:2"}],
            "props": [{"pid": "9", "values": values}],
        },
        "skuCore": {
            "sku2info": {
                "0": {"quantity": 200, "moreQuantity": "true", "quantityText": "有货"},
                "11": {"price": figure(20), "quantity": "0"},
                "12": {"price": figure(90), "subPrice": figure(83.6, "店铺优惠后"), "quantityText": "有货"},
            }
        },
        "componentsVO": {
            "priceVO": {"price": price or figure(20, priceDesc="起"), "extraPrice": extra},
            "extensionInfoVO": {"infos": [{"type": "BASE_PROPS", "items": [{"title": "容量", "text": ["1L", "2L"]}]}]},
            "rateVO": {"group": {"items": [{"content": "好", "dateTime": "2026-05-01", "userName": "买家甲"}]}},
            "deliveryVO": {"deliveryToAddr": "私人地址"},
        },
        "pcTrade": {"price": "33.50", "tips": ["商品已经下架啦"], "nick": "我的账号"},
    }
    context = json.dumps({"loaderData": {"home": {"data": {"res": state}}}}, ensure_ascii=False)
    return f"<script>var b = 1</script><script>var a = window.__ICE_APP_CONTEXT__ || {{}};var b = {context};</script>"


def shown(name, label, amount):
    pieces = (
        f'<span class="title--x">{label}</span><span class="text--y">￥</span><span class="text--y">{amount}</span>'
    )
    return f'<div class="{name}--z">{pieces}</div>'


@pytest.fixture
async def taobao(serve):
    return await serve(SOURCE)


async def test_a_tile_keeps_its_price_apart_from_its_buyers(serve, sites, era):
    sites.on("/search", SIGN_IN + '<div class="nc-container"></div>' + tile())
    result = await (await serve(SOURCE, mode=era)).call("taobao_search", query="electric kettle")
    assert result["items"] == [
        {
            "source": "taobao",
            "id": ID,
            "title": "水壶",
            "url": f"https://item.taobao.com/item.htm?id={ID}&skuId=11",
            "price": 66.8,
            "currency": "CNY",
            "seller": "小店",
            "buyers": "400+",
            "ships_from": "广东 深圳",
        }
    ]
    assert "q=electric%20kettle" in sites.requests[0].url
    assert kind(result["warnings"][1]) == "taobao.one_variant"


async def test_tmall_and_advert_tiles_are_kept_and_other_labels_are_conditional(taobao, sites):
    tmall = tile("700000000001", host="detail.tmall.com", buyers="1.5万+人付款")
    sites.on("/search", tmall + tile(host="click.simba.taobao.com") + tile("700000000003", label="首单价"))
    first, advert, labelled = (await taobao.call("taobao_search", query="水壶"))["items"]
    assert (first["url"].split("/")[2], first["buyers"]) == ("detail.tmall.com", "15000+")
    assert (advert["url"].split("/")[2], advert["sponsored"]) == ("item.taobao.com", True)
    assert (labelled.get("price"), labelled["conditional_price"], labelled["discount_label"]) == (None, 66.8, "首单价")


async def test_sort_and_range_are_applied_here_and_said_so(taobao, sites):
    sites.on("/search", "".join(tile(f"7000000000{whole}", whole, "") for whole in ("90", "10", "50")))
    result = await taobao.call("taobao_search", query="水壶", sort="price_asc", price_min=20)
    assert [offer["price"] for offer in result["items"]] == [50, 90]
    assert kind(result["warnings"][-1]) == "taobao.arranged_here"


async def test_page_one_is_never_presented_as_page_two(taobao, sites):
    sites.on("page=1", tile() + NEXT)
    sites.on("page=2", Reply(tile("700000000002") + NEXT, url="https://s.taobao.com/search?q=x&page=1"))
    result = await taobao.call("taobao_search", query="水壶")
    assert [offer["id"] for offer in result["items"]] == [ID]
    assert "taobao.first_page_again" in kinds_in(result["warnings"][-1])
    assert (await taobao.error("taobao_search", query="水壶", cursor=result["next_cursor"]))["reason"] == "paging"


async def test_a_true_second_page_is_read(taobao, sites):
    sites.on("page=1", tile() + NEXT)
    sites.on("page=2", tile("700000000002") + NEXT.replace("<button", "<button disabled"))
    result = await taobao.call("taobao_search", query="水壶")
    assert (len(result["items"]), result.get("next_cursor")) == (2, None)


@pytest.mark.parametrize(
    ("answer", "code", "reason"),
    [
        (SIGN_IN, "auth_missing", "login"),
        (Reply("<p>", url="https://login.taobao.com/member/login.jhtml"), "auth_missing", "login"),
        (Reply("<p>", url="https://s.taobao.com/search/_____tmd_____/punish"), "transport_down", "captcha"),
        ('<iframe src="//g.alicdn.com/baxia/dialog"></iframe>', "transport_down", "captcha"),
        ("<p>访问太频繁</p>", "rate_limited", None),
        ("<p>加载中</p>", "timeout", None),
        ("<p>新页面</p><script>'访问太频繁'</script>", "parser_drift", None),
        (tile().replace("priceInt", "cost"), "parser_drift", None),
    ],
)
async def test_a_page_without_goods_is_never_an_empty_result(taobao, sites, answer, code, reason):
    sites.on("/search", answer)
    error = await taobao.error("taobao_search", query="punisher")
    assert (error["code"], error.get("reason")) == (code, reason)


async def test_card_has_variants_and_nothing_of_the_account(taobao, sites):
    sites.on("item.htm", Reply(item_page(), url=f"https://detail.tmall.com/item.htm?id={ID}"))
    card = await taobao.call("taobao_card", product=ID)
    assert (card["price"], card["currency"], card["in_stock"], card["price_is_from"]) == (20, "CNY", True, True)
    assert card["variants"] == [
        {"title": "壶盖", "id": "11", "price": 20, "in_stock": False},
        {"title": "水壶", "id": "12", "price": 83.6, "in_stock": True},
    ]
    assert (card["specs"], card["sample_reviews"]) == ({"容量": "1L, 2L"}, [{"text": "好", "date": "2026-05-01"}])
    assert kind(card["note"]) == "taobao.from_price"
    assert not [word for word in ("买家甲", "私人地址", "我的账号", "33.5", "下架", ": 200") if word in str(card)]


@pytest.mark.parametrize(
    ("price", "extra", "expected"),
    [
        (figure(30), figure(25, "店铺优惠后"), (25, 30, None, None)),
        (figure(30, "掌柜推荐"), figure(25, "平台加补后"), (30, None, 25, "平台加补后")),
        (figure(30), figure(25, "会员价"), (30, None, 25, "会员价")),
        (figure(30), figure(25, None), (30, None, 25, None)),
        (figure(25, "平台加补后"), None, (None, None, 25, "平台加补后")),
        (figure(30, priceMoney="30"), figure(25, "平台加补后"), (None, None, 25, "平台加补后")),
    ],
)
async def test_the_label_decides_what_a_figure_is(taobao, sites, price, extra, expected):
    sites.on("item.htm", item_page(price, extra))
    card = await taobao.call("taobao_card", product=ID)
    assert tuple(map(card.get, ("price", "old_price", "conditional_price", "discount_label"))) == expected


async def test_a_link_picks_its_variant(taobao, sites):
    sites.on("item.htm", item_page())
    card = await taobao.call("taobao_card", product=f"item.taobao.com/item.htm?id={ID}&skuId=12")
    assert (card["price"], card["old_price"], card["chosen"]["title"]) == (83.6, 90, "水壶")
    unknown = await taobao.call("taobao_card", product=f"item.taobao.com/item.htm?id={ID}&skuId=13")
    assert (unknown.get("chosen"), kind(unknown["warnings"][1])) == (None, "taobao.no_variant")
    gone = await taobao.runtime.begin().invoke(SOURCE.shop.card, product=f"item.taobao.com/item.htm?id={ID}&skuId=13")
    assert gone.lacks_chosen


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        (shown("highlightPrice", "平台加补后", "26.9") + shown("subPrice", "优惠前", "28.5"), (28.5, 26.9, None)),
        (shown("highlightPrice", "平台加补后", "26.9"), (None, 26.9, None)),
        (shown("highlightPrice", "", "19-99"), (19, None, True)),
    ],
)
async def test_a_page_without_state_is_read_as_shown(taobao, sites, prices, expected):
    sites.on("item.htm", '<div class="title--q">搜同款</div><span class="mainTitle--w">水壶</span>' + prices)
    card = await taobao.call("taobao_card", product=ID)
    assert tuple(map(card.get, ("price", "conditional_price", "price_is_from"))) == expected
    assert card["title"] == "水壶"


@pytest.mark.parametrize("answer", [item_page(item_id="700000000043"), item_page()[:200], SIGN_IN])
async def test_card_never_gives_another_item_or_half_of_one(taobao, sites, answer):
    sites.on("item.htm", answer)
    assert (await taobao.error("taobao_card", product=ID))["code"] == "parser_drift"


@pytest.mark.parametrize(
    "product",
    [
        int(ID),
        f"  https://item.taobao.com/item.htm?spm=a1.b2&id={ID}&ns=1 ",
        f"//detail.tmall.hk/item.htm?id={ID}",
        f"DETAIL.TMALL.COM/ITEM.HTM?ID={ID}",
        f"h5.m.taobao.com/awp/core/detail.htm?id={ID}",
    ],
)
async def test_pasted_links(taobao, sites, product):
    sites.on("item.htm", item_page())
    await taobao.call("taobao_card", product=product)
    assert [request.url for request in sites.requests] == [f"https://item.taobao.com/item.htm?id={ID}"]


@pytest.mark.parametrize(
    "product",
    [
        f"https://example.com/item.htm?id={ID}",
        f"i.taobao.com/my_taobao.htm?id={ID}",
        f"item.taobao.com/a/../item.htm?id={ID}",
        f"click.simba.taobao.com/cc_im?id={ID}",
        "https://e.tb.cn/h.abc",
    ],
)
async def test_other_links_are_refused_unsent(taobao, sites, product):
    assert (await taobao.error("taobao_card", product=product))["code"] == "bad_request"
    assert sites.requests == []


async def test_selfcheck_follows_its_first_hit(taobao, sites):
    sites.on("/search", tile())
    sites.on("item.htm", item_page())
    assert [step["status"] for step in (await taobao.call("taobao_selfcheck"))["steps"]] == ["success", "success"]


async def test_a_share_link_in_share_text_says_what_to_do(taobao):
    error = await taobao.error("taobao_card", product="【淘宝】 https://e.tb.cn/h.aB1?tk=x 「水壶」")
    assert kind(error["message"]) == "taobao.share_link"
