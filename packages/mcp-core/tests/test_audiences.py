"""A message reaches those whom it is for."""

import logging

import pytest

from mcp_core import Call, Listing, Probe, RynokError, Source, notice
from mcp_core.notices import Reader
from mcp_core.testing import kinds

CHATTER = notice("test.chatter", "The API has moved.").for_maintainers()
ADVICE = notice("test.ask", "Ask the person.").for_assistant(notice("test.do", "Do it."))


def test_each_reader_gets_their_own_words():
    message = notice("test.failed", "It failed: {why}", why=[ADVICE]).then(CHATTER, None).about("Shop")
    assert [message.words(reader) for reader in Reader] == [
        "Shop: It failed: Ask the person.",
        "Shop: It failed: Do it.",
        "Shop: It failed: Do it. The API has moved.",
    ]
    assert (message.kind, CHATTER.about("Shop").words()) == ("test.failed", "")


def test_outside_text_stays_text_and_loses_its_secrets_at_any_depth(monkeypatch):
    monkeypatch.setenv("SOME_TOKEN", "s3cr3t-value")
    inner = notice("test.inner", "Saw {text}.", text="{text} s3cr3t-value")
    error = RynokError("timeout", notice("test.outer", "{cause}", cause=[inner]).then(inner))
    assert error.as_dict()["message"] == "Saw {text} [hidden]. Saw {text} [hidden]."


@pytest.fixture
def source():
    source = Source(name="toy", title="Toy")

    @source.operation(probe=Probe())
    async def chatty(call: Call) -> Listing:
        return Listing(items=[], warnings=[CHATTER, ADVICE])

    @source.operation()
    async def buggy(call: Call) -> Listing:
        raise KeyError("something personal")

    return source


async def test_parser_chatter_goes_to_the_log_and_the_self_check_but_not_to_a_shopper(serve, source, caplog):
    tools = await serve(source)
    with caplog.at_level(logging.INFO, "rynok"):
        assert kinds((await tools.call("toy_chatty"))["warnings"]) == ["test.ask"]
    assert "toy_chatty: The API has moved." in caplog.text
    assert kinds((await tools.call("toy_selfcheck"))["steps"][0]["remarks"]) == ["test.chatter"]


async def test_a_bug_of_ours_is_not_blamed_on_the_site(serve, source):
    error = await (await serve(source)).error("toy_buggy")
    assert (error["reason"], *kinds([error["message"], error["next_step"]])) == ("internal", "internal", "next.report")
    assert "personal" not in str(error)
