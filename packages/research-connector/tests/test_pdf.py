import io

import pytest
from pypdf import PageObject, PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from mcp_core.testing import kind, notice_of
from mcp_core.transport.scripted import Reply
from research_connector.read.extract.pdf import is_garbled

URL = "https://site.example/file"
SCAN = b"BI /W 1 /H 1 /BPC 8 /CS /G ID \xff EI"
WORDS = "A line of ordinary words, long enough to count as text."
NOISE = "Dhff\x03glZj\x03klZlv\x03" * 20


def pdf(*pages, password=None):
    """Each page is its lines of text, or its drawing commands as bytes."""
    writer = PdfWriter()
    font = names(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding")
    for content in pages:
        page, stream = writer.add_blank_page(600, 800), StreamObject()
        if isinstance(content, str):
            lines = " ".join(f"({line}) Tj T*" for line in content.split("\n"))
            content = f"BT /F1 10 Tf 12 TL 10 700 Td {lines} ET".encode("cp1252")
        stream.set_data(content)
        page[NameObject("/Resources")], page[NameObject("/Contents")] = names(Font=names(F1=font)), stream
    writer.add_metadata({"/Title": "Report"})
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def names(**entries):
    return DictionaryObject(
        {
            NameObject(f"/{key}"): NameObject(value) if isinstance(value, str) else value
            for key, value in entries.items()
        }
    )


async def test_only_the_pages_needed_are_extracted_and_none_twice(research, sites, monkeypatch):
    extracted, extract = [], PageObject.extract_text
    monkeypatch.setattr(PageObject, "extract_text", lambda page: extracted.append(page) or extract(page))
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
        (pdf(WORDS, password="open"), "locked"),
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
    sites.on("site", Reply(pdf(SCAN, SCAN, f"{WORDS} 10² adip-\niscing", b"", NOISE, SCAN, password="")))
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
        ("/uni0410/uni0411/uni0412/uni0413/uni0414 " * 5, True),
        ("Où est l'été déjà passé à côté ? " * 10, False),
        ("f \x12 x + y \x13 = 0 " * 20, False),
    ],
)
def test_noise_is_told_from_accents_and_formulas(text, garbled):
    assert is_garbled(text) == garbled
