import subprocess
import sys

import pytest

from hh_connector import source
from mcp_core.errors import SettingsError
from mcp_core.testing import notice_of
from mcp_core.transport.scripted import Reply


async def test_the_default_is_ten_small_read_only_tools(hh):
    tools = (await (await hh()).client.list_tools()).tools
    assert len(tools) == 10
    assert all(tool.annotations.read_only_hint for tool in tools)
    assert max(len(tool.model_dump_json(by_alias=True, exclude_none=True).encode()) for tool in tools) <= 1300


def test_toolsets_that_are_off_are_not_loaded():
    code = "import sys, hh_connector; hh_connector.source(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "hh_connector.market.vacancies" in loaded
    assert not {"hh_connector.api", "markdownify", "filelock", "httpx"} & set(loaded)


@pytest.mark.parametrize(
    ("name", "value"), [("toolsets", "chats,typo"), ("rate_limit", 0), ("ua_email", "a@b.ru\nX: 1"), ("token", "a б")]
)
def test_a_bad_setting_stops_start_up_with_its_name(settings, name, value):
    settings(**{name: value})
    with pytest.raises(SettingsError, match=f"HH_{name.upper()}"):
        source()


async def test_search_takes_names_and_gives_compact_rows(hh, sites, samples, listed):
    listed([samples.job(1, 3000, mode="SHIFT", gross=True, work_format=[{"id": "ON_SITE"}]), samples.job(2)])
    filters = {"area": ["спб", "113"], "role": "повар", "experience": "Нет опыта", "work_format": "remote"}
    more = {"employer": "https://spb.hh.ru/employer/7?x=1", "days": 3, "title_only": True, "with_pay": True}
    found = await (await hh()).call("hh_vacancy_search", query="су-шеф", sort="newest", **filters, **more)
    assert samples.query(sites.requests[-1]) == {
        "text": ["су-шеф"],
        "search_field": ["name"],
        "area": ["2", "113"],
        "professional_role": ["94"],
        "experience": ["noExperience"],
        "work_format": ["REMOTE"],
        "employer_id": ["7"],
        "period": ["3"],
        "no_magic": ["true"],
        "label": ["with_salary"],
        "order_by": ["publication_time"],
        "per_page": ["50"],
        "page": ["0"],
    }
    assert found["filters"]["area"] == ["Санкт-Петербург", "id 113"]
    assert found["items"] == [
        {
            "id": "1",
            "title": "Повар 1",
            "employer": "Столовая",
            "employer_id": "7",
            "area": "Москва",
            "pay": {"min": 3000, "currency": "RUB", "gross": True, "per": "shift"},
            "experience": "1-3",
            "work_format": ["on_site"],
            "published": "2026-05-04",
            "url": "https://hh.ru/vacancy/1",
        }
    ]


@pytest.mark.parametrize(
    ("typed", "area"), [("москва", "1"), ("Татарстан", "1624"), ("Орёл", "69"), ("Киров (Калужская область)", "1866")]
)
async def test_an_area_is_found_by_name(hh, sites, listed, typed, area):
    listed([])
    assert (await (await hh()).call("hh_vacancy_search", area=typed))["total"] == 0
    assert sites.requests[-1].params["area"] == area


@pytest.mark.parametrize(("typed", "offered"), [("Киров", ["49", "1866"]), ("Моск", ["1", "2095"]), ("Нигде", [])])
async def test_an_unclear_area_is_never_guessed(hh, sites, typed, offered):
    error = await (await hh()).error("hh_vacancy_search", area=typed)
    assert error["code"] == "bad_request"
    assert [candidate["id"] for candidate in error.get("candidates", [])] == offered
    assert not sites.asked("/vacancies")


async def test_paging_stops_at_the_cap_and_says_so(hh, samples, listed):
    listed([samples.job(number) for number in range(2100)])
    tools, seen, page = await hh(), [], {"next_cursor": ""}
    while "next_cursor" in page:
        page = await tools.call("hh_vacancy_search", limit=100, cursor=page["next_cursor"])
        seen += [row["id"] for row in page["items"]]
    assert seen == [str(number) for number in range(2000)]
    assert notice_of(page["warnings"][0]).params == {"most": 2000, "total": 2100}


@pytest.mark.parametrize(
    "reply",
    [{"items": [], "found": 5, "pages": 1}, {"found": 0}, {"items": [{"id": 1}], "found": 1, "pages": 1}, "<p>"],
)
async def test_a_changed_reply_is_not_an_empty_result(hh, sites, reply):
    sites.on("/vacancies", reply)
    assert (await (await hh()).error("hh_vacancy_search"))["code"] == "parser_drift"


@pytest.mark.parametrize("reference", [5, " HH.RU/vacancy/5?from=share ", "https://kazan.hh.kz/vacancy/5/"])
async def test_a_vacancy_comes_as_markdown(hh, sites, samples, reference):
    html = "<p><strong>Задачи</strong>\u202e</p><ul><li>C++</li></ul><img src='https://x.test/a'><p>![](b)</p>"
    sites.on("/vacancies/5 ", samples.job(5, description=html, key_skills=[{"name": "Нож"}], archived=True))
    found = await (await hh()).call("hh_vacancy", vacancy=reference)
    assert found["description"] == "**Задачи**\n\n- C++\n\n!\\[](b)"
    assert (found["skills"], found["archived"]) == (["Нож"], True)


@pytest.mark.parametrize("link", ["drafts", "https://hh.test/vacancy/5", "hh.ru/resume/5", "hh.ru/vacancy/5/../6"])
async def test_other_links_are_refused_unsent(hh, sites, link):
    assert (await (await hh()).error("hh_vacancy", vacancy=link))["code"] == "bad_request"
    assert not sites.requests


async def test_employers(hh, sites, samples):
    company = {"id": "7", "name": "Столовая", "open_vacancies": 0, "trusted": True, "industries": [{"name": "Еда"}]}
    sites.on(r"/employers\?", lambda request: samples.page([company], request))
    sites.on("/employers/7", company | {"description": None})
    tools = await hh()
    found = await tools.call("hh_employer_search", query="стол", area="Москва", hiring_only=True)
    assert found["items"] == [{"id": "7", "name": "Столовая", "open_vacancies": 0}]
    assert sites.requests[-1].params.items() >= {"area": "1", "only_with_vacancies": "true"}.items()
    assert await tools.call("hh_employer", employer=7) == company | {"industries": ["Еда"]}


async def test_lookup_reads_suggests_trees_and_dictionaries_without_a_token(hh, sites):
    stations = [{"id": f"1.{number}", "name": f"Станция {number}"} for number in range(120)]
    sites.on("/metro", [{"id": "1", "name": "Москва", "lines": [{"id": "1", "name": "Синяя", "stations": stations}]}])
    tools = await hh()

    async def items(kind, query=None):
        return (await tools.call("hh_lookup", kind=kind, query=query))["items"]

    assert (await items("area", "Москва"))[0] == {"id": "1", "name": "Москва", "parent": "Россия"}
    assert await items("metro", "ция 119") == [{"id": "1.119", "name": "Станция 119", "parent": "Москва, Синяя"}]
    assert (await tools.call("hh_lookup", kind="metro"))["warnings"]
    assert await items("dictionary") == [{"name": "currency"}, {"name": "driver_license_types"}]
    assert (await items("dictionary", "currency"))[1] == {"id": "USD", "name": "Доллары", "per_rouble": 0.0125}
    assert "currency" in (await tools.error("hh_lookup", kind="dictionary", query="money"))["message"]
    assert (await tools.error("hh_lookup", kind="skill", query="C"))["code"] == "bad_request"
    assert not any("Authorization" in request.headers for request in sites.requests)


async def test_without_a_token_the_self_check_says_only_that(hh, sites):
    (step,) = (await (await hh(token="")).call("hh_selfcheck"))["steps"]
    assert (step["error"]["code"], step["error"].get("reason"), sites.requests) == ("auth_missing", None, [])


async def test_the_self_check_gives_the_reason_when_a_token_is_turned_down(hh, sites, samples):
    sites.on("/vacancies", samples.refusal(403, "oauth", "token_revoked"))
    (step,) = (await (await hh()).call("hh_selfcheck"))["steps"]
    assert (step["error"]["code"], step["error"]["reason"]) == ("auth_missing", "login")


async def test_the_self_check_tells_drift_from_a_block(hh, sites, samples, listed):
    listed([samples.job(1)])
    sites.on("/suggests/areas", {"items": [{"id": "1", "text": "М"}]}, {"items": [{"id": "1"}]}, Reply("<p>", 403))
    tools = await hh()
    statuses = [(await tools.call("hh_selfcheck"))["status"] for _ in range(3)]
    assert statuses == ["success", "drift_detected", "inconclusive"]
