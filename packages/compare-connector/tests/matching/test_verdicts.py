import pytest

from compare_connector.matching import Candidate, judge


def verdicts(query, *candidates, **options):
    return [judgement.verdict for judgement in judge(query, candidates, **options)]


def priced(title, *prices, **fields):
    return [Candidate(title, price=price, **fields) for price in prices]


@pytest.mark.parametrize(
    ("query", "title", "reason"),
    [
        ("iphone 15 128gb", "iPhone 15 256 ГБ", "256 GB, asked for 128 GB"),
        ("iphone 15 128gb", "iPhone 15", "does not say 128 GB"),
        ("iphone 15", "iPhone 14", "model 14, asked for 15"),
        ("iphone 15", "iPhone 15 Pro", "the Pro model"),
        ("iphone 15", "iPhone 15 Pro Max", "the Pro Max model"),
        ("iphone 15", "Чехол iPhone 15", "case, not the product itself"),
        ("iphone 15 256", "iPhone 15 128/256/512 ГБ", "lists several memory sizes; the price may be for the smallest"),
        ("кофе 1 кг", "Кофе 250 г", "250 g, asked for 1 kg"),
        ("купить недорого", "iPhone 15", "the query names no product"),
    ],
)
def test_the_reason_names_the_difference(query, title, reason):
    assert judge(query, [Candidate(title)])[0].reason == reason


def test_no_offers_give_no_judgements():
    assert judge("iphone 15", []) == []


def test_a_used_unit_matches_only_when_allowed():
    offers = Candidate("iPhone 15", used=True), Candidate("iPhone 15 витринный"), Candidate("iPhone 14 б/у")
    assert verdicts("iphone 15", *offers) == ["used", "used", "variant"]
    assert verdicts("iphone 15", *offers, allow_used=True) == ["match", "match", "variant"]
    assert verdicts("новый iphone 15", *offers, allow_used=True) == ["used", "used", "variant"]


def test_copies_are_found_by_price_even_when_they_are_the_majority():
    offers = priced("Колонка JBL Charge 5", 1500, 1700, 1900, 2400, 12000, 13500)
    assert verdicts("jbl charge 5", *offers) == ["replica"] * 4 + ["match"] * 2


def test_one_greedy_seller_does_not_make_the_others_copies():
    assert verdicts("jbl charge 5", *priced("JBL Charge 5", 12000, 13000, 14000, 90000)) == ["match"] * 4
    assert verdicts("jbl charge 5", *priced("JBL Charge 5", 12000, 90000)) == ["match"] * 2


def test_other_models_vouch_for_a_lone_genuine_offer():
    offers = *priced("JBL Charge 5", 1500, 1700, 12000), *priced("JBL Charge 6", 14000)
    assert verdicts("jbl charge 5", *offers) == ["replica", "replica", "match", "variant"]


def test_a_smaller_size_or_another_set_is_not_suspected_for_being_cheaper():
    disks = *priced("SSD Samsung 870 EVO 250 ГБ", 4000), *priced("SSD Samsung 870 EVO 4 ТБ", 35000, 36000)
    assert set(verdicts("samsung 870 evo", *disks)) == {"match"}
    sets = *priced("LEGO Friends 41001", 500), *priced("LEGO Friends 41002", 9000, 9500)
    assert set(verdicts("lego friends", *sets)) == {"match"}
    assert set(verdicts("кроссовки nike", *priced("Кроссовки Nike", 4000, 19000, 20000))) == {"match"}


def test_an_unknown_price_is_not_a_low_one():
    assert set(verdicts("jbl charge 5", *priced("JBL Charge 5", None, 0, float("nan"), 12000, 13000))) == {"match"}


def test_a_foreign_brand_is_a_copy_unless_it_asks_the_going_price():
    genuine = priced("Marshall Major 4", 9000, 9500, brand="Marshall")
    foreign = priced("Marshall Major 4", 5000, 9200, brand="BestSound")
    assert verdicts("marshall major 4", *genuine, *foreign) == ["match", "match", "replica", "match"]
    assert verdicts("marshall major 4", foreign[1]) == ["replica"]
    assert verdicts("marshall major 4", Candidate("Marshall Major IV", brand="Нет бренда")) == ["match"]


def test_a_misspelt_brand_and_a_foreign_feature_show_a_copy():
    assert verdicts("кроссовки адидас", Candidate("Кроссовки Adidos адидас")) == ["replica"]
    assert verdicts("iphone 15", Candidate("Смартфон iPhone 15 Android")) == ["replica"]


def test_the_maker_and_the_kind_stand_for_a_line_left_out():
    assert verdicts("iphone 15", Candidate("Смартфон 15 128 ГБ", brand="Apple")) == ["match"]
    assert verdicts("iphone 15", Candidate("Смартфон 15 128 ГБ", brand="Xiaomi")) == ["other"]


def test_a_cheap_classified_ad_is_second_hand_unless_it_says_otherwise():
    shop = priced("iPhone 15 128 ГБ", 60000, 62000)
    ads = (
        *priced("iPhone 15 128", 40000, 58000, classified=True),
        *priced("iPhone 15 128 новый", 45000, classified=True),
    )
    assert verdicts("iphone 15", *shop, *ads) == ["match", "match", "used", "match", "match"]


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        ("iphone 16", {"iPhone 16 256GB": "256 GB", "iPhone 16 8/256 ГБ": "256 GB", "iPhone 16 1024 ГБ": "1 TB"}),
        ("redmi 13", {"Redmi 13 8/256": "8/256 GB", "Redmi 13 6 ГБ + 256 ГБ": "6/256 GB", "Redmi 13": ""}),
        ("iphone 16 256", {"iPhone 16 256GB синий": ""}),
        ("рис", {"Рис 0,9 кг": "900 g", "Рис 900г": "900 g", "Рис 3 шт по 900 г": "3 × 900 g"}),
        ("рис 900 г", {"Рис 900г": "", "Рис 900 г х 2": "2 × 900 g"}),
        ("подгузники", {"Подгузники 9-14 кг 54 шт": "54 pcs"}),
        ("телевизор tcl", {'Телевизор TCL 55"': "55 in"}),
        ("macbook m2", {"MacBook Air M2 256 ГБ": "Air, 256 GB"}),
        ("ps5", {"PS5 Digital Edition": "digital"}),
    ],
)
def test_equal_variants_get_equal_labels(query, labels):
    assert [judgement.variant for judgement in judge(query, list(map(Candidate, labels)))] == list(labels.values())


def test_closeness_puts_the_nearest_variant_first():
    titles = [
        "iPhone 15 128 ГБ синий",
        "iPhone 15 128 ГБ черный",
        "iPhone 15 256 ГБ синий",
        "iPhone 14 256 ГБ синий",
        "Чехол для iPhone 14",
    ]
    closeness = [judgement.closeness for judgement in judge("iphone 15 128 синий", list(map(Candidate, titles)))]
    assert closeness[0] == 1
    assert closeness == sorted(set(closeness), reverse=True)
