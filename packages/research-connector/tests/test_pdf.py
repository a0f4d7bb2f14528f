import pytest

from mcp_core.testing import kind, kinds, notice_of
from mcp_core.transport.scripted import Reply
from research_connector.read.extract import pdf as extraction
from research_connector.read.extract.pdf import is_garbled

URL = "https://site.example/file"
SCAN = b"BI /W 1 /H 1 /BPC 8 /CS /G ID \xff EI"
WORDS = "A line of ordinary words, long enough to count as text."
NOISE = "Dhff\x03glZj\x03klZlv\x03" * 20

LEFT = [
    "The parcel is kept for seven days and",
    "then goes back to the depot, where it",
    "waits for another month or so",
    "until its owner writes to us.",
]
MIDDLE = [
    "A courier calls an hour before he",
    "comes and waits at the door for",
    "no more than a quarter of an hour",
    "before he drives away again.",
]
RIGHT = [
    "Payment is taken by card or in",
    "cash when the box is handed over,",
    "and the receipt is sent by mail",
    "on the same day.",
]


def pdf(*pages, letters=""):
    """Each page is its lines of text, or its drawing commands as bytes. PDFium finds the objects without an index."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding%s>>"
    font %= f"/ToUnicode {4 + 2 * len(pages)} 0 R" if letters else ""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Title(Report)>>",
    ]
    for content in pages:
        if isinstance(content, str):
            content = drawn(*((10, row, line) for row, line in enumerate(content.split("\n"))))
        page = f"/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F1 {font}>>>>/Contents {len(objects) + 2} 0 R"
        objects += [
            f"<</Type/Page{page}>>",
            f"<</Length {len(content)}>>stream\n{content.decode('latin-1')}\nendstream",
        ]
    objects.append(f"<</Length {len(letters)}>>stream\n{letters}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 3 0 R>>\n%%EOF".encode("latin-1")


def drawn(*texts):
    return "".join(f"BT /F1 10 Tf {x} {700 - 12 * row} Td ({words}) Tj ET\n" for x, row, words in texts).encode(
        "cp1252"
    )


def across(*columns, drop=0):
    return [
        (10 + 190 * place, 2 + row + drop * place, column[row])
        for row in range(max(map(len, columns)))
        for place, column in enumerate(columns)
        if row < len(column)
    ]


async def test_letters_that_map_to_spaces_are_told_from_a_page_of_numbers(research, sites):
    pairs = "".join(f"<{code:02X}> <0020>\n" for code in range(ord("A"), ord("z") + 1))
    blank = f"begincmap\n1 begincodespacerange\n<00> <FF>\nendcodespacerange\n58 beginbfchar\n{pairs}endbfchar\nendcmap"
    tools = await research()
    sites.on("site", Reply(pdf("Contract 15\nDelivery in 14 days\nPrice 3490\nUnder warranty 24", letters=blank)))
    assert (await tools.error("read_page", url=URL))["reason"] == "pdf_garbled"
    sites.on("site", Reply(pdf("15 14 3490 24\n16 15 3590 12", letters=blank)))
    assert (await tools.call("read_page", url=f"{URL}2"))["content"].split()[:3] == ["15", "14", "3490"]


async def test_only_the_pages_needed_are_extracted_and_none_twice(research, sites, monkeypatch):
    extracted, extract = [], extraction._page
    monkeypatch.setattr(extraction, "_page", lambda page: extracted.append(page) or extract(page))
    pages = [f"Page {number}. {WORDS}" for number in range(30)]
    sites.on("site", Reply(pdf(*pages), headers={"Content-Type": "text/html"}))
    tools = await research()
    result = await tools.call("read_page", url=URL, max_chars=150)
    assert (len(extracted), result["pages"], result["title"], result.get("total_chars")) == (3, 30, "Report", None)
    text = result["content"]
    while "next_offset" in result:
        result = await tools.call("read_page", url=URL, max_chars=150, offset=result["next_offset"])
        text += result["content"]
    assert (text.strip().split("\n\n"), len(extracted), len(sites.requests)) == (pages, 30, 1)


@pytest.mark.parametrize(
    ("body", "flaw"),
    [
        (pdf(SCAN, SCAN), "scanned"),
        (pdf(NOISE, b""), "garbled"),
        (b"%PDF-1.7\nbroken", "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_an_unreadable_file_is_named_as_such(research, sites, real_workers, body, flaw):
    sites.on("site", Reply(body))
    error = await (await research()).error("read_page", url=URL)
    assert (error["reason"], error["retryable"], len(sites.requests)) == (f"pdf_{flaw}", False, 1)
    assert kind(error["message"]) == f"research.pdf.{flaw}"


async def test_unreadable_pages_among_good_ones_are_listed(research, sites, real_workers):
    sites.on("site", Reply(pdf(SCAN, SCAN, f"{WORDS} 10² adip-\niscing", b"", NOISE, SCAN)))
    result = await (await research()).call("read_page", url=URL)
    assert result["content"].strip() == f"{WORDS} 10² adipiscing"
    assert [(each.kind, each.params["pages"]) for each in map(notice_of, result["warnings"])] == [
        ("research.pages.scanned", ("1-2", "6")),
        ("research.pages.garbled", ("5",)),
    ]


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        ("Уголовный кодекс ".encode("cp1251").decode("latin-1") * 5, True),
        ("1. 14 , , .\n2. Wi-Fi , 10 .\n3. , .", True),
        ("1. ??????? ?????? ? ??????? 14 ????, ???? ????????? ???.", True),
        ("1. xxxxxxx xxxxxx x xxxxxxx 14 xxxx, xxxx xxxxxxxxx xxx.", True),
        ("1. ....... ...... . ....... 14 ...., .... ......... ....", True),
        ("Contents\n" + "1 Scope . . . . . . . . . . . . 3\n" * 9, False),
        ("Name ________ Date ____ Sign __________ ______ _____ ___", False),
        ("2024 1,5 3.25 - 17 %\n" * 9, False),
        ("Où est l'été déjà passé à côté ? " * 10, False),
        ("f \x12 x + y \x13 = 0 " * 20, False),
    ],
)
def test_noise_is_told_from_accents_and_formulas(text, garbled):
    assert is_garbled(text) == garbled


@pytest.mark.parametrize(
    ("columns", "drop"),
    [([LEFT, RIGHT], 0), ([LEFT, MIDDLE, RIGHT], 0), ([LEFT + MIDDLE, RIGHT], 0), ([LEFT, RIGHT], 0.5)],
)
async def test_columns_drawn_line_by_line_are_read_one_after_another(research, sites, columns, drop):
    sites.on("site", Reply(pdf(drawn((10, 0, WORDS), *across(*columns, drop=drop), (10, 12, WORDS)))))
    content = (await (await research()).call("read_page", url=URL))["content"]
    assert content.strip().split("\n") == [WORDS, *(line for column in columns for line in column), WORDS]


@pytest.mark.parametrize(
    "values",
    [
        ["300", "450", "700", "900"],
        ["from three hundred a day", "free for all our members", "by the weight of it", "as the driver agrees"],
    ],
)
async def test_a_table_stays_in_rows(research, sites, values):
    names = ["Delivery within the city", "Lifting to any floor", "Storage for a week", "Return of the box"]
    sites.on("site", Reply(pdf(drawn(*across(names, values)))))
    content = (await (await research()).call("read_page", url=URL))["content"]
    assert content.strip().split("\n") == [f"{name} {value}" for name, value in zip(names, values, strict=True)]


async def test_a_page_in_the_address_is_where_reading_starts(research, sites):
    sites.on("site", Reply(pdf(SCAN, *(f"Page {number}. {WORDS}" for number in range(2, 81)))))
    tools = await research()
    first = await tools.call("read_page", url=f"{URL}#page=57", max_chars=70)
    assert (first["content"].strip(), first["page"]) == (f"Page 57. {WORDS}", 57)
    following = await tools.call("read_page", url=f"{URL}#page=57", offset=first["next_offset"])
    assert following["content"].startswith("Page 58.")
    items = (await tools.call("read_pages", urls=[f"{URL}#zoom=50&page={page}" for page in (1, 80, 81)]))["items"]
    assert [item.get("page") or kind(item["error"]["message"]) for item in items] == [2, 80, "research.past_last"]
    assert len(sites.requests) == 1


async def test_a_web_page_has_no_pages(research, sites, page):
    sites.on("site", page())
    assert kinds((await (await research()).call("read_page", url=f"{URL}#page=2"))["warnings"]) == ["research.no_pages"]


async def test_find_searches_every_page_and_names_it(research, sites):
    pages = ["\n".join([WORDS] * 8)] * 80
    pages[6] = pages[70] = f"{pages[0]}\nLate deliveries are fined."
    sites.on("site", Reply(pdf(*pages)))
    tools = await research()
    passages = (await tools.call("read_page", url=URL, find="fine delivery"))["passages"]
    assert [passage["page"] for passage in passages] == [7, 71]
    there = await tools.call("read_page", url=URL, offset=passages[1]["offset"])
    assert there["content"].startswith(passages[1]["text"])
    assert (await tools.call("read_page", url=f"{URL}#page=8", find="fine delivery"))["passages"] == passages[1:]
