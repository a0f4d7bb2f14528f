"""Word and Excel files and CSV."""

import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

from mcp_core.testing import kind, kinds
from mcp_core.transport.scripted import Reply

URL = "https://site.example/file"
TABLE = "| Товар | Цена |\n| --- | --- |\n| Чай, 1 кг | 1,5 |\n| Кофе | 20 |"


def zipped(**parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def docx(body):
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    return zipped(**{"word/document.xml": f"<w:document {names}><w:body>{body}</w:body></w:document>"})


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def cell(text, merge=""):
    return f"<w:tc><w:tcPr>{merge}</w:tcPr><w:p>{run(text)}</w:p></w:tc>"


async def test_a_word_file_keeps_its_numbers_changes_and_merged_cells(research, sites, real_workers):
    rows = [cell("Город") + cell("Вес"), cell("Тверь", '<w:vMerge w:val="restart"/>') + cell("5")]
    table = "".join(f"<w:tr>{row}</w:tr>" for row in [*rows, cell("", "<w:vMerge/>") + cell("20")])
    text = f"{run('Штраф 1')}{run('0', '<w:b/>')}<w:ins>{run(' рублей ')}</w:ins>{run('в день', '<w:strike/>')}"
    sites.on("site", Reply(docx(f"<w:p>{text}</w:p><w:tbl>{table}</w:tbl>")))
    content = (await (await research()).call("read_page", url=URL))["content"]
    assert content == "Штраф 10 рублей ~~в день~~\n\n| Город | Вес |\n| --- | --- |\n| Тверь | 5 |\n| Тверь | 20 |"


async def test_a_word_file_keeps_skipped_columns_and_tells_of_equations(research, sites):
    skipping = f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{cell("5")}</w:tr>'
    equation = '<m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"/>'
    table = f"<w:tbl><w:tr>{cell('Город')}{cell('Вес')}</w:tr>{skipping}</w:tbl>"
    sites.on("site", Reply(docx(f"<w:p>{run('100', '<w:dstrike/>')}{equation}</w:p>{table}")))
    result = await (await research()).call("read_page", url=URL)
    assert result["content"] == "~~100~~\n\n| Город | Вес |\n| --- | --- |\n|  | 5 |"
    assert kinds(result["warnings"]) == ["research.equations"]


@pytest.mark.parametrize(
    ("pattern", "shown"),
    [
        ('#,##0.00\\ "₽";\\-#,##0.00\\ "₽"', "20 ₽"),
        ("[$$-409]0", "20 $"),
        ("_-* #,##0\\ [$€-1]_-", "20 €"),
        ('0" кг"', "20 кг"),
        ('#,##0," тыс."', "20"),
        ("[Red]#,##0_р_.", "20"),
    ],
)
async def test_a_number_keeps_the_unit_of_its_format(research, sites, pattern, shown):
    book = Workbook()
    book.active.cell(1, 1, 20).number_format = pattern
    book.save(file := io.BytesIO())
    sites.on("site", Reply(file.getvalue()))
    assert f"| {shown} |" in (await (await research()).call("read_page", url=URL))["content"]


async def test_every_sheet_is_read_as_it_is_shown(research, sites):
    book = Workbook()
    sheet = book.active
    for row in [
        ["Прайс"],
        [],
        ["Группа", "Код", "Скидка", "С"],
        ["Чай", 42, 0.07, datetime(2026, 3, 1)],
        [None, 0.1 + 0.2],
    ]:
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    sheet["B4"].number_format, sheet["C4"].number_format, sheet["B5"].font = "00000", "0%", Font(strike=True)
    sheet["XFD1048576"].font = Font(bold=True)
    book.create_sheet("Итог").append(["Сумма", "=1+1"])
    book.save(file := io.BytesIO())
    sites.on("site", Reply(file.getvalue()))
    result = await (await research()).call("read_page", url=URL)
    assert [line for line in result["content"].splitlines() if line and "---" not in line] == [
        *("## Sheet", "Прайс", "| Группа | Код | Скидка | С |", "| Чай | 00042 | 7% | 2026-03-01 |"),
        *("| Чай | ~~0.3~~ |  |  |", "## Итог", "| Сумма |"),
    ]
    assert kinds(result["warnings"]) == ["research.no_values"]


@pytest.mark.parametrize(
    ("text", "encoding", "stated"),
    [
        ('Товар,Цена\n"Чай, 1 кг","1,5"\nКофе,20\n', "utf-8", "text/csv"),
        ('Товар, Цена\n"Чай, 1 кг", "1,5"\nКофе, 20\n', "utf-8", "text/csv"),
        ("Товар;Цена\r\nЧай, 1 кг;1,5\r\n;\r\n\r\nКофе;20", "cp1251", "application/vnd.ms-excel"),
        ('sep=;\nТовар;Цена;\n"Чай,\n1 кг";1,5;\nКофе;20;', "utf-8-sig", "application/octet-stream"),
        ("Товар\tЦена\rЧай, 1 кг\t1,5\rКофе\t20", "utf-16", "text/plain"),
        ("Товар;Цена\nЧай, 1 кг;1,5\nКофе;20", "koi8-r", "application/csv; charset=koi8-r"),
    ],
)
async def test_a_csv_reads_the_same_however_it_was_saved(research, sites, text, encoding, stated):
    sites.on("site", Reply(text.encode(encoding), headers={"Content-Type": stated}))
    assert (await (await research()).call("read_page", url=f"{URL}.CSV"))["content"] == TABLE


@pytest.mark.parametrize("text", ['a;b\n"Луч" лампа;1\n"Свет;2\nc;3', "Цена\n1,5\n20\n2,5"])
async def test_a_csv_with_a_stray_quote_or_only_decimal_commas_comes_as_it_is(research, sites, text):
    sites.on("site", Reply(text, headers={"Content-Type": "text/csv"}))
    assert (await (await research()).call("read_page", url=URL))["content"] == text


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        (docx(" " * 2**21), "unpacks_large"),
        (docx("<w:p>"), "file_damaged"),
        (docx("<w:p/>")[:60], "file_damaged"),
        (docx("<w:p/>"), "file_empty"),
        (zipped(**{"[Content_Types].xml": "", "ppt/presentation.xml": ""}), "other_file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "old_office"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_file_that_cannot_be_read_says_why(research, sites, real_workers, body, problem):
    sites.on("site", Reply(body))
    error = await (await research(READ_MAX_MB="1")).error("read_page", url=URL)
    assert (error["code"], kind(error["message"])) == ("bad_request", f"research.{problem}")
