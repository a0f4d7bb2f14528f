"""Sheets as an Excel workbook. Rows go to disk as they are written, so a long sheet costs little memory."""

import textwrap
from datetime import date, datetime
from functools import cache
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from mcp_core.notices import Notice, phrase, worded
from mcp_core.parsing import https_url
from report_connector.workbook.sheets import Cell, Chart, Link, Marked, Sheet, Style, Tone

MOST_LINKS, LONGEST_URL, LONGEST_TEXT = 65_530, 2079, 32_000  # Excel's limits
WIDEST, MARGINS = 120, 4  # in characters
LINE, MOST_LINES = 15, 20  # a line's height in points, and the tallest row
NUMBER_FORMATS = {
    Style.NUMBER: "#,##0",
    Style.MONEY: "#,##0",
    Style.RATING: "0.0",
    Style.SHARE: "0.0%",
    Style.CHANGE: "+#,##0;-#,##0;0",
    Style.SHARE_CHANGE: "+0.0%;-0.0%;0%",
}
LOOKS: dict[Tone | str | None, dict[str, Any]] = {
    "heading": {"bold": True, "font_color": "white", "bg_color": "#27415F", "text_wrap": True},
    "link": {"font_color": "#1155CC", "underline": 1},
    Tone.GOOD: {"font_color": "#0B6B2F", "bg_color": "#E2F4E6"},
    Tone.BAD: {"font_color": "#A61B1B", "bg_color": "#FCE4E4"},
    Tone.DOUBT: {"font_color": "#7A5200", "bg_color": "#FFF4D6"},
}
CELL = {"valign": "top", "indent": 1, "border": 1, "border_color": "#D9DEE5"}
TWO_COLOURS, RED_TO_GREEN = ("#3B74B8", "#F0A33C"), ("#C0392B", "#E67E22", "#F1C40F", "#8BC34A", "#2E8B57")


def write_xlsx(path: Path, sheets: list[Sheet]) -> None:
    """Its temporary files go beside it."""
    book = Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True})
    for sheet in sheets:
        _Page(book, sheet).write()
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None


class _Page:
    def __init__(self, book: Any, sheet: Sheet) -> None:
        self._book, self._sheet, self._page, self._links = book, sheet, book.add_worksheet(sheet.name), 0
        self._format = cache(self._new_format)
        self._day, self._month = phrase("yyyy-mm-dd"), phrase("yyyy-mm")

    def write(self) -> None:
        sheet, page = self._sheet, self._page
        headings = [str(column.heading) for column in sheet.columns]
        widths = [
            max(column.width, *map(len, text.split())) for column, text in zip(sheet.columns, headings, strict=True)
        ]
        page.set_row(0, LINE * (max(map(_lines, headings, widths)) + sheet.is_table))  # filters' buttons take a line
        for place, column in enumerate(sheet.columns):
            page.set_column(place, place, min(widths[place], WIDEST) + MARGINS)
            self._put(0, place, column.heading, column.style, is_heading=True)
        for number, row in enumerate(sheet.rows, 1):
            self._row(number, row)
        page.freeze_panes(1, sheet.frozen)
        if sheet.is_table:
            page.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)
        if sheet.chart and sheet.rows:
            page.insert_chart(1, len(sheet.columns), self._chart(sheet.chart), {"x_offset": 20, "object_position": 3})
        if sheet.shown_first:
            page.activate()
        page.set_landscape()
        page.set_paper(9)  # A4
        page.fit_to_pages(1, 0)
        page.repeat_rows(0)

    def _row(self, number: int, row: object) -> None:
        """LibreOffice does not fit a row to its wrapped text, so the height is set here."""
        lines = 1
        for place, column in enumerate(self._sheet.columns):
            self._put(number, place, cell := column.cell(row), column.style)
            if column.style is Style.PROSE:
                lines = max(lines, _lines(str(cell.value if isinstance(cell, Marked) else cell), column.width))
        if lines > 1:
            self._page.set_row(number, LINE * min(lines, MOST_LINES))

    def _put(self, row: int, place: int, cell: Cell, style: Style, *, is_heading: bool = False) -> None:
        look: Tone | str | None = "heading" if is_heading else None
        if isinstance(cell, Marked):
            cell, look = cell
        if isinstance(cell, Link):
            url, cell = https_url(cell.url), cell.text or cell.url
            if cell and url and len(url) <= LONGEST_URL and self._links < MOST_LINKS:
                self._links, look = self._links + 1, "link"
                self._page.write_url(row, place, url, self._format(style, look))
        if isinstance(cell, str | Notice):
            self._page.write_string(row, place, _as_text(worded(cell)), self._format(style, look))
        elif isinstance(cell, date):
            shown = f"{self._day} hh:mm" if isinstance(cell, datetime) else self._day
            shown = self._month if style is Style.MONTH else shown
            self._page.write_datetime(row, place, cell, self._format(style, look, shown))
        elif isinstance(cell, int | float):
            shown = NUMBER_FORMATS.get(style, "General")
            if style in (Style.MONEY, Style.CHANGE) and cell % 1:
                shown = shown.replace("#,##0", "#,##0.00")
            self._page.write_number(row, place, cell, self._format(style, look, shown))
        else:
            self._page.write_blank(row, place, None, self._format(style, look))

    def _new_format(self, style: Style, look: Tone | str | None, shown: str = "General") -> Any:
        own = {"align": "right" if style in NUMBER_FORMATS else "left", "text_wrap": style is Style.PROSE}
        return self._book.add_format(CELL | own | {"num_format": shown} | LOOKS.get(look, {}))

    def _chart(self, chart: Chart) -> Any:
        sheet, stacked = self._sheet, chart.kind == "stacked"
        drawn = self._book.add_chart({"type": "column", "subtype": "stacked"} if stacked else {"type": chart.kind})
        last = min(len(sheet.rows), chart.rows)
        places = [place for place, column in enumerate(sheet.columns) if column.heading in chart.series]
        for place, colour in zip(places, RED_TO_GREEN if stacked else TWO_COLOURS, strict=False):
            values, categories = ([sheet.name, 1, column, last, column] for column in (place, 0))
            series = {"name": [sheet.name, 0, place], "categories": categories, "values": values}
            drawn.add_series(series | {"fill": {"color": colour}, "gap": 60})
        labels: dict[str, Any] = {"text_axis": True, "reverse": chart.kind == "bar"}
        labels |= {"num_format": self._month} if sheet.columns[0].style is Style.MONTH else {}
        scale: dict[str, Any] = {"major_gridlines": {"visible": True, "line": {"color": "#E3E3E3"}}, "min": 0}
        scale["num_format"] = "0%" if sheet.columns[places[0]].style is Style.SHARE else "0"
        drawn.set_x_axis(scale if chart.kind == "bar" else labels)
        drawn.set_y_axis(labels if chart.kind == "bar" else scale)
        drawn.set_title({"name": chart.title, "name_font": {"size": 12}})
        drawn.set_legend({"position": "bottom"} if len(places) > 1 else {"none": True})
        drawn.set_size({"width": 640, "height": 420})
        return drawn


def _as_text(text: str) -> str:
    """XlsxWriter takes a string of the form <r>…</r> for markup of its own, and writes it unescaped."""
    text = text[:LONGEST_TEXT]
    return f"{text} " if text.endswith("</r>") else text


def _lines(text: str, width: int) -> int:
    return 1 if len(text) <= width else len(textwrap.wrap(text[: width * MOST_LINES], width))
