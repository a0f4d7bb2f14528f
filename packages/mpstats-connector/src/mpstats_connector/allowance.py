"""What is left of the account's allowance. Asking costs none of it, so this is the self-check's probe."""

from mcp_core import Fetch, Probe, Result
from mcp_core.parsing import Shape, dig
from mpstats_connector.api import SOURCE, official, plugin, require_any_credential


class Allowance(Result):
    total: int
    used: int
    left: int


class Account(Result):
    ozon: Allowance | None = None
    wb: Allowance | None = None


class Quota(Shape):
    available: int
    use: int


@SOURCE.operation(probe=Probe(expects=("available", "use")), cache=False)
async def account(fetch: Fetch) -> Account:
    """How many MPStats requests the user has left, for Ozon (the plugin's cookie) and Wildberries (the API token).
    Spends none."""
    settings, found = require_any_credential(fetch), Account()
    if settings.mp_auth:
        found.ozon = _allowance(dig(await plugin(fetch, {"Request": "userInfo"}), "0.result.plugin"))
    if settings.token:
        found.wb = _allowance(await official(fetch, "user/report_api_limit"))
    return found


def _allowance(data: object) -> Allowance:
    quota = Quota.read(data)
    return Allowance(total=quota.available, used=quota.use, left=max(quota.available - quota.use, 0))
