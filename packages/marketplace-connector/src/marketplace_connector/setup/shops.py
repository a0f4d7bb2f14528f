"""Tries each shop with one search, so that one which refuses this computer can be left out of comparisons."""

import asyncio
from collections.abc import Mapping, Sequence

from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import EVERYTHING
from marketplace_connector.setup.saved_settings import current_list, save
from marketplace_connector.setup.session import Session
from mcp_core import Notice, Reason, RynokError, Source, bad_request, notice
from mcp_core.cli.terminal import patient_caller
from mcp_core.notices import phrase
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller
from mcp_core.runtime.registry import source_names

ANSWERING = "answering"
REFUSALS = (Reason.BLOCKED, Reason.CAPTCHA, Reason.LOGIN, Reason.REGION)
Outcomes = Mapping[Source, RynokError | None]


def read_shops(typed: str, sources: Sequence[Source]) -> list[str]:
    """An empty list stands for the usual ones."""
    if typed.lower() in EVERYTHING:
        return []
    searchable = [source for source in sources if source.shop and source.shop.search]
    if names := [ANSWERING] if typed.lower() == ANSWERING else source_names([typed], "--shops", searchable):
        return names
    raise bad_request("--shops", notice("setup.no_shop", "Name at least one shop."))


def set_shops(session: Session, names: list[str] | None) -> None:
    usual = [source for source in session.shops if source.shop and not source.shop.only_when_named]
    if names is None or names == [ANSWERING]:
        named = [source for source in session.shops if _is_listed(source)]
        shops = list(dict.fromkeys(usual + named))
        if not shops or not (names := _choose(session, shops, named or usual)):
            return
    left_out = [source.title for source in usual if names and source.name not in names]
    save("COMPARE_SOURCES", "" if set(names) == {source.name for source in usual} else ",".join(names))
    if left_out:
        explain(phrase("Comparisons will not ask {shops}, unless you name them.", shops=left_out), "green")
    else:
        explain(phrase("Comparisons will ask all the usual shops."), "green")


def _is_listed(source: Source) -> bool:
    return bool(source.shop and any(map(source.shop.answers_to, current_list("COMPARE_SOURCES"))))


def _choose(session: Session, shops: list[Source], asked_now: list[Source]) -> list[str]:
    """Nothing, if the choice is to stay as it is."""
    explain(phrase("Shops often refuse a VPN or a foreign address, and then a comparison is incomplete."))
    question = phrase("Try each shop now? It takes a minute or two, and a browser window may open.")
    if not session.dialogue.confirm(question, suggested=True):
        return []
    outcomes = _try(shops, again=False)
    while failing := [shop for shop, error in outcomes.items() if error]:
        if not session.dialogue.confirm(phrase("Have you fixed something, and want to try again?"), suggested=False):
            break
        outcomes |= _try(failing, again=True)
    if len(failing) == len(shops):
        problem = notice("setup.none_answers", "No shop answered, so the cause is probably here. None was left out.")
        session.fail(problem)
        return []
    suggested = [shop for shop, error in outcomes.items() if _worth_asking(error, asked=shop in asked_now)]
    if failing or set(suggested) != set(asked_now):
        labels = {shop: _state(error).about(shop.title) for shop, error in outcomes.items()}
        question = phrase("Which shops should comparisons ask? Leave out one that always refuses.")
        while not (chosen := session.dialogue.choose(question, labels, suggested)):
            explain(notice("setup.no_shop", "Name at least one shop."), "yellow")
        suggested = chosen
    return [shop.name for shop in suggested]


def _worth_asking(error: RynokError | None, *, asked: bool) -> bool:
    """A slow answer or a missing browser says nothing about the shop, so it changes nothing."""
    return error is None or (asked and error.reason not in REFUSALS)


def _state(error: RynokError | None) -> Notice:
    if error is None:
        return notice("setup.shop_answers", "It answers.")
    if error.reason in REFUSALS:
        return notice("setup.shop_refuses", "It refused.")
    return notice("setup.shop_unknown", "It could not be checked this time.")


def _try(shops: Sequence[Source], *, again: bool) -> dict[Source, RynokError | None]:
    with patient_caller(phrase("Trying the shops")) as caller:
        outcomes = asyncio.run(_search_all(shops, caller, again=again))
    _report(outcomes)
    return outcomes


async def _search_all(shops: Sequence[Source], caller: Caller, *, again: bool) -> dict[Source, RynokError | None]:
    async def search(source: Source) -> RynokError | None:
        if not (operation := source.shop and source.shop.search):
            return None
        if again:
            await runtime.pacer.resume(source)
        try:
            arguments = operation.probe.arguments if operation.probe else {"query": "чайник"}
            await runtime.run(operation, arguments, runtime.begin(caller).child(most_pages=1))
        except RynokError as error:
            return error
        return None

    async with Runtime(shops) as runtime:
        return dict(zip(shops, await asyncio.gather(*map(search, shops)), strict=True))


def _report(outcomes: Outcomes) -> None:
    """Shops that fail for one cause, such as a missing browser, share a line."""
    if answering := [shop.title for shop, error in outcomes.items() if not error]:
        explain(notice("setup.answered", "These answered: {shops}.", shops=answering), "green")
    failures: dict[Notice, list[str]] = {}
    for shop, error in outcomes.items():
        if error:
            failures.setdefault(error.cause.then(error.next_step), []).append(shop.title)
    for problem, titles in failures.items():
        explain(problem.about(titles), "yellow")
