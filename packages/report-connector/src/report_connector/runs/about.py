"""Every workbook's last sheet: when, where and how much was read."""

from collections.abc import Sequence

from mcp_core import Notice
from mcp_core.notices import Reader as Audience
from mcp_core.notices import phrase, worded, words_for
from mcp_core.parsing import joined
from report_connector.runs.past import now
from report_connector.runs.plan import Findings
from report_connector.runs.reader import Reader
from report_connector.workbook.sheets import Cell, Column, Marked, Sheet, Style, Tone


def about_sheet(
    findings: Findings,
    reader: Reader,
    highlights: Sequence[Notice],
    warnings: Sequence[Notice],
    *,
    complete: bool,
) -> Sheet:
    whole = phrase("Yes") if complete else Marked(phrase("No: see the warnings below."), Tone.BAD)
    lines: list[tuple[str, Cell]] = [
        (phrase("Complete"), whole),
        (phrase("Begun, Moscow time"), reader.began),
        (phrase("Ended, Moscow time"), now()),
        *((phrase("Read from"), joined(worded(title), region, by=", ")) for title, region in reader.places),
        (phrase("Requests answered"), reader.answered),
        (phrase("Requests not answered"), len(reader.gaps)),
        *((phrase("Warning"), Marked(said, Tone.DOUBT)) for said in words_for(warnings, Audience.PERSON)),
        *((phrase("Finding"), said) for said in words_for(highlights, Audience.PERSON)),
        *((phrase("How to read it"), said) for said in findings.method),
    ]
    columns = [
        Column[tuple[str, Cell]](phrase("Report"), lambda line: line[0], width=26),
        Column[tuple[str, Cell]](findings.title, lambda line: line[1], Style.PROSE, width=110),
    ]
    return Sheet.of(phrase("About"), lines, columns, is_table=False, shown_first=not complete)
