"""Titles are «brand field | title», or a title alone."""

import pytest

from compare_connector import SOURCE

SAME = [
    ("робот пылесос", "Робот-пылесос Xiaomi Robot Vacuum S10+ EU", "Xiaomi | Робот-пылесос S10 Plus, белый"),
    ("робот пылесос", "Робот-пылесос для мытья полов Dreame X60", "Dreame Робот-пылесос X60 черный"),
    ("наушники", "Наушники True Wireless JBL Tune 520BT Black", "JBL | Наушники 520 BT"),
    ("наушники", "Наушники Apple AirPods Max", "Apple | Беспроводные наушники AirPods Max, синие"),
    ("смартфон", "Смартфон Samsung Galaxy A55 8/256 ГБ", "Samsung | Смартфон A55 8/128 ГБ"),
    ("смартфон", "Смартфон Xiaomi Redmi Note 14 8/256", "Redmi | Смартфон Note 14 6/128"),
    ("видеокарта", "Видеокарта Palit GeForce RTX 5070 Dual 12GB GDDR7", "Palit | Видеокарта RTX5070 12 ГБ DUAL"),
    ("конструктор", "Конструктор LEGO City Пожарная машина 60279", "LEGO | Конструктор 60279 Пожарные"),
    ("пылесос", "Пылесос Dyson V15 Detect SV47", "Пылесос Dyson V15 Detect желтый"),
    ("смартфон", "Смартфон Samsung A5 32 ГБ", "Samsung | Смартфон A5 черный"),
    ("кофе", "Кофе в зернах Lavazza Oro 250 г", "Lavazza | Кофе в зернах Oro, 1 кг"),
]
DIFFERENT = [
    ("робот пылесос", "Робот-пылесос Xiaomi S10", "Робот-пылесос Xiaomi S10+"),
    ("робот пылесос", "Робот-пылесос Xiaomi S10", "Робот-пылесос Xiaomi E10"),
    ("робот пылесос", "Domio | Робот-пылесос S10", "Lumo | Робот-пылесос S10"),
    ("наушники", "Наушники JBL Tune 770NC", "Наушники JBL Live 770NC"),
    ("наушники", "Lumo | Наушники беспроводные TWS", "Lumo | Наушники беспроводные TWS"),
    ("наушники", "Наушники игровые PS4", "Наушники с микрофоном PS4"),
    ("смартфон", "Смартфон Xiaomi 14", "Смартфон Xiaomi Redmi 14"),
    ("колонка", "Умная колонка Яндекс Станция Мини", "Умная колонка Яндекс Станция Миди"),
    ("колонка", "Perfeo | Колонка круглая MP3", "Perfeo | Колонка большая MP3"),
    ("телевизор", 'Телевизор Xiaomi TV A Pro 43"', 'Телевизор Xiaomi TV A Pro 65"'),
    ("телевизор", "Телевизор Toshiba 55Z670ME", "Телевизор Toshiba 55Z770ME"),
    ("ноутбук", "Ноутбук Apple MacBook Air 13 (M4, 2025)", "Ноутбук Apple MacBook Air 13 (M1, 2020)"),
    ("робот пылесос", "Робот-пылесос Dreame D10 Plus", "Робот-пылесос Dreame D10 Plus Gen2"),
    ("кувшин", "Кувшин для воды Аквафор Престиж А5", "Кувшин для воды Аквафор Прованс А5"),
    ("холодильник", "Холодильник Indesit ITS 5200 W", "Холодильник Indesit ITS 4180 G"),
    ("кружка", "Дари | Кружка с драконом 2024", "Дари | Кружка с котом 2024"),
    ("органайзер", "Органайзер CRISP модульный 23х15х5см", "Органайзер CRISP модульный 38х15х5см"),
    ("конструктор", "Конструктор LEGO Mindstorms EV3 (31313)", "Конструктор LEGO Mindstorms EV3 Робот 51515"),
    ("удлинитель", "GCR Удлинитель RJ-45 экранированный", "GCR Удлинитель RJ-45 плоский уличный"),
    ("фоторамка", "Фоторамка Fotografia A5 деревянная", "Фоторамка Fotografia A5 алюминиевая"),
    ("ламинатор", "Zubrex | Ламинатор Prime A4", "Zubrex | Ламинатор Prime A3"),
    ("часы", "Часы настенные Just Time", "Часы настольные Just Time"),
    ("кофе", "Кофе в зернах Lavazza Oro 250 г", "Кофе молотый Lavazza Oro 250 г"),
]


@pytest.mark.parametrize(("case", "count"), [*((case, 1) for case in SAME), *((case, 2) for case in DIFFERENT)])
async def test_titles_are_one_model_only_when_they_name_the_same_one(serve, wb, case, count):
    need, *titles = case
    for number, written in enumerate(titles):
        brand, _, title = written.rpartition(" | ")
        wb.sell(number, title, 10_000, brand=brand or None)
    choice = await (await serve(SOURCE, wb.source)).call("compare_models", query=need)
    assert (choice["models"], sum(item["offers"] for item in choice["items"])) == (count, 2)
