"""No one site stands for all shops, so the self-check reads the page that the caller names."""

from typing import Annotated

from pydantic import Field

from mcp_core import Call, Operation, RynokError, notice
from mcp_core.arguments import LONGEST_LINK
from mcp_core.runtime.selfcheck import SelfCheck, Status, Step
from shop_connector.source import SOURCE

TOOL = "shop_card"
NO_PAGE = notice("shop.check.no_page", "This source has no site of its own. Name a product's link to check with.")


async def selfcheck(call: Call, product: Annotated[str | None, Field(max_length=LONGEST_LINK)] = None) -> SelfCheck:
    """Read one product's link past the cache, to see whether that shop can be read. It says nothing of other shops.
    Answers success, drift_detected, or inconclusive when there is no link or the site refused."""
    error: RynokError | None = None
    try:
        if not product:
            raise RynokError("bad_request", NO_PAGE)
        await call.child(fresh=True).invoke(SOURCE[TOOL], product=product)
    except RynokError as raised:
        error = raised
    status: Status = (
        "success" if error is None else "drift_detected" if error.code == "parser_drift" else "inconclusive"
    )
    return SelfCheck(source=SOURCE.name, status=status, steps=[Step(tool=TOOL, status=status, error=error)])


SELFCHECK = Operation(SOURCE, "shop_selfcheck", selfcheck, cache=False)
