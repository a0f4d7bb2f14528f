import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from marketplace_connector.setup.env_text import put
from marketplace_connector.setup.saved_settings import save
from mcp_core import RynokError


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("", "1", "A='1'\n"),
        ("# A=0\r\nB=2", "1", "# A=0\r\nB=2\r\nA='1'\r\n"),
        ("\nexport a = x#y  # моё\r\nB=2\r\n", "1", "\nexport a ='1'  # моё\r\nB=2\r\n"),
        ("A='x # y' # why\n", "1", "A='1' # why\n"),
        ("A= # why\n", "1", "A='1' # why\n"),
        ('B="x\nA=inside"\nA=0\nA="two\nlines"\n', "1", "B=\"x\nA=inside\"\nA='1'\n"),
        ('B="C:\\dir\\"\nA=0\nC="x"\n', "1", 'B="C:\\dir\\"\nA=\'1\'\nC="x"\n'),
        ("B=2\n\nA=0 # why\nC=3\n", "", "B=2\n\n# why\nC=3\n"),
    ],
)
def test_only_the_value_changes(before, value, after):
    assert put(before, "A", value) == after


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(st.text("aУфё '\"\\#$={}C:", min_size=1).map(str.strip).filter(bool))
def test_any_value_is_read_back_and_stays_on_its_line(file, saved, value):
    file.write_text("RYNOK_CITY=x\nWB_MIN_GAP=7\n")
    save("RYNOK_CITY", value)
    assert saved() == {"RYNOK_CITY": value, "WB_MIN_GAP": "7"}


def test_a_line_break_is_refused():
    with pytest.raises(RynokError):
        put("", "A", "1\nB=2")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_a_file_from_notepad_keeps_its_words_and_becomes_private(file, encoding):
    file.write_bytes("RYNOK_CITY=Казань\r\n# мой город\r\n".encode(encoding))
    save("RYNOK_CITY", "Уфа")
    assert file.read_bytes().decode("utf-8-sig") == "RYNOK_CITY='Уфа'\r\n# мой город\r\n"
    assert (file.stat().st_mode & 0o777, list(file.parent.iterdir())) == (0o600, [file])
