import io
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from stdio_process import script

from marketplace_connector.cli.main import run_command
from mcp_core.demo.goods import SHELVES
from mcp_core.testing import kinds_in


@pytest.fixture
def run(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setattr("logging.root.handlers", [])

    def run(*arguments, code=0):
        assert run_command(arguments) == code
        return "".join(capsys.readouterr()).replace("\u00a0", " ")

    return run


def test_the_readmes_first_command_in_a_pipe_of_another_code_page():
    command = [script("marketplace-mcp"), "compare", "--demo", "iphone 16 128"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1251"}, check=True)
    shown = done.stdout.decode().replace("\u00a0", " ")
    assert "SAMPLE DATA  Cheapest «iphone 16 128»: 62 900 ₽ at Wildberries" in shown
    assert "https://market.yandex.ru/card/x/" in shown
    assert all(trap in shown for trap in ("accessory", "replica", "variant", "used", "sold out"))
    assert done.stderr == b""
    assert list(Path(os.environ["RYNOK_HOME"]).iterdir()) == []


def test_every_demo_shelf_has_a_winner_that_is_not_its_cheapest_row(run):
    results = [json.loads(run("compare", "--demo", "--json", shelf.example)) for shelf in SHELVES]
    assert [result["cheapest"]["price"] for result in results] == [62_900, 59_990, 690, 4999]
    assert all(result["complete"] and result["sample_data"] for result in results)
    assert all(result["excluded"][0]["example"] for result in results)


def test_compare_options(run):
    assert "61 890 ₽ card at Ozon" in run("compare", "--demo", "iphone", "16", "128", "--perks", "ozon_card")
    assert "2 090 ₽/kg" in run("compare", "--demo", "кофе lavazza oro в зернах", "--rank-by", "unit_price")
    assert "less than at your link" in run("compare", "--demo", "wildberries.ru/catalog/900000000027/detail.aspx")
    assert "Nearest" in run("compare", "--demo", "iphone 16 512", "--show-excluded")
    assert "iphone 16 128" in run("compare", "--demo", "чайник")


def test_a_comparison_that_nobody_answered_fails_and_says_why(run):
    shown = run("compare", "rtx 5070", "--sources", "ozon", code=1)
    assert "next.get_chrome" in kinds_in(shown)


def test_search_and_card(run):
    assert "61 890 ₽ card" in run("search", "ozon", "iphone", "--demo")
    assert "Nothing found" in run("search", "wb", "чайник", "--demo")
    row = json.loads(run("search", "yandex", "rtx", "--demo", "--json"))["items"][0]
    assert "59 990 ₽" in run("card", row["url"], "--demo")
    assert json.loads(run("card", row["id"], "--source", "yandex", "--demo", "--json"))["price"] == 59_990


def test_search_and_card_show_the_delivery_and_the_sellers_rating(run):
    row = json.loads(run("search", "wb", "iphone", "--demo", "--json"))["items"][0]
    for command in (["search", "wb", "iphone", "--limit", "1"], ["card", row["url"]]):
        shown = run(*command, "--demo")
        assert f"delivery in {row['delivery_days']} days" in shown
        assert re.search(rf"(?i)seller\D+{row['seller_rating']}", shown)


def test_search_takes_its_options_and_its_help_says_which_shop_has_which(run, capsys):
    options = "--sort", "price_desc", "--price-min", "60000", "--price-max", "90000", "--limit", "2", "--city", "спб"
    prices = [row["price"] for row in json.loads(run("search", "wb", "iphone", "--demo", "--json", *options))["items"]]
    assert 90_000 >= prices[0] >= prices[1] >= 60_000
    assert "search.no_such_sort" in kinds_in(run("search", "detmir", "лего", "--demo", "--sort", "rating", code=1))
    with pytest.raises(SystemExit):
        run("search", "--help")
    lines = {line.split()[0]: line for line in capsys.readouterr().out.splitlines() if line.strip()}
    assert "price_asc" in lines["wb"]
    assert "rating" not in lines["detmir"]


def test_call_prints_a_result_or_an_error_as_json(run, monkeypatch):
    assert json.loads(run("--demo", "call", "wb_search", '{"query": "lego", "limit": 1}'))["total"] == 2
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO('{"query": "лего"}'.encode("utf-16"))))
    assert json.loads(run("--demo", "call", "detmir_search", "-"))["total"] == 2
    for arguments in (["wb_search"], ["wb_search", "{query: 1}"], ["wb_search", "[]"], ["no_such_tool"]):
        assert json.loads(run("--demo", "call", *arguments, code=1))["code"] == "bad_request"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_call_takes_pairs_and_a_file_as_powershell_saves_it(run, encoding):
    Path("мои данные.json").write_text('{"query": "лего",\r\n "limit": 1}', encoding)

    def rows(*arguments):
        return json.loads(run("--demo", "call", "detmir_search", *arguments))["items"]

    assert rows("@мои данные.json") == rows("query=лего", "limit=1") != []
    assert len(rows("limit=2", "@мои данные.json")) == 2


def test_a_repeated_name_makes_a_list_and_bad_arguments_are_named(run):
    compared = json.loads(run("--demo", "call", "compare_prices", "query=iphone 16 128", "sources=wb", "sources=ozon"))
    assert {row["source"] for row in compared["items"]} == {"wb", "ozon"}
    Path("ansi.json").write_text('{"query": "лего"}', "cp1251")
    for word, told in (("@ansi.json", "call.not_unicode"), ("@gone", "call.no_file"), ("лего", "call.bad_json")):
        assert told in kinds_in(json.loads(run("--demo", "call", "wb_search", word, code=1))["message"])


def test_tools_and_resume(run):
    assert "compare_prices" in run("--sources", "wb", "tools")
    assert len(json.loads(run("--compact", "tools", "--json"))) == 12
    assert "No pause" in run("resume", "Озон")
    assert "unknown_source" in kinds_in(run("resume", "ebay", code=1))


def test_ordinary_failures_have_no_traceback(run, monkeypatch):
    assert run("card", "ftp://elsewhere.test/1", code=1).startswith("product: ")
    monkeypatch.setenv("WB_TIMEOUT", "soon")
    assert run("tools", code=1).startswith("WB_TIMEOUT: ")
    done = subprocess.run([script("marketplace-mcp")], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout, done.stderr.splitlines()[-1][:25]) == (1, "", "Cannot start. WB_TIMEOUT:")
