import pytest

from compare_connector.basket.lists import read_list
from mcp_core import RynokError


@pytest.fixture
def load(tmp_path):
    def run(content, suffix=".csv", encoding="utf-8"):
        path = tmp_path / f"list{suffix}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_list(path)

    return run


@pytest.fixture
def read(load):
    return lambda *file, **options: [(line.query, line.quantity) for line in load(*file, **options).lines]


@pytest.fixture
def warned(load):
    return lambda *file: {warning.kind: warning.params for warning in load(*file).warnings}


@pytest.fixture
def refusal(load):
    def run(*file, **options):
        with pytest.raises(RynokError) as raised:
            load(*file, **options)
        assert raised.value.code == "bad_request"
        return raised.value.message.kind, raised.value.message.params.get("line")

    return run
