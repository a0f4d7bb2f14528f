import asyncio
import json

import pytest

from mcp_core.exchange import ConnectionFault
from mcp_core.testing import kind, kinds, notice_of
from mcp_core.transport.scripted import Reply

KEYS = {
    "searxng": {"SEARXNG_URL": "http://searx.lan:8080/"},
    "brave": {"BRAVE_API_KEY": "brave-secret"},
    "jina": {"JINA_API_KEY": "jina-secret"},
    "serper": {"SERPER_API_KEY": "serper-secret"},
    "exa": {"EXA_API_KEY": "exa-secret"},
}
ALL = {name: value for keys in KEYS.values() for name, value in keys.items()}
ROUTES = {"searxng": "searx.lan", "jina": r"s\.jina"}


def answer(provider, *urls, snippet="words"):
    def rows(link, about):
        return [{link: url, "title": f"{provider} title", about: snippet} for url in urls]

    return {
        "searxng": {"results": rows("url", "content"), "unresponsive_engines": []},
        "brave": {"type": "search", "web": {"results": rows("url", "description")}},
        "jina": {"code": 200, "data": rows("url", "description")},
        "serper": {"organic": rows("link", "snippet")},
        "exa": {"results": [{"url": url, "highlights": [snippet]} for url in urls]},
        "tavily": {"results": rows("url", "content")},
        "firecrawl": {"data": {"web": rows("url", "description")}},
    }[provider]


def finds(sites, provider, *urls, **options):
    sites.on(ROUTES.get(provider, provider), answer(provider, *urls, **options))


def sent(sites, pattern):
    return json.loads(sites.asked(pattern)[-1].body)


def urls(result):
    return [hit["url"] for hit in result["items"]]


async def test_all_providers_run_at_once_and_each_gets_its_own_spelling(research, sites):
    together = asyncio.Barrier(5)
    for name in KEYS:

        async def meet(request, name=name):
            await together.wait()
            return answer(name, f"https://{name}.example/")

        sites.on(ROUTES.get(name, name), meet)
    tools = await research(**ALL, SEARCH_RERANK_ENABLED="false")
    result = await tools.call("web_search", query="!w термопара", language="ru_RU", limit=50)
    assert result["answered"] == [hit["provider"] for hit in result["items"]] == list(KEYS)
    searxng, brave, jina = (sites.asked(name)[0] for name in ("searx", "brave", "jina"))
    assert searxng.url.startswith("http://searx.lan:8080/search?")
    assert searxng.params == {"format": "json", "q": '"!w" термопара', "language": "ru"}
    assert brave.params.items() >= {"count": "20", "search_lang": "ru", "text_decorations": "false"}.items()
    assert brave.headers["X-Subscription-Token"] == "brave-secret"
    assert (jina.headers["X-Respond-With"], sent(sites, "jina")["num"]) == ("no-content", 20)
    assert sent(sites, "serper")["hl"] == "ru"
    assert sent(sites, "exa.ai")["contents"]["highlights"]
    assert [(each.subject, each.kind) for each in map(notice_of, result["warnings"])] == [
        ("exa", "research.any_language")
    ]


async def test_freshness_reaches_those_that_know_it_and_jina_is_left_out(research, sites):
    for name in KEYS:
        finds(sites, name)
    result = await (await research(**ALL)).call("web_search", query="news", freshness="week", language="zh")
    assert (result["items"], result["answered"]) == ([], ["searxng", "brave", "serper", "exa"])
    assert sites.asked("searx")[0].params["time_range"] == "week"
    assert sites.asked("brave")[0].params["freshness"] == "pw"
    assert "search_lang" not in sites.asked("brave")[0].params
    assert sent(sites, "serper")["tbs"] == "qdr:w"
    assert sent(sites, "exa.ai")["startPublishedDate"].endswith("Z")


async def test_jina_alone_says_that_it_ignored_freshness(research, sites):
    finds(sites, "jina", "https://a.example/")
    result = await (await research(**KEYS["jina"])).call("web_search", query="news", freshness="day")
    assert kinds(result["warnings"]) == ["research.any_age"]


async def test_duplicates_merge_and_the_earlier_instance_wins(research, sites):
    finds(
        sites,
        "searxng",
        "https://a.example/1",
        "https://www.B.example/п/?b=2&a=1",
        "https://a.example/?p=1",
        snippet="",
    )
    finds(sites, "exa", "https://a.example/?p=2", "http://b.example:80/%D0%BF?a=1&utm_source=x&b=2#top", "http://[bad")
    result = await (await research(**KEYS["searxng"], **KEYS["exa"])).call("web_search", query="x", limit=4)
    assert urls(result) == [
        "https://a.example/1",
        "https://a.example/?p=2",
        "https://www.B.example/п/?b=2&a=1",
        "https://a.example/?p=1",
    ]
    assert result["items"][2].items() >= {"provider": "searxng", "snippet": "words"}.items()


@pytest.mark.parametrize(
    ("reply", "order"),
    [
        ({"results": [{"index": 2}, {"index": 2}]}, "ca"),
        ({"results": [{"index": 7}]}, "ab"),
        ({"results": [{"index": -1}]}, "ab"),
        (Reply("down", 503), "ab"),
        (Reply({"code": "AUTHZ_INSUFFICIENT_BALANCE"}, 403), "ab"),
    ],
)
async def test_the_whole_list_is_reranked_before_the_cut_or_keeps_its_order(research, sites, reply, order):
    finds(sites, "jina", "https://a", "https://b", "https://c")
    sites.on("rerank", reply)
    result = await (await research(**KEYS["jina"])).call("web_search", query="x", limit=2)
    assert urls(result) == [f"https://{name}" for name in order]
    assert result["reranked"] == (order == "ca") == (not result["warnings"])
    assert (len(sites.asked("rerank")), len(sent(sites, "rerank")["documents"])) == (1, 3)


@pytest.mark.parametrize("name", ["searxng", "brave"])
async def test_a_taken_slot_is_skipped_not_waited_for(research, sites, name):
    finds(sites, name, "https://a.example/")
    finds(sites, "exa", "https://b.example/")
    tools = await research(**KEYS[name], **KEYS["exa"], BRAVE_MIN_GAP="30")
    await tools.call("web_search", query="one")
    result = await tools.call("web_search", query="two")
    assert (result["answered"], result["failed"][0]["provider"]) == (["exa"], name)
    assert result["failed"][0]["retry_after"] > 20


async def test_the_gap_can_be_turned_off_and_answers_are_cached(research, sites):
    finds(sites, "searxng", "https://a.example/")
    tools = await research(**KEYS["searxng"], SEARXNG_MIN_GAP="0")
    for query in ("one", "two", "one"):
        assert (await tools.call("web_search", query=query))["answered"] == ["searxng"]
    assert len(sites.requests) == 2


async def test_a_late_provider_does_not_cost_the_answer(research, sites):
    sites.on("serper", lambda request: asyncio.Event().wait())
    finds(sites, "exa")
    result = await (await research(**KEYS["serper"], **KEYS["exa"], SEARCH_TIMEOUT="0.2")).call("web_search", query="x")
    assert [(each["provider"], each["code"]) for each in result["failed"]] == [("serper", "timeout")]
    assert kinds(result["warnings"]) == ["research.may_be_more"]


@pytest.mark.parametrize("fault", [Reply("oops", 500), ConnectionFault("it", "reset")])
async def test_one_retry_even_inside_the_gap(research, sites, fault):
    sites.on("searx", fault, answer("searxng", "https://a.example/"))
    sites.on("exa.ai", fault)
    result = await (await research(**KEYS["searxng"], **KEYS["exa"])).call("web_search", query="x")
    assert (result["answered"], len(sites.asked("exa.ai"))) == (["searxng"], 2)


@pytest.mark.parametrize(
    ("name", "reply", "code", "bench"),
    [
        ("searxng", Reply("<h1>Forbidden</h1>", 403), "permission_denied", None),
        ("searxng", Reply("", 302, {"Location": "https://elsewhere.example/"}), "transport_down", None),
        ("searxng", {"results": [], "unresponsive_engines": [["a", "?"]]}, "transport_down", None),
        ("brave", Reply({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), "auth_missing", 600),
        ("brave", Reply({"error": {"code": "QUOTA_LIMITED"}}, 429), "rate_limited", 1800),
        ("brave", Reply({}, 429, {"X-RateLimit-Reset": "9, 1419704"}), "rate_limited", 9),
        ("brave", Reply({"error": {"code": "VALIDATION"}}, 422), "bad_request", None),
        ("brave", {}, "parser_drift", None),
        ("brave", [], "parser_drift", None),
        ("jina", {"code": 402, "data": None}, "rate_limited", 1800),
        ("jina", Reply({"code": 422, "status": 42201}, 422), "bad_request", None),
        ("jina", Reply("", 429, {"Retry-After": "77"}), "rate_limited", 77),
        ("serper", Reply({"message": "Not enough credits"}, 400), "rate_limited", 1800),
        ("serper", Reply({"message": "No serper-secret"}, 403), "auth_missing", 600),
        ("serper", Reply({"message": "Not for serper-secret"}, 400), "bad_request", None),
        ("serper", {"organic": [{"href": "https://a.example/"}]}, "parser_drift", None),
        ("exa", Reply("<html>Cloudflare</html>", 403), "transport_down", None),
        ("exa", "<html></html>", "parser_drift", None),
    ],
)
async def test_a_failure_is_an_error_and_only_some_bench(research, sites, name, reply, code, bench):
    sites.on(ROUTES.get(name, name), reply)
    settings = KEYS[name] | {f"{name.upper()}_MIN_GAP": "0"}
    error = await (await research(**settings)).error("web_search", query="one")
    assert (error["code"], error.get("retry_after"), error["providers"][0]["provider"]) == (code, bench, name)
    assert "secret" not in json.dumps(error)
    another_server = await research(**settings)
    assert (await another_server.error("web_search", query="two"))["code"] == code
    assert len(sites.requests) == (1 if bench else 2)


@pytest.mark.parametrize(
    ("status", "said", "step"),
    [(401, "research.key_refused", "research.next.key"), (402, "research.spent", "research.next.top_up")],
)
async def test_a_benched_provider_repeats_its_cause_and_its_remedy(research, sites, status, said, step):
    sites.on("exa.ai", Reply({}, status))
    first, again = [await (await research(**KEYS["exa"])).error("web_search", query="x") for _ in range(2)]
    assert (kind(again["providers"][0]["message"]), kind(again["next_step"]), len(sites.requests)) == (said, step, 1)
    assert (again["next_step"], again["providers"][0].get("reason")) == (
        first["next_step"],
        first["providers"][0].get("reason"),
    )
    assert 0 < again["retry_after"] <= first["retry_after"]


async def test_a_new_key_is_not_benched_for_the_old_one(research, sites):
    sites.on("exa.ai", Reply({}, 401), answer("exa"))
    assert "EXA_API_KEY" in (await (await research(**KEYS["exa"])).error("web_search", query="x"))["next_step"]
    assert (await (await research(EXA_API_KEY="another")).call("web_search", query="x"))["answered"] == ["exa"]


async def test_each_providers_own_nothing_is_an_empty_list(research, sites):
    sites.on("brave", {"type": "search"})
    sites.on("jina", Reply({"status": 42206, "message": "No search results available for x"}, 422))
    result = await (await research(**KEYS["brave"], **KEYS["jina"])).call("web_search", query="x")
    assert (result["items"], result["answered"], result["failed"]) == ([], ["brave", "jina"], [])


async def test_keyless_tiers_are_tried_in_turn(research, sites):
    sites.on("tavily", answer("tavily", "https://t.example/"), Reply({"error": {"retry_after_seconds": 900}}, 429))
    finds(sites, "firecrawl", "https://f.example/", snippet="long " * 1000)
    tools = await research()
    assert (await tools.call("web_search", query="чайник"))["answered"] == ["tavily-1"]
    [request] = sites.requests
    assert request.headers["X-Tavily-Access-Mode"] == "keyless"
    assert sent(sites, "tavily")["country"] == "russia"
    result = await tools.call("web_search", query="kettle")
    assert (urls(result), result["failed"][0]["retry_after"]) == (["https://f.example/"], 900)
    assert len(result["items"][0]["snippet"]) < 400
    assert not any("Authorization" in request.headers for request in sites.requests)


async def test_keyless_tiers_never_see_the_query_of_one_who_configured_a_provider(research, sites):
    sites.on("exa.ai", Reply({}, 402))
    error = await (await research(**KEYS["exa"], **KEYS["serper"])).error("web_search", query="x")
    assert (error["code"], len(error["providers"]), len(sites.requests)) == ("transport_down", 2, 2)


@pytest.mark.parametrize(
    "arguments", [{"query": " "}, {"query": "x", "language": "russian"}, {"query": "x", "limit": 51}]
)
async def test_bad_arguments_send_nothing(research, sites, arguments):
    assert (await (await research()).error("web_search", **arguments))["code"] == "bad_request"
    assert not sites.requests


async def test_firecrawls_empty_data_means_nothing_found(research, sites):
    sites.on("tavily", Reply(status=403))
    sites.on("firecrawl", {"success": True, "data": {}})
    result = await (await research()).call("web_search", query="чай")
    assert (result["items"], result["answered"]) == ([], ["firecrawl"])


async def test_brave_is_sent_fifty_words_and_the_cut_is_said(research, sites):
    sites.on("brave", {"type": "search"})
    result = await (await research(BRAVE_API_KEY="key")).call("web_search", query="tea " * 60)
    assert (sites.requests[0].url.count("tea"), kinds(result["warnings"])) == (50, ["research.query_cut"])
