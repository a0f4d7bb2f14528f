import io
import zipfile

import pytest


def archive(**parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251", "cp866"])
@pytest.mark.parametrize("header", ["", "Товар;Количество\r\n", "ТОВАР;КОЛ-ВО\r\n"])
def test_russian_reads_alike_in_each_encoding(read, header, encoding):
    assert read(f"{header}кофе lavazza;2\r\nмолоко;3\r\n", encoding=encoding) == [("кофе lavazza", 2), ("молоко", 3)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1251"])
@pytest.mark.parametrize("name", ["iphone 16 128 ГБ", "№3", "чай", "ЧАЙ", "«Lavazza»", "rtx 5070 — MSI", "Levi’s 501"])
def test_a_very_short_list(read, name, encoding):
    assert read(f"{name};2", encoding=encoding) == [(name, 2)]


@pytest.mark.parametrize("name", ["iphone 16 128 ГБ", "хлеб", "Lavazza 1 кг"])
@pytest.mark.parametrize(("saved", "opened"), [("cp866", "cp1251"), ("cp1251", "cp866"), ("cp1251", "utf-8")])
def test_a_garbled_name_is_not_searched(refusal, name, saved, opened):
    garbled = f"Чай {name};2".encode(saved).decode(opened, "replace")
    assert refusal(garbled) == ("list.garbled", 1)


@pytest.mark.parametrize(("name", "encoding"), [("хлеб", "cp866"), ("fairy 900 мл", "cp866")])
def test_too_little_text_to_tell_the_encoding_is_refused(refusal, name, encoding):
    assert refusal(f"{name};2", encoding=encoding) == ("list.garbled", 1)


@pytest.mark.parametrize(
    ("content", "suffix", "kind"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".XLS", "format"),
        (archive(mimetype="application/vnd.oasis.opendocument.spreadsheet"), ".ods", "format"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xlsx", "old_office"),
        (archive(document="text"), ".docx", "not_a_list"),
        ("<html><table><tr><td>чай", ".csv", "not_a_list"),
        ('[{"query": "чай"}]', ".json", "not_a_list"),
        ("{\\rtf1 tea}", ".txt", "not_a_list"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", ".png", "not_a_list"),
    ],
)
def test_other_formats_are_refused(refusal, content, suffix, kind):
    assert refusal(content, suffix) == (f"list.{kind}", None)
