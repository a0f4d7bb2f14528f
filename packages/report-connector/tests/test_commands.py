import json
from pathlib import Path

import pytest

from marketplace_connector.cli.main import run_command
from mcp_core import RynokError
from mcp_core.demo.niche import NICHE, OZON_SELLER_LINK
from mcp_core.environment.home import state_folder
from mcp_core.testing import kinds


@pytest.mark.parametrize(
    ("words", "warnings"),
    [
        *(([kind], set()) for kind in ("positions", "prices", "assortment", "reviews", "niche")),
        (["assortment", OZON_SELLER_LINK], set()),
        (["niche", NICHE, "--source", "ozon"], {"niche.card_prices", "niche.no_sellers"}),
    ],
)
def test_the_demo_writes_a_workbook_and_stores_nothing(words, warnings, capsys, read):
    assert run_command(["report", *words, "--demo", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert len(next(iter(read(result).values()))) >= 3
    assert {"sample_data", *warnings} <= set(kinds(result["warnings"]))
    assert [path.name for path in state_folder().iterdir()] == ["reports"]


async def test_positions_from_two_files(command, wb, read):
    wb.sell(10001)
    wb.rank("термос 1,5 л", 10, {4: 10001})
    wb.rank("кружка", 10, {6: 10001})
    Path("товары.csv").write_text("Артикул;Магазин\r\n10001;ВБ\r\n", "utf-8-sig")
    Path("ключи.txt").write_text("Кружка\r\n\r\nкружка\r\n", "utf-8-sig")
    files = "--file", "товары.csv", "--keywords-file", "ключи.txt"
    _, output = await command("report", "positions", *files, "--keywords", "термос 1,5 л, кружка", "--json")
    assert [row["Position"] for row in read(json.loads(output))["Positions"]] == [4, 6]
    with pytest.raises(RynokError):
        await command("report", "prices", "--file", "товары.csv", "--recommended", 5)


async def test_a_saved_report_at_the_terminal(command, wb):
    link = wb.sell(1, 900, "Кружка [bold]\x1b[2J")
    _, output = await command("report", "prices", link, "--recommended", 1000, "--save-as", "Мои цены")
    assert "[bold]" in output
    assert "\x1b" not in output
    assert "Мои цены" in (await command("report", "list"))[1]
    assert ".xlsx" in (await command("report", "run", "Мои", "цены"))[1]
    assert "Мои цены" not in (await command("report", "remove", "Мои цены"))[1]
