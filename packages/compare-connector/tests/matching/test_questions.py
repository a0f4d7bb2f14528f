"""What can be neither confirmed nor ruled out."""

import pytest

from compare_connector.matching import Candidate, Matcher, judge


def outcomes(query, *offers, **options):
    """An offer is a title, a title and a price, or a candidate."""
    given = [Candidate(each) if isinstance(each, str) else each for each in offers]
    given = [Candidate(each[0], price=each[1]) if isinstance(each, tuple) else each for each in given]
    return ["unsure" if each.question else each.verdict for each in Matcher(query, **options).judge(given)]


@pytest.mark.parametrize(
    ("query", "silent", "contradicting"),
    [
        ("iphone 15 128", "iPhone 15", "iPhone 15 256 ГБ"),
        ("изолента синяя", "Изолента ПВХ 20 м", "Изолента ПВХ черная"),
        ("варенье клубника 300 г", "Варенье домашнее 300 г", "Варенье Малина 300 г"),
        ("эмаль матовая 1 кг", "Эмаль алкидная 1 кг", "Эмаль глянцевая 1 кг"),
        ("сметана 20%", "Сметана 300 г", "Сметана 15%, 300 г"),
        ("удлинитель 4 розетки", "Удлинитель белый, розетки с заземлением", "Удлинитель 3 розетки, 4 м"),
        ("скатерть 140х180", "Скатерть льняная", "Скатерть 140х220"),
        ("lego 42115", "Конструктор LEGO Technic Lamborghini", "Конструктор LEGO Technic 42151"),
    ],
)
def test_silence_is_a_question_and_a_contradiction_is_not(query, silent, contradicting):
    assert outcomes(query, silent, contradicting) == ["unsure", "variant"]


def test_the_question_names_the_doubt_and_the_likelier_offer_is_closer():
    near, far = judge("iphone 15 128 синий", [Candidate("iPhone 15 128 ГБ"), Candidate("iPhone 15")])
    assert near.question.kind == "match.question"
    assert [str(reason) for reason in near.question.params["reasons"]] == ["does not say dark blue"]
    assert 1 > near.closeness > far.closeness


def test_a_longer_code_is_asked_about_only_when_nothing_is_sure():
    assert outcomes("jbl tune 720", "Наушники JBL Tune 720BT") == ["unsure"]
    assert outcomes("jbl tune 720", "Наушники JBL Tune 720BT", "Наушники JBL Tune 720") == ["variant", "match"]


def test_a_name_of_its_own_rules_an_offer_out_once_others_say_the_word():
    titles = "Корм Monge Gastro для собак", "Корм Monge Bassotto для собак", "Корм Monge Bassotto для такс"
    assert outcomes("корм monge для такс", *titles[:2]) == ["unsure", "unsure"]
    assert outcomes("корм monge для такс", *titles) == ["variant", "unsure", "match"]


@pytest.mark.parametrize(
    ("query", "title", "outcome"),
    [
        ("мяч баскетбольный", "Свеча для торта в виде фигуры Баскетбольный мяч", "other"),
        ("мяч баскетбольный", "Баскетбольный мяч резиновый", "match"),
        ("картофель", "Пресс для картофеля", "accessory"),
        ("картофель", "Картофель мытый, сетка 2 кг", "match"),
        ("молоко", "Печенье сахарное Топленое молоко", "other"),
        ("стаканы 250 мл", "Набор стаканов, 250 мл", "match"),
        ("кровать 90х200", "Основание кровати 90х200", "unsure"),
        ("семена укропа", "Огурчики хрустящие и укроп", "other"),
    ],
)
def test_the_head_noun_must_agree_though_no_list_has_it(query, title, outcome):
    assert outcomes(query, title) == [outcome]


def test_a_query_with_no_noun_asks_for_the_main_thing_of_that_name():
    parts = [("DJI Mini 3 пропеллеры", 900), ("DJI Mini 3 лопасти, 2 пары", 700)]
    assert outcomes("dji mini 3", ("Квадрокоптер DJI Mini 3", 45000), *parts)[0] == "match"
    assert "match" not in outcomes("dji mini 3", ("Квадрокоптер DJI Mini 3", 45000), *parts)[1:]
    assert outcomes("dji mini 3", parts[0]) == ["unsure"]
    assert (
        outcomes(
            "minelab vanquish 340",
            ("Металлоискатель Minelab Vanquish 340", 25000),
            ("Штанга Minelab Vanquish 340", 2500),
        )[1]
        != "match"
    )


@pytest.mark.parametrize("genuine", [[52000], [52000, 54000], [52000, 54000, 55000]])
def test_bait_does_not_win_when_it_is_most_of_the_ads(genuine):
    ads = [
        Candidate("Кофемашина Nivona CafeRomatica 550", price=price, classified=True) for price in [4900] * 6 + genuine
    ]
    found = outcomes("nivona caferomatica 550", *ads)
    assert "match" not in found[:6]
    assert set(found[6:]) == {"match"}


def test_an_ad_with_a_joke_for_a_price_casts_no_doubt():
    ads = [Candidate("Nivona CafeRomatica 550", price=price, classified=True) for price in (50000, 52000, 9_999_999)]
    assert outcomes("nivona caferomatica 550", *ads)[:2] == ["match", "match"]


def test_other_generations_cast_doubt_when_only_copies_are_on_offer():
    offers = ("JBL Flip 5", 1500), ("JBL Flip 5", 1900), ("JBL Flip 6", 9000), ("JBL Flip 7", 11000)
    assert outcomes("jbl flip 5", *offers) == ["unsure", "unsure", "variant", "variant"]


@pytest.mark.parametrize(
    ("query", "ordinary", "unusual"),
    [
        (
            "соль",
            [("Соль поваренная 1 кг", 25), ("Соль каменная 1 кг", 20), ("Соль 1 кг", 30)],
            ("Соль для ванн, 100 г", 18),
        ),
        ("груши", [("Груши 1 кг", 200), ("Груши Конференция 1 кг", 240)], ("Груши сушеные 100 г", 150)),
        ("кефир", [("Кефир 1 л", 90), ("Кефир 2,5% 900 мл", 85), ("Кефир 1%, 1 л", 80)], ("Кефир клубничный 1 л", 70)),
    ],
)
def test_a_shopping_list_means_the_ordinary_sort(query, ordinary, unusual):
    *usual, odd = outcomes(query, *ordinary, unusual, everyday=True)
    assert set(usual) == {"match"}
    assert odd != "match"
    assert outcomes(query, *ordinary, unusual)[-1] == "match"


def test_a_sort_is_ordinary_when_it_was_asked_for_or_most_offers_are_it():
    assert outcomes("груши сушеные", ("Груши сушеные 100 г", 150), everyday=True) == ["match"]
    offers = ("Пельмени замороженные 800 г", 300), ("Пельмени замороженные 1 кг", 380), ("Пельмени 900 г", 350)
    assert set(outcomes("пельмени", *offers, everyday=True)) == {"match"}


def test_an_unknown_noun_after_the_name_is_a_part_if_it_is_far_cheaper():
    offers = ("Steam Deck OLED стики", 900), ("Steam Deck OLED стики, 2 шт", 990), ("Steam Deck OLED новодел", 52000)
    assert outcomes("steam deck oled", *offers, ("Steam Deck OLED", 60000)) == ["accessory"] * 2 + ["match"] * 2
    assert outcomes("steam deck oled", *offers[:2]) == ["unsure"] * 2
