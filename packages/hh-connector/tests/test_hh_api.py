import asyncio
import re
import uuid
from pathlib import Path

import pytest
from mcp import types

from hh_connector.api.registry import tools_of, toolsets
from mcp_core.exchange import ConnectionFault
from mcp_core.testing import kinds_in
from mcp_core.transport.scripted import Reply

GUARDED_READS = {"hh_resume", "hh_negotiation_messages", "hh_my_resume_views"}
READING_POSTS = {"hh_call_transcripts", "hh_call_records"}


@pytest.fixture
async def api(hh, sites):
    sites.on("api.hh.ru", {"ok": 1})
    return await hh(toolsets="all")


async def test_a_toolset_adds_only_its_own_tools(hh):
    tools = await hh(toolsets=" Webhooks, default")
    assert len((await tools.client.list_tools()).tools) == 10 + 4
    assert (await tools.error("hh_chat_leave", chat_id=1, confirm=True))["code"] == "bad_request"


async def test_no_write_or_costly_read_is_sent_without_confirm(api, sites, arguments_for):
    listed = {tool.name: tool for tool in (await api.client.list_tools()).tools}
    assert len(listed) == 10 + len(list(tools_of(["all"])))
    assert all(re.fullmatch(r"hh_[a-z_]{1,29}", name) for name in listed)
    for tool in tools_of(["all"]):
        guarded = tool.name in GUARDED_READS or (tool.method != "GET" and tool.name not in READING_POSTS)
        assert listed[tool.name].annotations.read_only_hint is not guarded
        assert ("reported closed" in tool.about) is (tool.toolset == "extended")
        if guarded:
            preview = await api.call(tool.name, **arguments_for(tool, listed[tool.name].input_schema))
            assert (preview["sent"], preview["would_send"]["method"]) == (False, tool.method)
    assert not sites.requests


@pytest.mark.parametrize(
    ("tool", "arguments", "line"),
    [
        ("hh_vacancy_search_raw", {"area": [1, 2], "label": [], "page": 1.0}, "/vacancies?page=1&area=1&area=2"),
        ("hh_chats", {"filter_with_vacancy_ids": [1, 2]}, "/common/chats?filter_with_vacancy_ids=[1,2]"),
        ("hh_active_vacancies", {"employer_id": 7, "manager_ids": [1, 2]}, "/7/vacancies/active?manager_ids=1,2"),
        ("hh_negotiation_collection", {"collection": "offer", "vacancy_id": 5}, "/negotiations/offer?vacancy_id=5"),
        (
            "hh_resume_search",
            {"text": ["a", "b"], "text_field": "title,skills"},
            "?text=a&text=b&text.field=title,skills&text.field=title,skills"
            "&text.logic=all&text.logic=all&text.period=all_time&text.period=all_time",
        ),
        ("hh_call_records", {"call_ids": 4, "link_ids": []}, '/calls/records/search {"call_ids": ["4"]}'),
    ],
)
async def test_reads_are_packed(api, sites, tool, arguments, line):
    assert await api.call(tool, **arguments) == {"data": {"ok": 1}}
    assert sites.asked(re.escape(line) + " ?$")


@pytest.mark.parametrize(
    ("tool", "arguments", "body"),
    [
        ("hh_negotiations_mark_read", {"topic_id": [1, 2]}, {"topic_id": ["1", "2"]}),
        (
            "hh_negotiation_act",
            {"collection": "discard", "nid": 3, "arguments": {"message": "a&b=c", "send_sms": False}},
            {"message": ["a&b=c"], "send_sms": ["false"]},
        ),
        (
            "hh_vacancy_edit",
            {"vacancy_id": 5, "experience": "moreThan6", "key_skills": ["SQL"], "languages": [], "salary_range": {}},
            {"experience": {"id": "moreThan6"}, "key_skills": [{"name": "SQL"}], "languages": [], "salary_range": None},
        ),
    ],
)
async def test_what_is_sent_is_what_was_shown(api, sites, samples, tool, arguments, body):
    shown = (await api.call(tool, **arguments))["would_send"]
    assert await api.call(tool, **arguments, confirm=True) == {"sent": True, "status": 200, "data": {"ok": 1}}
    (request,) = sites.requests
    assert (request.method, request.path, set(body)) == (shown["method"], shown["path"], set(shown["body"]))
    assert samples.body(request) == body


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("hh_draft", {"draft_id": "../../me"}),
        ("hh_draft", {"draft_id": ".."}),
        ("hh_resume_history", {"resume_id": "abc?with_contact=1"}),
        ("hh_vacancy_raw", {"vacancy_id": "drafts"}),
        ("hh_vacancy_search_raw", {"aera": 1}),
        ("hh_vacancy_search_raw", {"per_page": 101}),
        ("hh_skill_names", {"id": []}),
        ("hh_resume_search", {"text_logic": "any"}),
        ("hh_resume_search", {"text": ["a", "b", "c"], "text_logic": ["any", "all"]}),
        ("hh_call_records", {}),
        ("hh_chat_send", {"chat_id": 1, "text": "a", "file_upload_ids": ["b"], "confirm": True}),
        ("hh_negotiation_act", {"collection": "a", "nid": 1, "arguments": {"a": {"b": 1}}, "confirm": True}),
    ],
)
async def test_bad_arguments_are_refused_unsent(api, sites, tool, arguments):
    assert (await api.error(tool, **arguments))["code"] == "bad_request"
    assert not sites.requests


@pytest.mark.parametrize("agrees", [True, False])
async def test_the_person_has_the_last_word(hh, sites, samples, era, agrees):
    questions = []

    async def person(context, params):
        questions.append(params.message)
        return types.ElicitResult(action="accept", content={"confirm": agrees})

    sites.on("/messages", Reply({"id": "8"}, 201))
    tools = await hh({"mode": era, "elicitation_callback": person}, toolsets="chats")
    outcome = await (tools.call if agrees else tools.error)("hh_chat_send", chat_id=1, text="Да\u202e", confirm=True)
    (question,) = questions
    assert 'POST /common/chats/1/messages\ntext: "Да\\u202e"' in question
    if agrees:
        (body,) = map(samples.body, sites.requests)
        assert uuid.UUID(body.pop("idempotency_key"))
        assert body == {"text": "Да\u202e", "is_automated": True}
    else:
        assert (outcome["reason"], sites.requests) == ("declined", [])


@pytest.mark.parametrize("tool", ["hh_resume", "hh_my_resume_publish"])
@pytest.mark.parametrize("fault", [ConnectionFault("hh.ru", "reset"), Reply(status=503), lambda _: asyncio.sleep(9)])
async def test_a_write_is_never_repeated(hh, sites, tool, fault):
    sites.on("/resumes", fault)
    error = await (await hh(toolsets="resumes,extended", timeout=0.5)).error(tool, resume_id="abc", confirm=True)
    assert "hh.maybe_applied" in kinds_in(error["message"])
    assert error["reason"] == "may_have_been_applied"
    assert (error["retryable"], len(sites.requests)) == (False, 1)


async def test_a_message_repeated_after_an_unknown_outcome_keeps_its_key(hh, sites, samples):
    async def send(text, outcome="error", **more):
        tools = await hh(toolsets="chats", **more)  # as in a new process
        await getattr(tools, outcome)("hh_chat_send", chat_id=1, text=text, confirm=True)
        return samples.body(sites.requests[-1])["idempotency_key"]

    sent, conflict = Reply({"id": "8"}, 201), Reply("", 409)
    sites.on("/messages", ConnectionFault("hh.ru", "reset"), sent, sent, conflict, sent, sent)
    first = await send("Да")
    assert first not in (await send("Нет", "call"), await send("Да", "call", token="another"))
    assert [await send("Да"), await send("Да", "call")] == [first, first]
    assert await send("Да", "call") != first


async def test_a_refused_message_leaves_no_key_and_a_given_key_wins(api, sites, samples):
    own = str(uuid.uuid4())
    sites.on("/messages", Reply("", 400), Reply(status=503))
    for more in ({}, {}, {"idempotency_key": own}, {}):
        await api.error("hh_chat_send", chat_id=1, text="Да", confirm=True, **more)
    keys = [samples.body(request)["idempotency_key"] for request in sites.requests]
    assert (len(set(keys)), keys[2:]) == (3, [own, own])


async def test_a_throttled_write_is_not_repeated_either(api, sites):
    sites.on("/leave", Reply("", 429, {"Retry-After": "0"}))
    assert (await api.error("hh_chat_leave", chat_id=1, confirm=True))["code"] == "rate_limited"
    assert len(sites.requests) == 1


async def test_replies_without_json(api, sites):
    sites.on("/saved_searches", Reply("<html>", 201, {"Location": "/saved_searches/resumes/42"}), Reply("", 204))
    assert await api.call("hh_saved_search_create", confirm=True) == {"sent": True, "status": 201, "id": "42"}
    assert await api.call("hh_saved_search_delete", id=42, confirm=True) == {"sent": True, "status": 204}


async def test_applying_is_multipart_and_an_outside_form_is_not_followed(api, sites):
    sites.on("/negotiations", Reply("", 303, {"Location": "https://firm.test/form"}))
    error = await api.error("hh_apply", vacancy_id=5, resume_id="abc", confirm=True)
    (request,) = sites.requests
    assert error["form_url"] == "https://firm.test/form"
    assert b'name="resume_id"\r\n\r\nabc' in request.body


def test_the_manual_counts_each_toolset_right():
    manual = (Path(__file__).parents[3] / "docs/hh.md").read_text(encoding="utf-8")
    stated = {name: int(size) for name, size in re.findall(r"^\| `([a-z_]+)` \| (\d+) \|", manual, re.MULTILINE)}
    assert stated == {name: len(list(tools_of([name]))) for name in toolsets()}
