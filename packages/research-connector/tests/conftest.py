"""No name is really resolved here. The addresses below go only to the scripted transport, which dials nothing."""

import os
from unittest.mock import patch

import pytest

from mcp_core.state.workers import Workers
from mcp_core.transport.scripted import Reply
from research_connector import connector, failures

PUBLIC = "93.184.216.34"
PROSE = "Термопара измеряет температуру по разности потенциалов двух металлов, и потому работает без питания. "


@pytest.fixture(autouse=True)
def unconfigured(sealed, tmp_path, monkeypatch):
    """A `.env` file writes to the environment, so that is put back afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(failures, "BACKOFF", 0)
    with patch.dict(os.environ):
        for name in [name for name in os.environ if name.startswith(("SEARXNG_", "CRAWL4AI_", "FALLBACK_"))]:
            del os.environ[name]
        yield


@pytest.fixture(autouse=True)
def inline_extraction(request, monkeypatch):
    """Starting a worker for each test would be slow."""

    async def run(self, function, *arguments, seconds, imports):
        return function(*arguments)

    if "real_workers" not in request.fixturenames:
        monkeypatch.setattr(Workers, "run", run)


@pytest.fixture
def real_workers():
    """Ask for this to extract in worker processes, as the server does."""


@pytest.fixture
def keyless(unconfigured):
    """Switches on every remote reader that needs no key."""
    os.environ["READ_KEYLESS"] = "jina,tavily-1,firecrawl"


@pytest.fixture
def names():
    """What the resolver answers; any other name is public."""
    return {}


@pytest.fixture
def research(serve, sites, names):
    """`tools = await research(EXA_API_KEY="...")`"""

    async def resolver(host):
        answer = names.get(host, [PUBLIC])
        return answer() if callable(answer) else answer

    async def start(**settings):
        os.environ.update({"READ_RENDER": "false", **settings})
        return await serve(lambda: connector(resolver), transport=sites)

    return start


@pytest.fixture
def prose():
    return PROSE * 8


@pytest.fixture
def page(prose):
    def reply(body=f"<p>{prose}</p>", title="Термопары", status=200, encoding="utf-8"):
        markup = f"<html><head><title>{title}</title></head><body>{body}</body></html>"
        return Reply(markup.encode(encoding), status, {"Content-Type": "text/html"})

    return reply
