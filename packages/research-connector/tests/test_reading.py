import asyncio
import json

import pytest

from mcp_core.exchange import ConnectionFault
from mcp_core.notices import as_notice
from mcp_core.state.workers import WorkerDied, Workers
from mcp_core.testing import kinds, notice_of
from mcp_core.transport.scripted import Reply
from research_connector.failures import blocked
from research_connector.read.chain import THIN
from research_connector.read.extract.worker import extract

pytestmark = pytest.mark.usefixtures("keyless")

URL = "https://site.example/docs/page"
SITE = "^https://site.example"
SHELL = '<div id="app"></div><noscript>You need to enable JavaScript to run this app.</noscript><script></script>'
REMOTES = {
    "CRAWL4AI_URL": "http://crawl.lan:11235",
    "CRAWL4AI_API_TOKEN": "crawl-secret",
    "TAVILY_1_API_KEY": "first-secret",
    "TAVILY_2_API_KEY": "second-secret",
}


def jina(content, **more):
    return {"code": 200, "data": {"content": content, **more}}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251", "koi8-r"])
async def test_one_get_gives_markdown_with_tables_code_and_links(research, sites, page, prose, encoding):
    body = f"""<nav><a href="/">Главная</a></nav><article><p>{prose} <a href="types">Типы</a></p>
        <table><tr><th>Тип</th><th>Предел</th></tr><tr><td>K</td><td>1300</td></tr></table>
        <pre><code>read_volts()\n    * 2</code></pre><p>{prose[:200]}</p></article>"""
    sites.on(SITE, page(body, encoding=encoding))
    result = await (await research()).call("read_page", url=" site.example/docs/page ")
    assert (result["url"], result["title"], result["reader"]) == (URL, "Термопары", "direct")
    for part in (prose[:100], "[Типы](https://site.example/docs/types)", "| K | 1300 |", "```\nread_volts()\n    * 2"):
        assert part in result["content"]
    assert "Главная" not in result["content"]
    assert len(sites.requests) == 1


@pytest.mark.parametrize(
    ("kind", "text", "encoding"),
    [
        ("application/json", '{"a": "<b>Just a moment</b>"}', "utf-8"),
        ("text/html", '{"a":  1}', "utf-8"),
        ("text/markdown", "# Заголовок\r\n\n  *как есть*  ", "utf-8-sig"),
        ("text/plain; charset=windows-1251", "товар;цена\nчайник электрический;1500\n", "cp1251"),
        ("application/octet-stream", "plain words", "utf-16"),
    ],
)
async def test_text_and_json_pass_through(research, sites, kind, text, encoding):
    sites.on(SITE, Reply(text.encode(encoding), headers={"Content-Type": kind}))
    assert (await (await research()).call("read_page", url=URL))["content"] == text


@pytest.mark.parametrize("body", ["<html><body><h1>Часы</h1><p>С 9 до 18.</p></body></html>", "<p>С 9 до 18.</p>"])
async def test_a_short_page_without_scripts_is_returned_as_it_is(research, sites, body):
    sites.on(SITE, Reply(body, headers={"Content-Type": "application/pdf"}))
    result = await (await research()).call("read_page", url=f"{URL}.pdf")
    assert result["content"].endswith("С 9 до 18.")
    assert (result["warnings"], len(sites.requests)) == ([], 1)


async def test_the_best_thin_answer_is_kept_and_labelled(research, sites, page):
    sites.on(SITE, page("<p>Магазин открыт с 9 до 18 часов, без выходных.</p><script></script>"))
    sites.on("r.jina.ai", jina("Магазин"))
    result = await (await research()).call("read_page", url=URL)
    assert (result["reader"], result["content"]) == ("direct", "Магазин открыт с 9 до 18 часов, без выходных.")
    assert kinds(result["warnings"]) == ["research.thin"]


async def test_a_thin_page_keeps_its_table_and_a_menu_alone_is_no_content(research, sites, page):
    menu = '<nav><a href="/">Главная</a> <a href="http://[">Каталог</a></nav><script></script>'
    table = "<table><tr><td>Телефон</td><td>123</td></tr><tr><td>Адрес</td><td>Тверь</td></tr></table>"
    sites.on(SITE, page(menu), page(f"{menu}<table><tr><td>{table}</td></tr></table>"))
    tools = await research(READ_REMOTE="false")
    assert (await tools.error("read_page", url=URL))["reason"] == "no_content"
    assert (await tools.call("read_page", url=URL))["content"] == "| Телефон | 123 |\n| --- | --- |\n| Адрес | Тверь |"


async def test_the_threshold_is_a_setting(research, sites, page):
    sites.on(SITE, page("<p>Магазин открыт с 9 до 18 часов.</p><script></script>"))
    await (await research(FALLBACK_MIN_CHARS="20")).call("read_page", url=URL)
    assert len(sites.requests) == 1


async def test_readers_go_in_order_and_spent_ones_are_benched(research, sites, page, prose):
    sites.on(SITE, page(SHELL))
    sites.on("r.jina.ai", Reply({"code": 402}, 402))
    sites.on("crawl.lan", {"markdown": "[a](https://example.com/" + "a" * 500 + ")"})
    sites.on("tavily", Reply({}, 432), {"failed_results": [{"error": "no"}]})
    sites.on("firecrawl", {"success": True, "data": {"markdown": prose, "metadata": {"statusCode": 200, "title": "T"}}})
    tools = await research(**REMOTES)
    result = await tools.call("read_page", url=f"{URL}%2Fa")
    assert (result["reader"], result["title"], result["content"]) == ("firecrawl", "T", prose)
    hosts = ["site.example", "r.jina.ai", "crawl.lan", "api.tavily.com", "api.tavily.com", "api.firecrawl.dev"]
    assert [request.host for request in sites.requests] == hosts
    assert json.loads(sites.requests[2].body)["url"] == f"{URL}%252Fa"
    assert json.loads(sites.requests[-1].body)["timeout"] < 20_000
    await tools.call("read_page", url=URL)
    keys = [request.headers["Authorization"] for request in sites.asked("tavily")]
    assert keys == ["Bearer first-secret", "Bearer second-secret", "Bearer second-secret"]
    assert len(sites.asked("r.jina.ai")) == 1


@pytest.mark.parametrize(
    ("route", "reply"),
    [
        ("r.jina.ai", jina("word " * 400, warning="Target URL returned error 403: Forbidden")),
        ("r.jina.ai", jina("word " * 400, warning="This page maybe requiring CAPTCHA")),
        ("r.jina.ai", "Title: x\nWarning: Target URL returned error 503\nMarkdown Content:\n" + "word " * 400),
        ("r.jina.ai", {"code": 451, "data": None}),
        ("r.jina.ai", {"code": 200, "data": {"text": "renamed"}}),
        ("tavily", {"results": [{"raw_content": "Verifying you are human. " * 30}]}),
        ("crawl.lan", {"markdown": "# Доступ ограничен\n" + "слово " * 100}),
        ("firecrawl", {"success": True, "data": {"markdown": "word " * 400, "metadata": {"statusCode": 403}}}),
        ("firecrawl", {"success": False, "code": "SCRAPE_DNS_RESOLUTION_ERROR"}),
    ],
)
async def test_a_block_page_is_never_content(research, sites, page, route, reply):
    sites.on(SITE, page(f"<p>{'Wait for it. ' * 50}</p>", title="Just a moment..."))
    sites.on(route, reply)
    error = await (await research(**REMOTES)).error("read_page", url=URL)
    assert (error["code"], error["reason"], len(error["providers"])) == ("transport_down", "blocked", 6)
    assert not any("retry_after" in failure for failure in error["providers"])


@pytest.mark.parametrize("body", ["Wait just a moment: a captcha is a test. " * 12, "Verifying you are human. " * 80])
async def test_an_article_about_block_pages_is_content(research, sites, page, body):
    sites.on(SITE, page(f"<p>{body}</p>"))
    assert (await (await research()).call("read_page", url=URL))["content"] == body.strip()


@pytest.mark.parametrize(
    ("reply", "code", "reason", "requests"),
    [
        (Reply("gone", 404), "not_found", None, 1),
        (Reply(b"PK\x03\x04\0", headers={"Content-Type": "application/zip"}), "bad_request", "unsupported_type", 1),
        (Reply("slow down", 429), "rate_limited", None, 4),
        (Reply("no", 403), "transport_down", "blocked", 4),
        (Reply("oops", 500), "transport_down", "server_error", 5),
        (ConnectionFault("site.example", "reset"), "transport_down", "connection", 5),
        (Reply(f"<html><body>{SHELL}</body></html>"), "transport_down", "no_content", 4),
        (Reply("", headers={"Content-Type": "text/html"}), "transport_down", "no_content", 4),
    ],
)
async def test_a_failure_is_named_and_holds_up_no_other_page(research, sites, page, reply, code, reason, requests):
    sites.on(SITE, reply)
    tools = await research()
    error = await tools.error("read_page", url=URL)
    assert (error["code"], error.get("reason"), len(sites.requests)) == (code, reason, requests)
    sites.on(SITE, page())
    assert (await tools.call("read_page", url=URL))["reader"] == "direct"


@pytest.mark.parametrize("fault", [TimeoutError, WorkerDied, RecursionError])
async def test_a_failed_extraction_moves_on(research, sites, page, prose, monkeypatch, fault):
    async def run(*arguments, **options):
        raise fault

    monkeypatch.setattr(Workers, "run", run)
    sites.on(SITE, page())
    sites.on("r.jina.ai", f"Title: Термопары\nMarkdown Content:\n{prose}")
    result = await (await research()).call("read_page", url=URL)
    assert (result["reader"], result["title"]) == ("jina", "Термопары")


async def test_long_text_is_paged_from_cache_with_nothing_lost(research, sites):
    text = "".join(f"строка {number} 🙂\n" for number in range(400)) + "x" * 3000
    sites.on(SITE, Reply(text, headers={"Content-Type": "text/plain"}))
    tools, parts, offset = await research(), [], 0
    while offset is not None:
        result = await tools.call("read_page", url=URL, offset=offset, max_chars=1000)
        parts.append(result["content"])
        offset = result.get("next_offset")
    assert ("".join(parts), max(map(len, parts)), len(sites.requests)) == (text, 1000, 1)
    assert parts[0].endswith("\n")
    past = notice_of((await tools.error("read_page", url=URL, offset=len(text) + 1))["message"])
    assert (past.subject, past.kind) == ("offset", "research.past_end")
    assert kinds((await (await research()).call("read_page", url=URL, offset=5))["warnings"]) == ["research.read_anew"]


async def test_pages_are_read_at_once_each_with_its_outcome(research, sites, page):
    together = asyncio.Barrier(17)

    async def meet(request):
        await together.wait()
        return page()

    sites.on(SITE, meet)
    sites.on("/slow", lambda request: asyncio.Event().wait())
    urls = [*(f"{URL}/{number}" for number in range(17)), f"{URL}/0", f"{URL}/slow", "file:///notes.txt"]
    tools = await research(RESEARCH_TIMEOUT="2")
    items = (await tools.call("read_pages", urls=urls))["items"]
    assert [item["url"] for item in items] == urls
    assert [item["ok"] or item["error"]["code"] for item in items] == [True] * 18 + ["timeout", "bad_request"]
    rest = await tools.call("read_page", url=urls[1], offset=items[1]["next_offset"])
    assert len(items[1]["content"] + rest["content"]) == rest["total_chars"]
    assert len(sites.requests) == 18


@pytest.mark.parametrize("count", [0, 21])
async def test_a_batch_holds_one_to_twenty(research, sites, count):
    error = await (await research()).error("read_pages", urls=[f"{URL}/{number}" for number in range(count)])
    assert (error["code"], sites.requests) == ("bad_request", [])


async def test_extraction_runs_in_workers(research, sites, page, prose, real_workers):
    sites.on(SITE, page())
    assert (await (await research()).call("read_page", url=URL))["content"] == prose.strip()


async def test_a_notice_comes_back_from_a_worker_whole(research, real_workers):
    call, said = (await research()).runtime.begin(), blocked().next_step.about("site").then(THIN)
    assert await extract(call, as_notice, said) == said


async def test_a_bug_of_ours_is_not_blamed_on_the_site(research, sites):
    sites.on(SITE, KeyError("bug"))
    error = await (await research()).error("read_page", url=URL)
    assert (error["reason"], kinds([error["message"], error["next_step"]])) == (
        "internal",
        ["research.internal", "next.report"],
    )
