import pytest

from mcp_core import Fetch, Page, Review, ReviewOptions, Reviews, Road, Shop, Source
from mcp_core.testing import kind, kinds, notice_of

CANNED = "благодарим за выбор нашего чайника! Мы передали ваши слова на завод, и будем рады видеть вас снова."


def shop_with(*pages, total=None):
    """A review is its fields, or only its rating."""
    source = Source(name="toy", title="Toy shop", hosts={"shop.test": (Road.HTTPS,)}, shop=Shop(("shop.test",)))

    @source.operation()
    async def reviews(fetch: Fetch, options: ReviewOptions) -> Reviews:
        """Reviews."""

        async def read(number):
            fields = [row if isinstance(row, dict) else {"rating": row} for row in pages[number]]
            rows = [Review(id=f"{number}/{place}", **row) for place, row in enumerate(fields)]
            return Page(rows, number + 1 if number + 1 < len(pages) else None, total or sum(map(len, pages)))

        return await options.reviews(fetch, read, first=0)

    return source


def answered(*answers):
    return shop_with([{"answer": answer} for answer in answers])


@pytest.mark.parametrize(("stars", "ratings"), [(1, [1]), ("2", [2]), ([2, 1], [1, 2]), ("1, 2", [1, 2]), (3, [])])
async def test_stars_filter_a_list_that_was_read_whole_without_a_caution(serve, stars, ratings):
    found = await (await serve(shop_with([5, 1, None], [2, 5]))).call("toy_reviews", stars=stars)
    assert ([row["rating"] for row in found["items"]], found["read"], found["warnings"]) == (ratings, 5, [])


@pytest.mark.parametrize("stars", [6, [1, 9], "bad", 4.5])
async def test_stars_are_whole_and_from_one_to_five(serve, stars):
    assert (await (await serve(shop_with([5]))).error("toy_reviews", stars=stars))["code"] == "bad_request"


async def test_none_among_those_read_is_not_none_at_all(serve):
    tools = await serve(shop_with([5, 5], [5], [4], [5, 1, 5, 1]))
    first = await tools.call("toy_reviews", stars=1)
    assert (first["items"], first["read"], kinds(first["warnings"])) == ([], 4, ["stars.none"])
    second = await tools.call("toy_reviews", stars=1, limit=1, cursor=first["next_cursor"])
    assert (len(second["items"]), second["read"], kinds(second["warnings"])) == (1, 3, ["stars.some"])
    last = await tools.call("toy_reviews", stars=1, cursor=second["next_cursor"])
    assert (len(last["items"]), last["read"], last.get("next_cursor")) == (1, 1, None)
    assert (await tools.error("toy_reviews", stars=2, cursor=first["next_cursor"]))["code"] == "bad_request"


async def test_a_list_that_ends_before_its_total_was_not_read_whole(serve):
    found = await (await serve(shop_with([5, 5], total=90))).call("toy_reviews", stars=1)
    assert kinds(found["warnings"]) == ["stars.none"]


@pytest.mark.parametrize(
    ("marks", "share"),
    [([True, False, False, None], 0.25), ([False], 0), ([None], None), ([True] + [False] * 299, 0.01)],
)
async def test_the_variants_share_is_of_all_that_was_read(serve, marks, share):
    tools = await serve(shop_with([{"rating": 5, "this_variant": mark} for mark in marks]))
    assert (await tools.call("toy_reviews", stars=1)).get("variant_share") == share


async def test_an_answer_that_repeats_is_given_once_and_code_still_sees_each(serve):
    answers = ["Спасибо!", f"Здравствуйте, {CANNED}", None, f"Здравствуйте! {CANNED.capitalize()}", "Спасибо!"]
    tools = await serve(answered(*answers))
    short, whole, unanswered, repeat, short_again = (await tools.call("toy_reviews"))["items"]
    assert (whole, unanswered, short_again) == ({"answer": answers[1]}, {}, short)
    assert (kind(repeat["answer"]), repeat["same_answer_as"]) == ("answer.same", 2)
    result = await tools.runtime.call(tools.runtime.operation("toy_reviews"), {})
    assert [review.answer for review in result.items] == answers


@pytest.mark.parametrize(
    ("pattern", "first", "second"),
    [
        (f"{{}}, {CANNED}", "Уважаемая Анна Петровна", "Уважаемый Олег"),
        (f"{CANNED} До встречи, {{}}!", "Анна", "user_77"),
        (f"{{}}, {CANNED}", "Да", "Нет"),
    ],
)
async def test_a_repeat_keeps_the_words_that_are_its_own(serve, pattern, first, second):
    found = await (await serve(answered(pattern.format(first), pattern.format(second)))).call("toy_reviews")
    assert notice_of(found["items"][1]["answer"]).params == {"number": 1, "words": (second,)}


async def test_answers_that_say_different_things_both_stay(serve):
    answers = [f"Деньги вернём в течение {days} дней, {CANNED}" for days in (3, 30)]
    assert [row["answer"] for row in (await (await serve(answered(*answers))).call("toy_reviews"))["items"]] == answers


async def test_a_repeat_does_not_gain_a_promise_that_only_the_first_made(serve):
    answers = [f"Деньги вернём, {CANNED}", CANNED]
    assert [row["answer"] for row in (await (await serve(answered(*answers))).call("toy_reviews"))["items"]] == answers
