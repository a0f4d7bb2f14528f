import pytest

from mcp_core import Reason, RynokError, notice
from mcp_core.source import Sign
from mcp_core.testing import kinds_in
from mcp_core.transport.refusals import left_to_person

PHONE, QUERY = "Смартфон Apple iPhone 16 128 ГБ", "iphone 16 128"


async def test_without_a_browser_the_cause_leads_once_and_the_command_fails(command, wb, ozon):
    cause = notice("test.no_browser", "No browser here.")
    wb.error = RynokError("transport_down", notice("test.refused", "Refused.").then(cause), reason=Reason.NO_BROWSER)
    ozon.error = RynokError("transport_down", cause, reason=Reason.NO_BROWSER)
    code, output = await command("compare", QUERY)
    assert (code, output.startswith("Wb, Ozon: No browser here."), output.count("No browser")) == (1, True, 1)


@pytest.mark.parametrize(("on_sale", "refuses", "code"), [(False, False, 0), (False, True, 1), (True, True, 0)])
async def test_nothing_found_is_a_success_only_if_every_shop_was_heard(command, wb, ozon, on_sale, refuses, code):
    wb.sell(1, PHONE, 60_000, in_stock=on_sale)
    ozon.error = left_to_person(ozon.source, Sign.CAPTCHA) if refuses else None
    exit_code, output = await command("compare", QUERY)
    assert (exit_code, "next.captcha" in kinds_in(output), "the person" in output) == (code, refuses, False)


@pytest.mark.parametrize(
    "words",
    [
        ("compare", QUERY, "--html"),
        ("history", "show", "wb.test/1", "--html"),
        ("history", "export"),
        ("basket", "list.txt", "--out"),
    ],
)
async def test_a_file_is_replaced_only_on_request(command, wb, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    wb.sell(1, PHONE, 60_000)
    (tmp_path / "list.txt").write_text(QUERY)
    (tmp_path / "mine").write_text("my notes")
    with pytest.raises(RynokError) as raised:
        await command(*words, "mine")
    assert (raised.value.message.kind, wb.asked, (tmp_path / "mine").read_text()) == ("file.exists", [], "my notes")
    assert (await command(*words, "mine", "--overwrite"))[0] == 0
    assert b"my notes" not in (tmp_path / "mine").read_bytes()


@pytest.mark.parametrize("words", [("compare", QUERY, "--html"), ("basket", "list.txt", "--out")])
async def test_a_failed_run_replaces_nothing(command, wb, ozon, tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    wb.error = ozon.error = RynokError("timeout", "Late.")
    (tmp_path / "list.txt").write_text(QUERY)
    (tmp_path / "mine").write_text("my notes")
    assert (await command(*words, "mine", "--overwrite"))[0] == 1
    assert (tmp_path / "mine").read_text() == "my notes"


async def test_a_list_option_may_be_repeated(command, wb):
    for number, colour in enumerate(("черный", "белый", "синий"), 1):
        wb.sell(number, f"{PHONE} {colour}", 60_000 + number)
    _, output = await command("compare", QUERY, "--exclude", "черный", "--exclude", "белый")
    assert "60 003 ₽" in output.splitlines()[0]


@pytest.mark.parametrize("words", ["черный; белый", "черный,белый", "черный, белый, 1,5 м"])
async def test_excluded_words_are_split_as_a_shopper_means_them(command, start, wb, words):
    for number, colour in enumerate(("черный", "белый", "синий"), 1):
        wb.sell(number, f"{PHONE} {colour}", 60_000 + number)
    _, output = await command("compare", QUERY, "--exclude", words)
    assert "60 003 ₽" in output.splitlines()[0]
    result = await (await start()).call("compare_prices", query=QUERY, exclude=words)
    assert result["cheapest"]["price"] == 60_003
