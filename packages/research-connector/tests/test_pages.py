"""Shops, tariffs, threads and code: each kind is built in several ways, inside a site's usual frame."""

import json
import re

import pytest

from mcp_core.testing import kinds
from mcp_core.transport.scripted import Reply
from research_connector.read.extract.html.tree import MOST_UNCLOSED, with_depth_capped

URL = "https://site.example/"
MENU = '<div class="top-menu"><a href="/">Главная</a> <a href="/all">Каталог</a></div>'
FOOTER = '<div id="footer">Все права защищены</div><script src="/app.js"></script>'
TEXT = "".join(
    f"<p>{subject} проверяют на заводе дважды, а затем упаковывают в плотную коробку с мягкими вкладышами. Поэтому "
    f"в дороге {subject.lower()} почти никогда не страдает, даже если посылка едет через всю страну.</p>"
    for subject in ("Корпус", "Мотор", "Шнур", "Фильтр")
)
REPLIES = ["Замените предохранитель за крышкой.", "У меня перегорел шнур, помогла замена.", "Спасибо, всё заработало!"]
CODE = ["def total(rows):", "    for row in rows:", "", "        yield row * 2"]


@pytest.fixture
def read(research, sites, page):
    async def result(body, **arguments):
        sites.on("site.example", page(MENU + body + FOOTER))
        return await (await research()).call("read_page", url=URL, **{"max_chars": 200_000} | arguments)

    return result


@pytest.fixture
def article(read):
    async def content(body):
        return (await read(f"<article><h1>Фен</h1>{TEXT}{body}</article>"))["content"]

    return content


def marked(**offer):
    product = {"@type": "Product", "name": "Фен", "offers": {"priceCurrency": "RUB", **offer}}
    return f'<script type="application/ld+json">{json.dumps(product)}</script>'


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Фен</h1><div>{text}</div><aside><b>2 190 ₽</b><p>В наличии</p><button>В корзину</button></aside>",
        "<h1>Фен</h1><form><div>2 190 руб.</div><div>В наличии</div><input type=submit></form><div>{text}</div>",
        "<table><tr><td><h1>Фен</h1>{text}<td><div>2 190 р.</div>В наличии<br><a href=/cart>Купить</a></table>",
        "<main><header><h1>Фен</h1><p><span>2 190</span><span>₽</span> В наличии</p></header><div>{text}</div></main>",
        '<h1>Фен</h1><div class="sidebar"><div>2 190</div><i class="rub"></i><p>В наличии</p><button>Купить</button>'
        "</div><article>{text}</article>",
        "<div><div><h1>Фен</h1>{text}</div><div><p>2 190 грн</p><p>В наличии</p><a href=/c>Заказать</a></div></div>",
        '<div><h2>Фен</h2>{text}</div><div class="footer"><b>2 190 ₽</b><p>В наличии</p></div>',
    ],
)
async def test_a_buy_box_is_read_with_the_description(read, body):
    content = (await read(body.format(text=TEXT)))["content"]
    assert [part in content for part in ("2 190", "В наличии", "Мотор", "Главная", "права")] == [True] * 3 + [False] * 2


@pytest.mark.parametrize(
    ("availability", "shown", "facts", "doubts"),
    [
        ("InStock", "<p hidden>Нет в наличии</p>", "price: 2190 RUB; availability: InStock", []),
        ("InStock", "<p>2 190 ₽</p><p>Нет в наличии</p>", "price: 2190 RUB", ["research.stock_differs"]),
        ("OutOfStock", "<p>Нет в наличии</p>", "availability: OutOfStock", []),
        ("PreOrder", "<p><s>2 190 ₽</s> 1 990 ₽</p>", "price: 2190 RUB", ["research.price_differs"]),
    ],
)
async def test_markup_is_held_against_the_page(read, availability, shown, facts, doubts):
    result = await read(f"{marked(price='2190.00', availability=availability)}<h1>Фен</h1>{shown}{TEXT}")
    assert result["content"].startswith(f"schema.org/Product (name: Фен; {facts})\n")
    assert kinds(result["warnings"]) == doubts


async def test_a_sold_out_page_says_so_without_a_price(read):
    body = f"<h1>Фен</h1><div><div>Нет в наличии</div><p hidden>В наличии</p></div><article>{TEXT}</article>"
    assert re.findall(r"(?i)(?:нет )?в наличии", (await read(body))["content"]) == ["Нет в наличии"]


async def test_the_header_and_footer_of_a_card_are_not_the_site_s(read):
    cards = "".join(f"<div><header>Тариф {n}</header><footer>{n}90 ₽ <a href=/go>Да</a></footer></div>" for n in "345")
    content = (await read(f"<h1>Тарифы</h1><article>{TEXT}</article><div>{cards}</div>"))["content"]
    assert re.findall(r"Тариф (\d)\s+(\d+) ₽", content) == [("3", "390"), ("4", "490"), ("5", "590")]


@pytest.mark.parametrize(
    "extra",
    [
        '<div id="comments"><div class="replies"><p>Чужой ответ на чужие слова.</p></div></div>',
        "<div><div>Подписка</div><div>199 ₽ в месяц</div><a href=/buy>Купить</a></div>",
        "<div><div>USD 92,10 руб.</div><div>EUR 99,80 руб.</div></div>",
        "<div>" + "".join(f"<div><a href=/{n}>Часы</a><div>${n}9</div></div>" for n in range(10)) + "</div>",
        marked(price=5).replace(json.dumps("Фен"), '"Digital subscription"'),
    ],
    ids=["nested comments", "a subscription", "exchange rates", "adverts", "another product's markup"],
)
async def test_an_article_stays_one_whatever_stands_beside_it(read, extra):
    side = "".join(
        f"<p><a href=/{n}>Чужой заголовок номер {n}, который ведёт на другую статью</a></p>" for n in range(12)
    )
    content = (await read(f"<div><article><h1>Фен</h1>{TEXT}</article>{extra}</div><div>{side}</div>"))["content"]
    assert ("Мотор" in content, "Чужой" in content) == (True, False)


@pytest.mark.parametrize(
    "extra",
    [
        "<div><h4>Читайте также:</h4><ul><li><a href=/1>Чужой заголовок</a><li><a href=/2>И ещё один</a></ul></div>",
        '<div class="collapse" hidden><p>Чужой текст</p><a href=/1>Первый раздел меню</a><a href=/2>Второй</a></div>',
        '<h4>Отзыв</h4><p class="alert" hidden>Чужой отзыв отправлен и скоро появится на сайте.</p>',
        "<textarea>Чужой код для вставки в блог</textarea>",
    ],
)
async def test_what_a_site_puts_amid_an_article_is_left_out(article, extra):
    assert "Чужой" not in await article(extra + TEXT.upper())


async def test_tariff_cards_keep_their_names_and_prices(read):
    cards = "".join(
        f'<div class="plan"><h3>Тариф {n}</h3><div>{n}90 ₽/мес</div><a href="/go">Выбрать</a></div>' for n in "345"
    )
    content = (await read(f'<h1>Тарифы</h1><div class="plans">{cards}</div><div class="text">{TEXT}</div>'))["content"]
    assert re.findall(r"Тариф (\d)\s+(\d+) ₽", content) == [("3", "390"), ("4", "490"), ("5", "590")]


@pytest.mark.parametrize(
    "row",
    [
        "<div>Болт {n} стоит {n}0",
        "<b><font color=red>Болт {n} стоит {n}0<br>",
        "<div><span>Болт {n} стоит</span><span>{n}0</span>",
        "<ul><li>Болт {n} стоит {n}0",
        "<table><tr><td>Болт {n} стоит<td>{n}0",
        "<blockquote>Болт {n} стоит {n}0",
    ],
)
async def test_unclosed_tags_lose_no_row(read, row):
    content = (await read("<h1>Прайс</h1>" + "".join(row.format(n=n) for n in range(1, 1201))))["content"]
    assert re.findall(r"Болт (\d+) стоит\W+(\d+)", content) == [(str(n), f"{n}0") for n in range(1, 1201)]


def test_the_parser_is_spared_endless_nesting():
    script = "<script>'" + "<div>" * 2000 + "'</script>"
    assert with_depth_capped(script + "<div><div></div></div>" * 2000).count("</div>") == 4000
    assert with_depth_capped("<DIV class=row>Болт" * 5000).count("</div>") == 5000 - MOST_UNCLOSED


async def test_a_table_made_of_roles_keeps_its_empty_cells(article):
    cells = [["Город", "Цена", "Срок"], ["Тверь", "", "3"]]
    rows = ("".join(f"<div role=cell>{cell}</div>" for cell in row) for row in cells)
    assert "| Тверь |  | 3 |" in await article(
        f"<div role=table>{''.join(map('<div role=row>{}</div>'.format, rows))}</div>"
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            "<tr><th rowspan=2>Город<th colspan=2>Цена<tr><th>Опт<th>Розница<tr><td>Тверь<td>1<td>2",
            ["Город|Цена|Цена", "Город|Опт|Розница", "Тверь|1|2"],
        ),
        (
            "<tr><th>А<th>Б<th>В<tr><td>1<td rowspan=0>2<td>3<tr><td>4<td>5<tbody><tr><td colspan=99>Итог",
            ["А|Б|В", "1|2|3", "4|2|5", "Итог||"],
        ),
        (
            "<thead><tr><td><th>S<th rowspan=5>M</thead><tr><td>a|b<td colspan=2>7<br>дн<tr><td>c<td><td><img alt=да>",
            ["|S|M", "a\\|b|7 дн|7 дн", "c||да"],
        ),
    ],
)
async def test_each_value_stays_under_its_heading(article, rows, expected):
    lines = (await article(f"<table>{rows}</table>")).splitlines()
    assert [line[2:-2].replace(" | ", "|") for line in lines if line.startswith("|") and "---" not in line] == expected


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<span>349</span><span>50</span> ₽", "349 50 ₽"),
        ("349<small>50</small>", "349 50"),
        ("<b>2990 ₽</b><i>1990 ₽</i>", "2990 ₽ 1990 ₽"),
        ('<span class="a">990</span><span class="b">790</span>', "990 / 790"),
        ("<span>349</span><span>,50</span>", "349,50"),
        ("<span>2 990</span><span>1 990</span>", "2 990 / 1 990"),
        ("<span>$29</span><span>$19</span>", "$29 $19"),
        ("<span>990 р.</span><span>790 р.</span>", "990 р. 790 р."),
        ("2990<svg></svg>1990", "2990 1990"),
        ("<style>.x{TEXT-DECORATION:LINE-THROUGH}</style><i class=x>5</i> 4", "~~5~~ 4"),
        ("<style>@media print{.x{text-decoration:line-through}}</style><i class=x>5</i> 4", "5 4"),
        ("349<!-- -->50", "34950"),
        ("<b>Ч</b>айник", "Чайник"),
        ("<strike>500</strike>400", "~~500~~ 400"),
        ("<del><span>500</span> ₽</del> 400", "~~500 ₽~~ 400"),
        ('<i style="TEXT-DECORATION-LINE: line-through">500</i> 400', "~~500~~ 400"),
        (
            "<style>@media all{p .x, a::b{top:0} p>.x{text-decoration:red line-through}}</style><i class=x>5</i> 4",
            "~~5~~ 4",
        ),
        ('<span class="card__price--old">500</span> <span class="gold-price">400</span>', "~~500~~ 400"),
        ('<span class="price has-old-price">400</span>', "400"),
    ],
)
async def test_numbers_stay_apart_and_old_prices_are_marked(article, markup, text):
    assert f"Итого: {text} сегодня" in await article(f"<p>Итого: {markup} сегодня</p>")


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ('<div class="question">{}</div>', '<div class="answer"><b>Иван</b><p>{}</p></div>'),
        ("<article>{}<p>Что делать?</p></article>", '<section id="comments"><div class="comment">{}</div></section>'),
        ('<div class="msg first">{}</div>', '<div class="msg"><a href="/u">Иван</a><p>{}</p></div>'),
        ("<main>{}<p>Подскажите, как быть.</p></main>", '<div class="mt-4"><div><p>{}</p></div></div>'),
        ('<table class="post"><tr><td>Я<td>{}</table>', '<table class="post"><tr><td>Он<td>{}</table>'),
        ("<article>{}</article>", "<article><header>Иван</header><div>{}</div></article>"),
        ("<article>{}</article><h2>3 ответа</h2>", '<ul class="replies"><li>{}</li></ul>'),
    ],
)
async def test_a_question_comes_with_its_replies(read, question, reply):
    content = (await read(f"<h1>Фен сломался</h1>{question.format(TEXT)}{''.join(map(reply.format, REPLIES))}"))[
        "content"
    ]
    assert [part for part in ("Мотор", *REPLIES) if part not in content] == []


async def test_what_is_left_out_is_said_and_can_be_had(research, sites, page):
    comments = "".join(f'<div class="comment"><p>{reply * 4}</p></div>' for reply in REPLIES)
    sites.on("site.example", page(f'{MENU}<article><h1>Фен</h1>{TEXT}</article><div id="comments">{comments}</div>'))
    tools = await research()
    main = await tools.call("read_page", url=URL)
    assert (REPLIES[0] in main["content"], kinds(main["warnings"])) == (False, ["research.left_out"])
    [whole] = (await tools.call("read_pages", urls=[URL], whole=True))["items"]
    assert all(part in whole["content"] for part in ("Главная", "Мотор", *REPLIES))
    assert (whole["warnings"], len(sites.requests)) == ([], 1)


@pytest.mark.parametrize(
    "panel",
    [
        '<button aria-controls="a">Срок</button><hr><div id="a" hidden>Три дня</div>',
        '<div><h3>Срок?</h3><div style="display: none">Три дня</div></div>',
        '<dl><dt>Срок</dt><dd class="hidden">Три дня</dd></dl>',
        '<div class="accordion"><span>Срок</span><p hidden="until-found">Три дня</p></div>',
        "<div><button>Срок</button></div><div hidden>Три дня</div>",
        "</article><section><h3>Срок?</h3><div hidden>Три дня</div></section><article>",
        "<details><summary>Срок</summary>Три дня</details>",
    ],
)
async def test_a_folded_panel_is_read_with_its_question(article, panel):
    assert re.search(r"Срок\W+Три дня", await article(panel))


async def test_a_streamed_part_takes_the_place_of_its_placeholder(read):
    body = f"""<main><h1>Фен</h1><!--$?--><template id="B:0"></template><p>Загрузка...</p><!--/$-->{TEXT}</main>
        <div hidden id="S:0"><p>Гарантия два года.</p></div><script>$RC("B:0","S:0")</script>"""
    assert (await read(body))["content"].startswith("# Фен\n\nГарантия два года.\n\nКорпус")


async def test_streamed_rows_join_their_table(article):
    table = '<table><tr><th>Город<th>Цена</tr><template id="P:1"></template></table></article>'
    rows = '<table hidden><tbody id="S:1"><tr><td>Тверь<td>300</table><script>$RS("S:1","P:1")</script>'
    assert "| Город | Цена |\n| --- | --- |\n| Тверь | 300 |" in await article(table + rows)


@pytest.mark.parametrize(
    ("frame", "line"),
    [
        ("<pre>{}</pre>", "<div>{}<br></div>"),
        ("<pre><code>{}</code></pre>", '<span class="line"><span class="line-number">1</span>{}</span>\n'),
        ("<pre>{}</pre>", "<div>{}</div>\n"),
        ("<code>{}</code>", "<div>{}</div>"),
        ('<div class="code-block">{}</div>', '<div class="line">{}</div>'),
        ('<table class="highlight">{}</table>', '<tr><td class="blob-num">1<td class="blob-code">{}</td></tr>'),
        ('<div style="white-space: pre-wrap">{}</div>', "<div>{}</div>"),
        ('<div style="white-space: pre">{}</div>', "{}<br>"),
    ],
)
async def test_code_keeps_its_lines_and_indents(article, frame, line):
    assert "\n".join(["```", *CODE, "```"]) in await article(frame.format("".join(map(line.format, CODE))))


@pytest.mark.parametrize(
    "frame",
    [
        "<p>Документы:</p><ol>{}</ol>",
        "<h2>Документы</h2><ul>{}</ul>",
        '<h2>Документы</h2><ul class="list">{}</ul>',
        f"<div><ul>{{}}</ul></div>{TEXT.upper()}",
    ],
)
async def test_a_list_of_links_in_an_article_is_kept(article, frame):
    content = await article(frame.format("".join(f'<li><a href="/{n}">Акт {n}</a></li>' for n in range(3))))
    assert re.findall(r"\[Акт (\d)\]\(https://site.example/\1\)", content) == ["0", "1", "2"]


async def test_real_shops_give_their_price_and_no_false_stock(research, sites, shared):
    folder, tools = shared / "captures/shops", await research()
    for capture in json.loads((folder / "index.json").read_bytes()):
        sites.on("site.example", Reply((folder / capture["file"]).read_bytes(), headers={"Content-Type": "text/html"}))
        content, expected = (await tools.call("read_page", url=URL + capture["file"]))["content"], capture["expect"]
        assert str(expected.get("price") or "") in content[:500].replace(" ", ""), capture["file"]
        assert expected.get("in_stock") or "InStock" not in content, capture["file"]
        assert expected.get("product", True) or ("schema.org" not in content and "₽" in content)
