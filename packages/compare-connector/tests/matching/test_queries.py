import pytest

from compare_connector.matching import Candidate, judge, query_for


@pytest.mark.parametrize(
    ("title", "brand", "query", "sibling"),
    [
        (
            "Apple Смартфон iPhone 15 - SIM+eSIM (новый, не активирован) - Global 128 ГБ, Nano-SIM, синий",
            "Apple",
            "apple iphone 15 128 гб синий",
            "Apple iPhone 15 256 ГБ синий",
        ),
        (
            "Кофемашина автоматическая EP2220/10, 1500 Вт, 15 бар, ручной капучинатор",
            "Philips",
            "philips кофемашина ep2220/10",
            "Кофемашина Philips EP2231/40",
        ),
        (
            "Кофе в зернах Lavazza Qualità Oro, 1 кг",
            None,
            "кофе в зернах lavazza qualita oro 1 кг",
            "Кофе молотый Lavazza Qualita Oro 1 кг",
        ),
        (
            "Сухой корм Whiskas для кошек с курицей, 1,9 кг",
            "Whiskas",
            "сухой корм whiskas для кошек с курицей 1.9 кг",
            "Сухой корм Whiskas для кошек с говядиной, 1,9 кг",
        ),
        (
            "Чехол Spigen противоударный для iPhone 15 Pro с защитой камеры, черный",
            None,
            "чехол spigen для iphone 15 pro черный",
            "Чехол Spigen для iPhone 15, черный",
        ),
        (
            "Видеокарта RTX 5060 8 ГБ Ghost OC [NE7506K9-GB2063]",
            "Palit",
            "palit rtx 5060 8 гб ghost oc",
            "Palit RTX 5060 Dual",
        ),
        ("iPhone 13 128 ГБ, АКБ 89%", None, "iphone 13 128 гб б/у", "iPhone 13 128 ГБ новый"),
    ],
)
def test_the_query_is_short_and_tells_the_product_from_its_sibling(title, brand, query, sibling):
    assert query_for(title, brand) == query
    own, other = judge(query, [Candidate(title, brand), Candidate(sibling)])
    assert (own.verdict, other.verdict) == ("match", "variant")
