import csv
import json
import time
import zipfile
from pathlib import Path

import openpyxl
import pytest

from mcp_core import RynokError
from mcp_core.runtime.call import Caller
from mcp_core.testing import kind

SELLER = "https://www.wildberries.ru/seller/5"
TITLES = ['=HYPERLINK("https://a.test","x")', "{=1+1}", "+7 900", "@all", "007", "<r><t>a</t><x></r>", "https://a.test"]


@pytest.fixture
def shop(wb):
    for article, title in enumerate(TITLES, 1):
        wb.sell(article, 99.5, title, brand=title, supplier="../../Лавка")
        wb.shop.append(article)


async def test_a_real_workbook_in_which_text_stays_text(tools, shop, wb):
    path = Path((await tools.call("report_assortment", seller=SELLER))["file"])
    assert list(path.parent.iterdir()) == [path]
    assert path.parent == tools.runtime.settings.state_folder / "reports"
    sheet = openpyxl.load_workbook(path).active
    for column in ("A", "C"):
        assert [(cell.value.strip(), cell.data_type) for cell in sheet[column][1:]] == [(each, "s") for each in TITLES]
    assert [cell.hyperlink.target for cell in sheet["A"][1:]] == list(map(wb.link, wb.shop))
    assert not any(cell.hyperlink for cell in sheet["C"])
    assert (sheet["E2"].value, sheet["E2"].number_format) == (99.5, "#,##0.00")
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("B2", "A1:E8")


async def test_csv_on_request(tools, shop, wb):
    result = await tools.call("report_assortment", seller=SELLER, csv=True)
    with Path(result["file"]).open(encoding="utf-8-sig", newline="") as file:
        first = next(csv.DictReader(file, delimiter=";"))
    assert (first["Product"], first["Link"], first["Price"]) == (f"'{TITLES[0]}", wb.link(1), "99,5")
    assert "Requests answered;1" in Path(result["other_files"][-1]).read_text("utf-8-sig")


async def test_nothing_is_overwritten(tools, shop):
    first = Path((await tools.call("report_assortment", seller=SELLER))["file"])
    first.write_text("my notes")
    assert Path((await tools.call("report_assortment", seller=SELLER))["file"]) != first
    assert first.read_text() == "my notes"


async def test_a_chart_where_it_helps(tools, wb):
    wb.rank("кружка", 30, {})
    with zipfile.ZipFile((await tools.call("report_niche", query="кружка"))["file"]) as book:
        assert "'Price bands'!$C$2" in book.read("xl/charts/chart1.xml").decode()


async def test_an_incomplete_workbook_opens_on_its_warnings(tools, wb, sites, too_many_requests):
    wb.shop = list(range(1, 151))
    sites.on("page=2", too_many_requests)
    sheet = openpyxl.load_workbook((await tools.call("report_assortment", seller=SELLER))["file"]).active
    lines = list(sheet.values)
    assert sheet.title == "About"
    assert {("Read from", "Wildberries, Москва"), ("Requests not answered", 1)} <= set(lines)


async def test_the_result_stays_under_3_kb(tools, wb):
    sizes = [{"price": {"product": 100}, "name": "M", "optionId": 1}]
    for article in range(1, 301):
        wb.sell(article, 100, "Щ" * 300, supplier="Ю" * 300, **{"sizes": sizes} if article % 2 else {})
    products = [{"product": f"{wb.link(article)}?size=9", "recommended": 500} for article in range(1, 301)]
    result = await tools.call("report_prices", products=products)
    assert len(json.dumps(result, ensure_ascii=False).encode()) < 3000
    assert kind(result["warnings"][-1]) == "report.more_warnings"
    assert result["summary"]["findings"]


async def test_keys_share_nothing(tools, wb):
    async def call(key, tool, **arguments):
        return await tools.runtime.call(tools.runtime.operation(tool), arguments, Caller(key_id=key * 64))

    first = await call("a", "report_prices", products=[wb.sell(1, 100)], save_as="Мои")
    second = await call("b", "report_prices", products=[wb.sell(1, 200)])
    assert first.file.startswith("rynok://reports/")
    assert second.summary.figures["changed"] == 0
    assert (await call("b", "report_saved")).items == []
    with pytest.raises(RynokError):
        await call("b", "report_saved", remove="Мои")
    assert len({path.parent for path in tools.runtime.settings.state_folder.rglob("*.xlsx")}) == 2


async def test_a_folder_that_cannot_be_written(tools, shop):
    (tools.runtime.settings.state_folder / "reports").touch()
    assert (await tools.error("report_assortment", seller=SELLER))["reason"] == "storage"


async def test_what_a_killed_writer_left_is_cleared(tools, shop, later):
    folder = tools.runtime.settings.state_folder / "reports"
    for name in (draft := f".draft-{time.time():.0f}-x", ".mine"):
        (folder / name).mkdir(parents=True)
    await tools.call("report_assortment", seller=SELLER)
    assert (folder / draft).exists()  # another process may be writing there
    later(24)
    await tools.call("report_assortment", seller=SELLER)
    assert [path.name for path in folder.glob(".*")] == [".mine"]


async def test_the_addresses_of_csv_files_fit_too(tools, wb, monkeypatch):
    monkeypatch.setattr("report_connector.reports.niche.sheets.phrase", lambda text: f"Лист {text}"[:20] + "я" * 10)
    wb.sell(100_001, brand="Taigo", supplier="Лавка")
    wb.rank(query := "保温杯" * 20, 5, {})
    arguments = {"query": query, "csv": True}
    report = await tools.runtime.call(tools.runtime.operation("report_niche"), arguments, Caller(key_id="a" * 64))
    assert len(report.as_json().encode()) < 3000


async def test_a_title_cut_in_the_middle_of_an_emoji(tools, wb, sites, read):
    wb.sell(1, 100, "Кружка \ud83d")
    sites.on("u-catalog", json.dumps({"products": [wb.goods[1]], "total": 1}))
    assert read(await tools.call("report_assortment", seller=SELLER))["Products"][0]["Price"] == 100
