import json
from fractions import Fraction

import pytest

from mcp_core.testing import kind, kinds, notice_of
from mcp_core.transport.scripted import Reply


@pytest.fixture
def market(samples, listed):
    job = samples.job
    listed(
        [
            job(1, 80_000, 120_000),
            job(2, 60_000, level="noExperience"),
            job(3, None, 140_000),
            job(4, 2500, currency="USD"),
            job(5, 300_000, gross=True),
            job(1, 80_000, 120_000),
            job(6, 80_000, 120_000, name="повар 1", area={"name": "Тверь"}),
            job(7, 4000, mode="SHIFT"),
            job(8, 9000, salary_range=None),
            job(9, 500, currency="XXX"),
            job(10, 70_000, gross=None),
            *(job(number) for number in range(11, 20)),
        ]
    )


async def test_only_comparable_pay_is_pooled(hh, market):
    stats = await (await hh()).call("hh_salary_stats", query="повар")
    assert stats["net"] == {
        "count": 4,
        "q1": 90_000,
        "median": 120_000,
        "q3": 155_000,
        "from_only": 2,
        "to_only": 1,
        "by_experience": {"none": {"count": 1, "median": 60_000}, "1-3": {"count": 3, "median": 140_000}},
    }
    assert (stats["gross"]["count"], stats["gross"]["median"]) == (1, 300_000)
    assert stats["left_out"] == {
        "duplicate": 2,
        "not_monthly": 1,
        "period_unknown": 1,
        "no_exchange_rate": 1,
        "gross_or_net_unknown": 1,
    }
    assert [stats[key] for key in ("vacancies", "with_pay", "sample", "percent_of_vacancies")] == [20, 11, 5, 25]
    assert kinds(stats["warnings"]) == ["hh.few_vacancies"]


async def test_gross_joins_net_only_on_request_and_says_so(hh, market):
    stats = await (await hh()).call("hh_salary_stats", query="повар", tax_percent=13)
    assert "gross" not in stats
    assert stats["net"]["by_experience"]["1-3"]["q3"] == (3 * 200_000 + 261_000) / 4
    assert notice_of(stats["method"]).parts[1].params == {"tax": 13}


async def test_a_sample_and_a_failed_page_are_stated(hh, sites, samples, listed):
    listed([samples.job(number, 1000 + number) for number in range(450)])
    tools = await hh()
    stats = await tools.call("hh_salary_stats", role="повар", sample=150)
    assert (stats["sample"], kinds(stats["warnings"])) == (150, ["hh.newest_only"])
    assert notice_of(stats["warnings"][0]).params == {"read": 150, "total": 450}
    sites.on("page=3", Reply(status=500))
    stats = await tools.call("hh_salary_stats", role="повар")
    assert stats["sample"] == 300
    assert kind(stats["warnings"][0]) == "hh.no_next_page"


async def test_nothing_found_moved_pay_and_no_subject_differ(hh, sites, samples, listed):
    tools = await hh(cache_ttl=0)
    listed([])
    assert not {"net", "gross"} & set(await tools.call("hh_salary_stats", query="повар"))
    sites.on("/vacancies", {"items": [samples.job(1)], "found": 1, "pages": 1})
    assert (await tools.error("hh_salary_stats", query="повар"))["code"] == "parser_drift"
    assert (await tools.error("hh_salary_stats", area="Москва"))["code"] == "bad_request"


async def test_skills_are_counted_once_a_vacancy_and_a_second_call_goes_on(hh, sites, samples, listed):
    listed([*(samples.job(number) for number in range(1, 7)), samples.job(7, name="Повар 1")])
    for number, names in {1: ["SQL", "sql", "Git"], 2: ["SQL"], 3: [], 5: ["SQL", "Git"]}.items():
        sites.on(f"/vacancies/{number}", {"key_skills": [{"name": name} for name in names]})
    sites.on("/vacancies/6", Reply(status=500), {"key_skills": [{"name": "Нож"}]})
    tools = await hh()
    first = await tools.call("hh_skills", query="повар")
    assert first["items"] == [{"skill": "SQL", "count": 3, "percent": 100}, {"skill": "Git", "count": 2, "percent": 67}]
    assert (first["vacancies"], first["sample"], first["with_skills"]) == (7, 4, 3)
    assert notice_of(first["warnings"][1]).params == {"read": 4, "total": 6}
    sites.requests.clear()
    assert (await tools.call("hh_skills", query="повар"))["sample"] == 5
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    ("reply", "code"), [(Reply(status=500), "transport_down"), ({}, "parser_drift"), (Reply(status=404), "not_found")]
)
async def test_unread_vacancies_are_not_no_skills(hh, sites, samples, listed, reply, code):
    listed([samples.job(1)])
    sites.on("/vacancies/1", reply)
    assert (await (await hh()).error("hh_skills", query="повар"))["code"] == code


def by_hand(items, rates):
    """The documented rules once more, in exact fractions and with none of the connector's code."""
    adverts = {}
    for item in filter(lambda item: item["salary"], items):
        pay = item["salary"]
        if item.get("salary_range", {"mode": {"id": "MONTH"}})["mode"]["id"] == "MONTH":
            amount = Fraction((pay["from"] or pay["to"]) + (pay["to"] or pay["from"]), 2)
            advert = (item["employer"].get("id"), " ".join(item["name"].lower().split()), item["experience"]["id"])
            adverts[(*advert, *pay.values())] = pay["gross"], advert[2], amount / Fraction(rates[pay["currency"]])
    return list(adverts.values())


def quartile(amounts, quarters):
    below, rest = divmod((len(amounts) - 1) * quarters, 4)
    ordered = [*sorted(amounts), 0]
    return pytest.approx(float(ordered[below] + (ordered[below + 1] - ordered[below]) * Fraction(rest, 4)), abs=0.51)


@pytest.mark.parametrize("files", ["search_devops_*", "search_items_*", "search_[ar]*", "search_*2025-0[67]*"])
async def test_captured_pages_agree_with_an_independent_calculation(hh, sites, listed, shared, files):
    folder, items = shared / "captures/hh", []
    for page in (json.loads(file.read_bytes()) for file in sorted(folder.glob(files))):
        items += page["items"] if isinstance(page, dict) else [item for part in page for item in part]
    dictionaries = json.loads((folder / "dictionaries_2026_excerpt.json").read_bytes())
    sites.on("/dictionaries", dictionaries)
    listed(items)
    stats = await (await hh()).call("hh_salary_stats", query="любая")
    points = by_hand(items, {currency["code"]: currency["rate"] for currency in dictionaries["currency"]})
    assert (stats["vacancies"], stats["sample"]) == (len(items), len(points))
    levels = {"noExperience": "none", "between1And3": "1-3", "between3And6": "3-6", "moreThan6": "6+"}
    for gross, level in {(gross, level) for gross, own, _ in points for level in (own, None)}:
        amounts = [amount for taxed, own, amount in points if taxed == gross and level in (own, None)]
        whole = stats["gross" if gross else "net"]
        figures = whole["by_experience"][levels[level]] if level else whole
        assert (figures["count"], figures["median"]) == (len(amounts), quartile(amounts, 2))
        if len(amounts) >= 4:
            assert (figures["q1"], figures["q3"]) == (quartile(amounts, 1), quartile(amounts, 3))
