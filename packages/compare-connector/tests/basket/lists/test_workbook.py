import io
import subprocess
import sys
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook
from openpyxl.styles import Font

HEADER = ["Товар", "Количество"]
LINK = "https://wb.test/1"


def sheet_of(*rows, book=None):
    sheet = book.create_sheet() if book else Workbook().active
    for row in rows:
        sheet.append(row)
    return sheet


def saved(sheet, *edits):
    """`edits` replace XML in the first sheet with what openpyxl cannot write."""
    sheet.parent.save(draft := io.BytesIO())
    with zipfile.ZipFile(draft) as source, zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            part = source.read(name).decode().replace("<v></v>", "<v/>").replace(" />", "/>")
            for old, new in edits if name.endswith("sheet1.xml") else ():
                assert old in part
                part = part.replace(old, new)
            target.writestr(name, part)
    return data.getvalue(), ".xlsx"


def test_a_title_floats_and_far_formatting_change_nothing(read, warned):
    sheet = sheet_of(
        [None, "Закупка"], [], [None, *HEADER, "Память, ГБ"], [None, "iPhone 16", 2, 128], [None, "Итого", 2]
    )
    sheet.merge_cells("B1:D1")
    sheet["XFD1048576"].font = Font(bold=True)
    file = saved(sheet, ("<v>128</v>", "<v>128.0</v>"), ("<v>2</v>", "<v>2.0000000000000004</v>"))
    assert (read(*file), warned(*file)) == ([("iPhone 16 128 ГБ", 2)], {})


def test_a_sheet_needs_no_header(read):
    assert read(*saved(sheet_of(["чай", 2], ["кофе - 3 шт"]))) == [("чай", 2), ("кофе", 3)]


def test_a_formula_gives_its_saved_value(read, refusal):
    sheet = sheet_of(HEADER, ["чай", "=1+2"])
    assert read(*saved(sheet, ("<v/>", "<v>3</v>"))) == [("чай", 3)]
    assert read(*saved(sheet, ('<c r="B2">', '<c r="B2" t="str">'))) == [("чай", 1)]
    assert refusal(*saved(sheet)) == ("list.lost_value", 2)


@pytest.mark.parametrize("row", [["#N/A", 1], ["чай", "#REF!"], ["Redmi 13", 1, datetime(2026, 12, 8)]])
def test_an_error_or_a_date_is_no_value(refusal, row):
    assert refusal(*saved(sheet_of([*HEADER, "Память"], row))) == ("list.lost_value", 2)


def test_a_unit_in_a_number_format_is_seen(refusal):
    sheet = sheet_of(HEADER, ["сыр", 300])
    sheet["B2"].number_format = '0" г"'
    assert refusal(*saved(sheet)) == ("list.bad_quantity", 2)


def test_hyperlinks(read):
    sheet = sheet_of([*HEADER, "Ссылка"], ["кеды [42]", 1], ["чай", 2, "тут"], [f'=HYPERLINK("{LINK}3","кофе")', 3])
    sheet["A2"].hyperlink, sheet["C3"].hyperlink = f"{LINK}1", f"{LINK}2"
    assert read(*saved(sheet)) == [(f"{LINK}{n}", n) for n in (1, 2, 3)]


def test_a_merged_name_belongs_to_each_of_its_rows(read):
    sheet = sheet_of([*HEADER, "Размер"], ["кеды", 1, 42], [None, 2, 42.5])
    sheet.merge_cells("A2:A3")
    assert read(*saved(sheet)) == [("кеды размер 42", 1), ("кеды размер 42.5", 2)]


def test_hidden_and_struck_out_rows_are_skipped_with_a_note(read, warned):
    sheet = sheet_of(HEADER, ["чай", 1], ["кофе", 1], ["сыр", 1])
    sheet.row_dimensions[3].hidden = True
    for cell in sheet[4]:
        cell.font = Font(strike=True)
    assert read(*saved(sheet)) == [("чай", 1)]
    assert warned(*saved(sheet)) == {
        "list.hidden_rows": {"count": 1, "rows": (3,)},
        "list.ticked": {"count": 1, "lines": (4,)},
    }


def test_a_struck_out_price_hides_no_product(read):
    sheet = sheet_of(["Цена", *HEADER], [99, "чай", 1])
    sheet["A2"].font = Font(strike=True)
    assert read(*saved(sheet)) == [("чай", 1)]


def test_of_several_sheets_the_open_table_is_read_and_the_rest_are_named(read, warned):
    notes = sheet_of(["Заполните таблицу"])
    book = notes.parent
    sheet_of(HEADER, ["чай", 1], book=book)
    sheet_of(HEADER, ["кофе", 1], book=book)
    sheet_of(HEADER, ["сыр", 1], book=book).sheet_state = "hidden"
    sheet_of(book=book)
    assert read(*saved(notes)) == [("чай", 1)]
    book.active = 2
    assert read(*saved(notes)) == [("кофе", 1)]
    assert warned(*saved(notes)) == {"list.one_sheet": {"read": "Sheet2", "others": ("«Sheet»", "«Sheet1»")}}


@pytest.mark.parametrize(
    ("tail", "kind"),
    [
        pytest.param(" " * 3 * 2**20, "large_workbook", id="unpacked"),
        ('<mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>', "large_workbook"),
        ("<broken", "not_a_list"),
    ],
)
def test_a_huge_or_damaged_workbook_is_refused(refusal, tail, kind):
    assert refusal(*saved(sheet_of(["чай"]), ("</sheetData>", f"</sheetData>{tail}"))) == (f"list.{kind}", None)


def test_an_empty_workbook(refusal):
    assert refusal(*saved(sheet_of())) == ("list.empty", None)


def test_the_library_loads_on_first_use():
    program = "import sys, compare_connector.basket.lists; assert 'openpyxl' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)
