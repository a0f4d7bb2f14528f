import json
import time

import pytest

from hh_connector import source
from mcp_core.exchange import ConnectionFault
from mcp_core.testing import kind as kind_of
from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply

NOW = {"Retry-After": "0"}


@pytest.mark.parametrize(
    ("status", "kind", "value", "code", "hint"),
    [
        (403, "oauth", "token_expired", "auth_missing", "hh.next.own_token"),
        (403, "forbidden", "token_revoked", "auth_missing", "hh.next.own_token"),
        (403, "oauth", "user_auth_expected", "auth_missing", "hh.next.call_login"),
        (403, "forbidden", None, "permission_denied", "hh.next.call_status"),
        (403, "api_access_payment", "action_must_be_payed", "permission_denied", "hh.next.buy"),
        (400, "bad_user_agent", "blacklisted", "auth_missing", "hh.next.email"),
        (400, "bad_argument", "duplicate", "bad_request", "next.argument"),
        (404, "not_found", None, "not_found", "next.id"),
        (409, "conflict", None, "bad_request", "hh.next.read_state"),
        (429, "resumes", "view_limit_exceeded", "rate_limited", "hh.next.not_today"),
        (418, "teapot", None, "parser_drift", "next.other_source"),
        (500, "oops", None, "transport_down", "next.connection"),
    ],
)
async def test_refusals_are_explained_and_not_retried(hh, sites, samples, status, kind, value, code, hint):
    sites.on("/vacancies", samples.refusal(status, kind, value))
    error = await (await hh()).error("hh_vacancy_search")
    assert (error["code"], error["hh_code"], error["request_id"]) == (code, "/".join(filter(None, [kind, value])), "r1")
    assert kind_of(error["next_step"]) == hint
    assert not error["description_ru"].isascii()
    assert len(sites.requests) == 1


async def test_anonymous_search_says_how_to_get_a_token_and_a_firewall_does_not(hh, sites, samples):
    sites.on("/vacancies", samples.refusal(403, "forbidden"), Reply("<html>denied", 403))
    tools = await hh(token="")
    error = await tools.error("hh_vacancy_search")
    assert error["code"] == "auth_missing"
    assert (kind_of(error["message"]), kind_of(error["next_step"])) == ("hh.no_token", "hh.next.who")
    assert "hh.next.register" in kinds_in(error["next_step"])
    assert (await tools.error("hh_vacancy_search"))["reason"] == "blocked"


@pytest.mark.parametrize(
    ("links", "shown"),
    [
        (
            {"captcha_url": "https://hh.ru/captcha?state=s"},
            "https://hh.ru/captcha?state=s&backurl=https%3A%2F%2Fhh.ru%2F",
        ),
        ({"captcha_url": "javascript:1", "fallback_url": "https://hh.ru/resume/1"}, "https://hh.ru/resume/1"),
        ({}, None),
    ],
)
async def test_a_captcha_gives_its_link(hh, sites, samples, links, shown):
    sites.on("/vacancies", samples.refusal(403, "employer_resume_view", "captcha_required", **links))
    error = await (await hh(token="")).error("hh_vacancy_search")
    assert (error["reason"], error.get("captcha_url"), error["retryable"]) == ("captcha", shown, False)


async def test_a_bad_field_is_named_without_the_token(hh, sites, samples):
    sites.on("/vacancies", samples.refusal(400, "bad_json_data", "own-token", reason="too_long", pointer="/name"))
    error = await (await hh()).error("hh_vacancy_search")
    assert error["hh_errors"][0]["pointer"] == "/name"
    assert "own-token" not in json.dumps(error)


@pytest.mark.parametrize(("refusals", "succeeds"), [(3, True), (4, False)])
async def test_a_read_is_retried_three_times_on_429(hh, sites, refusals, succeeds):
    sites.on("/me", *[Reply("", 429, NOW)] * refusals, {"is_application": True})
    tools = await hh()
    await (tools.call if succeeds else tools.error)("hh_auth_status")
    assert len(sites.requests) == 4


@pytest.mark.parametrize("headers", [{"Retry-After": "1"}, {}])
async def test_a_retry_waits(hh, sites, headers):
    sites.on("/me", Reply("", 429, headers), ConnectionFault("hh.ru", "reset"), {})
    tools, started = await hh(), time.monotonic()
    await tools.call("hh_auth_status")
    assert time.monotonic() - started >= 1


async def test_a_long_retry_after_holds_for_every_server_but_a_daily_quota_for_none(hh, sites, samples):
    quota = samples.refusal(429, "resumes", "daily_resume_search_limit_exceeded", NOW)
    sites.on("/resumes", quota, Reply("", 429, {"Retry-After": "600"}))
    one, other = await hh(toolsets="resumes"), await hh()
    assert (await one.error("hh_resume_search"))["retryable"] is False
    assert (await one.error("hh_resume_search"))["retry_after"] == 600
    paused = await other.error("hh_vacancy_search")
    assert (paused["code"], paused["description_ru"]) == ("rate_limited", "Слишком много запросов к hh.ru.")
    assert len(sites.requests) == 2


async def test_the_bucket_and_the_headers_on_a_real_socket(web, serve, settings):
    settings(rate_limit=2, timeout=5, ua_email="anna@firm.test", token="t0ken", manager_account_id=9, host="hh.kz")
    web.on("/me", {})
    tools = await serve(source, transport=None)
    for _ in range(2):
        await tools.call("hh_auth_status")
    assert 25 < (await tools.error("hh_auth_status"))["retry_after"] <= 30
    visit, _ = web.visits
    assert visit.url == "https://api.hh.ru/me?host=hh.kz"
    assert visit.headers["hh-user-agent"] == visit.headers["user-agent"]
    assert visit.headers["user-agent"].endswith(" (anna@firm.test)")
    assert (visit.headers["authorization"], visit.headers["x-manager-account-id"]) == ("Bearer t0ken", "9")


def test_no_address_is_made_up():
    assert "@" not in source().headers["HH-User-Agent"]
    assert source().gap * 25 == 60


async def test_every_capture_is_read(hh, sites, shared):
    folder = shared / "captures/hh"
    tools = await hh(cache_ttl=0)
    for case in json.loads((folder / "index.json").read_bytes()):
        expect = case["expect"]
        sites.on("api.hh.ru", Reply((folder / case["file"]).read_bytes(), case["status"]))
        if case["kind"] == "vacancy_search":
            found = await tools.call("hh_vacancy_search", limit=expect["items"])
            assert (found["total"], found["items"][0]["id"]) == (expect["found"], expect["first_id"])
            assert sum("pay" in row for row in found["items"]) == expect["with_salary"]
            assert len(json.dumps(found["items"][:20], ensure_ascii=False).encode()) < 10_000
        elif case["kind"] == "vacancy":
            found = await tools.call("hh_vacancy", vacancy=expect["id"])
            assert (found["title"], len(found.get("skills", []))) == (expect["name"], expect["key_skills"])
            assert "</" not in found["description"]
        elif case["kind"] == "suggests":
            assert (await tools.call("hh_lookup", kind="area", query="аб"))["total"] == expect["items"]
        elif case["kind"] == "dictionaries":
            assert (await tools.call("hh_lookup", kind="dictionary"))["total"] == expect["keys"]
        elif case["kind"] == "error":
            error = await tools.error("hh_vacancy_search")
            assert error["code"] in ("auth_missing", "permission_denied")
            assert error["hh_code"].startswith(expect.get("type") or expect["error"])
