"""Every captured provider reply and every PDF of the corpus, read in place."""

import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from mcp_core.testing import kinds
from mcp_core.transport.scripted import Reply

SHARED = Path(__file__).parents[4] / "shared"
KEYS = {"searxng": "SEARXNG_URL", "tavily": "TAVILY_1_API_KEY"}
HITS = {
    "searxng-ok": 3,
    "searxng-empty": 0,
    "searxng-partial": 2,
    "brave-ok": 1,
    "jina-search-ok": 2,
    "jina-search-empty": 0,
    "serper-ok": 9,
    "exa-ok": 1,
    "tavily-search-ok": 5,
    "firecrawl-search-ok": 2,
}
TEXTS = {"jina-reader-ok": "Jina AI", "tavily-extract-ok": "Jump to content", "firecrawl-scrape-ok": "Launch Week"}
FAILURES = {  # the end of a capture's name -> code, reason, whether it benches
    "bad-key": ("auth_missing", None, True),
    "spent": ("rate_limited", "credits", True),
    "rate-limit": ("rate_limited", None, True),
    "all-engines-down": ("transport_down", "engines", False),
    "json-disabled": ("permission_denied", None, False),
    "block-page": ("transport_down", "blocked", False),
    **dict.fromkeys(["bad-language", "bad-parameter", "free-plan-query"], ("bad_request", None, False)),
}


def entries(folder, wanted=lambda entry: True):
    index = SHARED / folder / "index.json"
    found = json.loads(index.read_text(encoding="utf-8")) if index.exists() else []
    return [pytest.param(entry, id=entry["file"]) for entry in found if wanted(entry)]


def words(text):
    return re.findall(r"[^\W_]+", text.lower())


@pytest.mark.parametrize("capture", entries("captures/research"))
async def test_captured_reply(research, sites, shared, keyless, capture):
    file, asked = shared / "captures/research" / capture["file"], urlsplit(capture["request"]["url"])
    name, provider = file.stem, file.stem.split("-")[0]
    sites.on("site.example", Reply(status=403))
    sites.on(r"s\.jina", {"data": [{"url": "https://a.example/"}, {"url": "https://b.example/"}]})
    sites.on(asked.hostname, Reply(file.read_bytes(), capture["status"], {"Content-Type": capture["content_type"]}))
    if provider == "firecrawl":
        sites.on("tavily", Reply(status=403))
    tools = await research(**{KEYS.get(provider, f"{provider.upper()}_API_KEY"): "http://searxng.example"})
    reads = "reader" in name or asked.path.endswith(("extract", "scrape"))
    tool, arguments = ("read_page", {"url": "https://site.example/"}) if reads else ("web_search", {"query": "x"})
    if name == "jina-rerank-ok":
        result = await tools.call(tool, **arguments)
        assert (result["reranked"], result["items"][0]["url"]) == (True, "https://a.example/")
    elif name in TEXTS:
        assert (await tools.call(tool, **arguments))["content"].startswith(TEXTS[name])
    elif name in HITS:
        result = await tools.call(tool, **arguments)
        snippets = [hit["snippet"] for hit in result["items"] if hit["title"] and "snippet" in hit]
        assert (len(result["items"]), len(snippets)) == (HITS[name], min(HITS[name], 1 if provider == "searxng" else 9))
        assert "<strong>" not in "".join(snippets)
        assert ("research.engines" in kinds(result["warnings"])) == (name == "searxng-partial")
    else:
        error = await tools.error(tool, **arguments)
        [failure] = (each for each in error["providers"] if each["provider"].startswith(provider))
        [expected] = (outcome for ending, outcome in FAILURES.items() if name.endswith(ending))
        assert (failure["code"], failure.get("reason"), "retry_after" in failure) == expected


@pytest.mark.parametrize("entry", entries("reading", lambda entry: {"pdf", "js-shell"} & set(entry["tags"])))
async def test_corpus_file(research, sites, shared, entry):
    body = (shared / "reading" / entry["file"]).read_bytes()
    sites.on("site.example", Reply(body, headers={"Content-Type": entry["content_type"]}))
    tools = await research(READ_REMOTE="false")
    reasons = {"scanned": "pdf_scanned", "garbled-text-layer": "pdf_garbled", "password": "pdf_locked"}
    if entry.get("expect") != "text":
        reason = next((reasons[tag] for tag in entry["tags"] if tag in reasons), "no_content")
        assert (await tools.error("read_page", url="https://site.example/"))["reason"] == reason
        return
    result = await tools.call("read_page", url="https://site.example/", max_chars=200_000)
    got = words(result["content"])
    assert (result.get("next_offset"), result["warnings"]) == (None, [])
    assert [snippet for snippet in entry.get("with", ()) if " ".join(words(snippet)) not in " ".join(got)] == []
    if truth := words(entry.get("text", "")):
        assert 2 * (Counter(got) & Counter(truth)).total() / (len(got) + len(truth)) > 0.88
