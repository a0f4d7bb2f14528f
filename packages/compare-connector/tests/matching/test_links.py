"""One shop's product against another shop's offers."""

from dataclasses import replace

import pytest

from compare_connector.matching import Candidate, Matcher, judge, query_for

DRILL = Candidate("Дрель ударная Wortex DS 1308, 850 Вт, 2800 об/мин, кейс", "Wortex", 4000)


def outcome(judgement):
    return "unsure" if judgement.question else judgement.verdict


def against(reference, *offers):
    return list(map(outcome, Matcher(query_for(reference.title, reference.brand), reference=reference).judge(offers)))


@pytest.mark.parametrize(
    ("linked", "title", "expected"),
    [
        (DRILL.title, "Вортекс DS1308 дрель", "match"),
        (DRILL.title, "Дрель ударная Wortex DS 1310, 850 Вт", "variant"),
        (DRILL.title, "Дрель ударная Wortex, 850 Вт", "unsure"),
        (
            "Очиститель для удаления следов насекомых Grass Mosquitos Cleaner, 600 мл",
            "Grass Mosquitos Cleaner очиститель 0,6 л",
            "match",
        ),
        ("Очиститель Grass Mosquitos Cleaner, 600 мл", "Очиститель Grass Mosquitos Cleaner, 5 л", "variant"),
        ("Очиститель Grass Mosquitos Cleaner, 600 мл", "Очиститель Grass Mosquitos Cleaner Winter, 600 мл", "unsure"),
        ("Йогурт Epica Simple Сочная груша, 130 г", "Йогурт Epica Simple Спелая дыня, 130 г", "unsure"),
        ("Крем для рук Natura Siberica Tuva, 75 мл", "Крем для локтей Natura Siberica Tuva, 75 мл", "unsure"),
        ("Планшет Apple iPad Air 11 128 ГБ Wi-Fi + Cellular, серый", "iPad Air 11 128GB Wi-Fi серый", "unsure"),
        ("Смартфон Redmi Note 13 8/256, черный", "Redmi Note 13 5G 8/256 черный", "unsure"),
        ("Пылесос Dreame L10s Ultra Gen 2, белый", "Пылесос Dreame L10s Ultra белый", "unsure"),
        ("Кроссовки беговые Demix Magus, синие", "Кроссовки Demix Magus, красные", "variant"),
    ],
)
def test_a_linked_or_pasted_title_needs_its_model_and_variant_but_not_its_description(linked, title, expected):
    assert against(Candidate(linked), Candidate(title)) == [expected]
    assert outcome(judge(linked, [Candidate(title)])[0]) == expected


def test_the_link_itself_matches_but_a_bait_copy_of_its_title_does_not():
    linked = Candidate("Колонка JBL Xtreme 4, черный", "JBL", 25000)
    assert against(linked, linked, replace(linked, price=26000), replace(linked, price=2500)) == [
        "match",
        "match",
        "replica",
    ]


def test_the_links_brand_field_counts():
    linked = Candidate("Кружка с котом, 330 мл", "Potterline")
    offers = (Candidate(linked.title, brand) for brand in ("Potterline", None, "Mugs4u"))
    assert against(linked, *offers) == ["match", "unsure", "other"]


def test_the_search_words_leave_out_a_shops_own_code():
    title = "Видеокарта Zotac GeForce RTX 4070 ZT-RTX4070 Twin Edge 12ГБ, GDDR6X, Ret [zt-d40700e-10m]"
    assert query_for(title, "Zotac") == "zotac geforce rtx 4070 twin edge 12гб"


def test_an_equal_makers_number_decides_and_a_siblings_casts_doubt():
    linked = Candidate("Видеокарта Zotac RTX 4070 Twin Edge 12 ГБ", part_number="ZT-D40700E-10M")
    titles = "Видеокарта Zotac 12GB [zt-d40700e-10m]", f"{linked.title} [ZT-D40700H-10M]", "Кулер для ZT-D40700E-10M"
    assert against(linked, *map(Candidate, titles)) == ["match", "unsure", "other"]


def test_an_equal_barcode_decides_unless_the_title_contradicts_it():
    linked = Candidate("Пюре Тема индейка, 80 г", barcodes=("4600000000017",))
    titles = "Консервы мясные детские", "Пюре Тема индейка, 100 г"
    assert against(linked, *(Candidate(title, barcodes=("04600000000017",)) for title in titles)) == ["match", "unsure"]
    assert against(linked, Candidate(titles[0], barcodes=("4600000000024",))) != ["match"]
    assert outcome(judge("4600000000017", [linked])[0]) == "match"


def test_a_sure_offers_number_vouches_for_one_that_gives_nothing_else():
    offers = Candidate("SSD Samsung 980 PRO 1 ТБ [MZ-V8P1T0BW]"), Candidate("SSD Samsung MZ-V8P1T0BW, 1 ТБ")
    assert [outcome(each) for each in judge("samsung 980 pro 1 тб", offers[1:])] == ["unsure"]
    assert [outcome(each) for each in judge("samsung 980 pro 1 тб", offers)] == ["match", "match"]


def test_a_cluster_vouches_for_silence_but_not_for_another_model():
    linked = Candidate("Термос походный Arctica Forest Classic, 1 л", cluster="wb:7")
    titles = "Термос Arctica, 1 л", "Термос походный Arctica Forest Classic, 2 л"
    assert against(linked, Candidate(titles[0], cluster="wb:8")) != ["match"]
    assert against(linked, Candidate("Термос походный, 1 л", cluster="wb:7")) != ["match"]
    assert against(linked, *(Candidate(title, cluster="wb:7") for title in titles)) == ["match", "variant"]


def test_a_category_of_accessories_casts_doubt_on_a_title_with_no_noun():
    offers = [
        Candidate("Чехол для Pixel 8", category="wb:2"),
        *(Candidate("Google Pixel 8", category=f"wb:{n}") for n in (1, 2)),
    ]
    assert list(map(outcome, judge("pixel 8", offers))) == ["accessory", "match", "unsure"]


@pytest.mark.parametrize(
    ("query", "title", "spec", "without", "with_spec"),
    [
        ("iphone 15 256", "iPhone 15", ("Встроенная память, ГБ", "256"), "unsure", "match"),
        ("iphone 15 256", "iPhone 15 256 ГБ", ("Объем встроенной памяти", "128 ГБ"), "match", "variant"),
        ("redmi 13 8/256", "Redmi 13 8/256", ("Оперативная память", "6 ГБ"), "match", "variant"),
        ("iphone 15 синий", "iPhone 15", ("Цвет", "синий"), "unsure", "match"),
        ("iphone 15 синий", "iPhone 15 синий", ("Цвет", "черный"), "match", "variant"),
        ("iphone 15", "iPhone 15", ("Модель", "iPhone 13"), "match", "variant"),
        ("iphone 15", "iPhone 15", ("Состояние", "Восстановленный"), "match", "used"),
        ("шампунь 400 мл", "Шампунь 400 мл", ("Объем, мл", "250"), "match", "variant"),
        ("шампунь 400 мл", "Шампунь 400 мл, 2 шт", ("Объем, мл", "800"), "match", "match"),
        ("полотенце бамбуковое", "Полотенце", ("Материал", "бамбук"), "unsure", "match"),
        ("iphone 15 256", "iPhone 15", ("Макс. объем карты памяти", "256 ГБ"), "unsure", "unsure"),
    ],
)
def test_a_cards_specs_confirm_or_overrule_its_title(query, title, spec, without, with_spec):
    assert list(map(outcome, judge(query, [Candidate(title), Candidate(title, specs=(spec,))]))) == [without, with_spec]


def test_the_links_specs_are_part_of_what_is_asked():
    linked = Candidate("Смартфон Pixel 8", "Google", specs=(("Встроенная память", "256 ГБ"), ("Цвет", "черный")))
    titles = "Google Pixel 8 256 ГБ", "Google Pixel 8 128 ГБ", "Google Pixel 8 256 ГБ розовый"
    assert against(linked, *map(Candidate, titles)) == ["match", "variant", "variant"]


def test_an_offer_far_under_the_links_own_price_is_in_doubt():
    offers = (replace(DRILL, price=price) for price in (2500, 400))
    assert against(DRILL, *offers) == ["match", "unsure"]
