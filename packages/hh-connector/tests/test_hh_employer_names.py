import pytest

from mcp_core.testing import kind, kinds

NAMES = ["Лютик", "Лютик Доставка", "ООО «Ромашка»", "Ромашка, АО", "Пекарня Колос", "Пирог.ру", "Мак Юг", "Мак Север"]


@pytest.fixture
def employers(sites, samples, listed):
    known = [{"id": str(number), "name": name, "open_vacancies": 3} for number, name in enumerate(NAMES, 1)]

    def answer(request):
        return samples.page([each for each in known if request.params["text"].lower() in each["name"].lower()], request)

    listed([])
    sites.on(r"/employers\?", answer)
    return known


@pytest.mark.parametrize(("typed", "number"), [("лютик", 1), ('ООО "Лютик"', 1), ("Колос", 5), ("Пирог.ру", 6)])
async def test_an_employer_is_found_by_name(hh, sites, employers, typed, number):
    found = await (await hh()).call("hh_vacancy_search", employer=typed)
    assert sites.requests[-1].params["employer_id"] == str(number)
    assert (found["filters"], found["warnings"]) == ({"employer": NAMES[number - 1]}, [])


@pytest.mark.parametrize(("typed", "offered"), [("Ромашка", "34"), ("Мак", "78"), ("Пекар", "5"), ("Никто", "")])
async def test_an_unclear_employer_is_never_guessed(hh, sites, employers, typed, offered):
    error = await (await hh()).error("hh_vacancy_search", employer=typed)
    assert error["code"] == "bad_request"
    assert [(each["id"], each["open_vacancies"]) for each in error.get("candidates", [])] == [(n, 3) for n in offered]
    assert not sites.asked("/vacancies")


async def test_among_more_employers_than_were_read_only_an_exact_name_counts(hh, employers):
    employers += [{"id": str(number), "name": "Лютики и колоски"} for number in range(100, 250)]
    tools = await hh()
    assert kinds((await tools.call("hh_vacancy_search", employer="Лютик"))["warnings"]) == ["hh.namesakes"]
    assert kind((await tools.error("hh_vacancy_search", employer="Колос"))["message"]) == "hh.ambiguous"


@pytest.mark.parametrize("typed", ["https://firm.test/employer/7", "hh.ru/vacancy/7", "я" * 201, "«»"])
async def test_what_is_neither_a_name_nor_an_employers_link_is_refused_unsent(hh, sites, typed):
    assert ((await (await hh()).error("hh_vacancy_search", employer=typed))["code"], sites.requests) == (
        "bad_request",
        [],
    )


async def test_a_row_keeps_its_employers_rating(hh, samples, listed):
    ratings = [{"total_rating": "4.2", "reviews_count": 31}, {"total_rating": "0", "reviews_count": 0}, None]
    listed([samples.job(number, employer={"employer_rating": each}) for number, each in enumerate(ratings)])
    rows = (await (await hh()).call("hh_vacancy_search"))["items"]
    shown = [(row.get("employer_rating"), row.get("employer_reviews")) for row in rows]
    assert shown == [(4.2, 31), (None, None), (None, None)]
