import pytest

from cian_connector.contacts import is_person, without_contacts


@pytest.mark.parametrize(
    "phone",
    [
        "+7 (900) 123-45-67",
        "89001234567",
        "8.900.123.45.67",
        "8,900,123,45,67",
        "8|900|123|4567",
        "8 9 0 0 1 2 3 4 5 6 7",
        "900 123 45 67",
        "(495) 123\u201345\u201367",
        "8&nbsp;900&nbsp;123\u200b4567",
        "8 900<br>123-45-67",
        "123-45-67",
        "8-9ОО-123-45-67",
        "".join(f"{digit}\ufe0f\u20e3" for digit in "89001234567"),
        "+375 29 123 45 67",
        "восемь девятьсот пять 123 сорок пять 67",
    ],
)
def test_a_phone_is_masked_however_it_is_written(phone):
    assert without_contacts(f"Торг уместен:{phone}, после обеда") == "Торг уместен:[phone], после обеда"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("Звоните: 89001234567, Ольга.", "Звоните: [phone], [name]."),
        ("Есть обременение, звоните 89001234567 Зухра", "Есть обременение, звоните [phone] [name]"),
        ("8 900 123-45-67 Иванова", "[phone] [name]"),
        ("Ключи хранятся у Гульшат Ахметовой", "Ключи хранятся у [name]"),
        ("По всем вопросам к Зухре", "По всем вопросам к [name]"),
        ("Звоните 23-45-67", "Звоните [phone]"),
        ("Пишите Telegram: flat_one или chat.whatsapp.com/x1", "Пишите Telegram: [contact] или [contact]"),
        ("Зухра Ким 8 900 123 45 67", "[name] [phone]"),
        ("Вид на двор.\nЗухра\n8-900-123-45-67", "Вид на двор. [name] [phone]"),
        ("Вид на двор.\nМехрибон Алиева", "Вид на двор. [name]"),
        ("Собственник Иванов Пётр Сергеевич. Торг.", "Собственник [name]. Торг."),
        ("Агент Ким покажет. Хозяин Ахметов уехал", "Агент [name] покажет. Хозяин [name] уехал"),
        ("Ключи у Натальи Петровны.", "Ключи у [name]."),
        ("Показывает Петрова А.В. по будням", "Показывает [name]. по будням"),
        ("Показы: А. В. Петрова", "Показы: [name]"),
        ("Меня зовут Айсылу, отвечу всем", "Меня зовут [name], отвечу всем"),
        ("БЕЗ ДОЛГОВ, ЗВОНИТЕ ОЛЬГЕ ИВАНОВОЙ", "БЕЗ ДОЛГОВ, ЗВОНИТЕ [name]"),
        ("тел. 2345678 ольга", "тел. [phone] [name]"),
        ("Пишите @flat_one, a.b@mail.test или t.me/flat", "Пишите [contact], [contact] или [contact]"),
    ],
)
def test_a_name_is_masked_and_the_facts_beside_it_stay(written, shown):
    assert without_contacts(written) == shown


@pytest.mark.parametrize(
    "prose",
    [
        "Рядом метро Площадь Александра Невского, улица Ивана Франко, ТЦ Галерея, Пятёрочка и ВкусВилл.",
        "Цена 8 500 000 - 9 000 000, аренда 85 000 - 100 000, залог 950 000.",
        "Кадастровый номер 77:01:0001001:1234. Дом 1975, 2 3 4 5 6 этажи.",
        "Есть один, два, три, четыре, пять санузлов. Рядом Ботанический Сад и Большая Никитская.",
        "Основной вход со двора. Отличной планировки. Сделано с любовью. Балкон.",
        "Продаётся квартира. Собственник. Звоните! Срочно",
    ],
)
def test_places_sums_and_ordinary_words_stay(prose):
    assert without_contacts(prose) == prose


def test_the_ads_own_address_stays_and_its_publishers_name_goes():
    prose = "Дом на Льва Толстого, звоните. Ключи у Мехрибон."
    shown = without_contacts(prose, public="улица Льва Толстого", private="Мехрибон Алиева")
    assert shown == "Дом на Льва Толстого, звоните. Ключи у [name]."


def test_a_phone_at_the_cut_leaves_no_digits():
    assert not any(map(str.isdigit, without_contacts("дом " * 748 + "8 900 123 45 67 " + "сад " * 900)))


def test_a_firm_named_after_a_person_is_a_person():
    assert all(map(is_person, ["ИП Ким", "Ольга Иванова", "Иванов И.И.", "Дом 89001234567"]))
    assert not any(map(is_person, ["Этажи", "Северный Простор", "Дом & Ко", "Río hotel"]))
