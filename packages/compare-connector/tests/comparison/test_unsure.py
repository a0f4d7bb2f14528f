"""Offers that can be neither confirmed nor ruled out, and how a caller settles them."""

import json
import time

import pytest
from fake_shops import fake_shop

from compare_connector import SOURCE
from mcp_core import Reason, RynokError
from mcp_core.models import Identity
from mcp_core.runtime.call import Caller
from mcp_core.testing import kind, kinds

pytestmark = pytest.mark.usefixtures("matchers")

BLOCKED = RynokError("transport_down", "Refused.", reason=Reason.BLOCKED)
FIRST, SECOND = "https://wb.test/1", "https://wb.test/2"


def ids(offers):
    return [offer["id"] for offer in offers]


def searches(shop):
    return sum(call[0] == "search" for call in shop.calls)


@pytest.fixture
def comparing(serve, monkeypatch):
    monkeypatch.setenv("WB_CACHE_TTL", "0")

    async def start(*shops):
        tools = await serve(SOURCE, *shops)
        return lambda query="чайник", **arguments: tools.call("compare_prices", query=query, **arguments)

    return start


async def test_only_those_that_would_win_are_asked_about_likeliest_first(comparing):
    rows = [("Чайник", 1000), ("Чайник??", 500), ("Чайник?", 900), ("Чайник?", 1000), ("Чайник? белый", 400)]
    compare = await comparing(fake_shop("wb", *rows, ("Чайник?", 300, {"in_stock": False})))
    found = await compare(exclude=["белый"])
    assert (found["cheapest"]["id"], ids(found["unsure"])) == ("1", ["3", "2"])
    assert [(offer["verdict"], offer["question"]) for offer in found["unsure"]] == [("variant", "Is it?")] * 2
    assert kinds(found["warnings"]) == ["unsure.cheaper"]
    assert [(group["verdict"], group["count"]) for group in found["excluded"]] == [("variant", 3)]


async def test_one_title_does_not_take_all_three_places(serve):
    rows = [("Чайник?", 100), ("Чайник?", 200), ("Чайник?", 300), ("Чайник??", 50)]
    offers = [{"source": "wb", "title": title, "price": price} for title, price in rows]
    found = await (await serve(SOURCE)).call("compare_offers", query="чайник", offers=offers)
    assert (found["cheapest"], ids(found["unsure"])) == (None, ["1", "2", "4"])


async def test_cards_settle_both_the_leader_and_the_leading_unsure_offers(comparing):
    rows = ("Чайник", 900), ("Чайник", 1000), ("Чайник?", 500), ("Чайник?", 600), ("Чайник?", 700)
    cards = {"1": {"specs": {"Same": "no"}}, "3": {"specs": {"Same": "no"}}, "4": {"specs": {"Same": "yes"}}}
    wb = fake_shop("wb", *rows, cards=cards)
    found = await (await comparing(wb))()
    assert (ids(found["items"]), found["unsure"], wb.full_cards) == (["4", "2"], [], ["3", "4"])


async def test_settling_makes_no_search_but_reads_the_accepted_card(comparing):
    rows = [(f"Чайник? {n}", 500 + n) for n in range(3)]
    wb, ozon = fake_shop("wb", *rows, cards={"3": {"price": 520}}), fake_shop("ozon", error=BLOCKED)
    compare = await comparing(wb, ozon)
    assert "nearest" not in await compare()
    assert ("card", "3") not in wb.calls
    found = await compare(accept=["https://wb.test/3"], reject=[FIRST])
    assert (found["cheapest"]["price"], ids(found["unsure"]), found["complete"]) == (520, ["2"], False)
    assert kind(found["excluded"][0]["example"]["reason"]) == "decision.rejected"
    assert (searches(wb), searches(ozon)) == (1, 1)


async def test_a_match_can_be_rejected_and_only_this_calls_decisions_count(comparing):
    compare = await comparing(fake_shop("wb", ("Чайник", 500), ("Чайник", 600)))
    assert (await compare(reject="www.wb.test/chaynik-1/?from=share"))["cheapest"]["id"] == "2"
    assert (await compare(reject=[SECOND]))["cheapest"]["id"] == "1"


async def test_the_sellers_of_the_next_match_are_asked_for_once_the_first_is_rejected(comparing):
    wb = fake_shop("wb", ("Чайник", 500), ("Чайник", 600), sellers=[])
    compare = await comparing(wb)
    for rejected in ([], [SECOND], [FIRST]):
        await compare(reject=rejected)
    assert [number for step, number, *_ in wb.calls if step == "offers"] == ["1", "2"]


async def test_links_that_settle_nothing_are_named(serve):
    tools = await serve(SOURCE, fake_shop("wb", ("Чайник?", 500)))
    found = await tools.call("compare_prices", query="чайник", accept=["https://ozon.test/1", "1"])
    assert (found["cheapest"], kinds(found["warnings"])) == (None, ["decision.unknown", "unsure.only"])
    refused = await tools.error("compare_prices", query="чайник", accept=[FIRST], reject=[FIRST])
    assert kind(refused["message"]) == "decision.both"


async def test_old_findings_say_their_age_and_no_key_uses_anothers(serve, monkeypatch):
    monkeypatch.setenv("WB_CACHE_TTL", "0")
    wb = fake_shop("wb", ("Чайник?", 500))
    runtime = (await serve(SOURCE, wb)).runtime

    async def compare(key, **more):
        return await runtime.call(runtime.operation("compare_prices"), {"query": "чайник", **more}, Caller(key))

    await compare("one")
    assert ((await compare("two", accept=[FIRST])).warnings, searches(wb)) == ([], 2)
    later = time.time() + 1200
    monkeypatch.setattr(time, "time", lambda: later)
    [age] = (await compare("one", accept=[FIRST])).warnings
    assert (age.kind, age.params["count"], searches(wb)) == ("query.earlier", 20, 2)


@pytest.mark.parametrize(("unread", "winner", "unsure"), [(False, "2", []), (True, "1", ["2"])])
async def test_another_seller_wins_only_once_its_condition_is_read(comparing, unread, winner, unsure):
    card = {"title": "Чайник", "identity": Identity(condition_unread=unread)}
    ozon = fake_shop("ozon", ("Чайник", 900), sellers=[(None, 500)], cards={"2": card})
    found = await (await comparing(ozon))()
    assert (found["cheapest"]["id"], ids(found["unsure"]), ozon.full_cards) == (winner, unsure, ["2"])


async def test_the_matcher_gets_all_that_the_sites_state(comparing, matchers):
    row = "Чайник", 900, {"identity": Identity(barcodes=("460",), category="7")}
    cards = {"1": {"identity": Identity(part_number="K-1"), "specs": {"Объём": "1,7 л"}}}
    compare = await comparing(fake_shop("wb", row, sellers=[("Чайник", 950)], cards=cards))
    assert "K-1" not in json.dumps(await compare())
    first, seller = matchers[0].candidates
    assert (first.part_number, first.barcodes, first.category) == ("K-1", ("460",), "wb:7")
    assert (first.specs, first.cluster, seller.cluster) == ((("Объём", "1,7 л"),), "wb:1", "wb:1")
    await compare(FIRST)
    assert matchers[1].options["reference"] == matchers[1].candidates[0]


async def test_the_default_result_stays_under_8_kb(comparing):
    long = "Чайник электрический со свистком и подсветкой " * 4
    more = {"seller": "Продавец " * 5, "image": "https://wb.test/" + "x" * 120}
    rows = [(f"{long}{n}{'?' * (n < 5)}", 500 + n, more) for n in range(30)]
    found = await (await comparing(*(fake_shop(name, *rows) for name in ("wb", "ozon", "dns"))))()
    assert len(found["unsure"]) == 3
    assert len(json.dumps(found, ensure_ascii=False, separators=(",", ":")).encode()) < 8000


async def test_the_terminal_asks_and_takes_an_answer(command, wb):
    link = wb.sell(1, "Чайник?", 500)
    code, output = await command("compare", "чайник")
    assert (code, "No priced match" in output) == (0, False)
    assert all(part in output for part in ("Is it?", link, "--accept"))
    assert "Cheapest «чайник»: 500 ₽" in (await command("compare", "чайник", "--accept", link))[1]


@pytest.mark.parametrize("around", ["[this one]({})", "Смотри {} !"])
async def test_a_decision_takes_a_link_with_text_around_it(start, wb, matchers, around):
    link, _ = wb.sell(1, "Чайник", 100), wb.sell(2, "Чайник", 110)
    result = await (await start()).call("compare_prices", query="чайник", reject=[around.format(link)])
    assert result["cheapest"]["price"] == 110
