"""How the shops are reached, and whether their refusals point to a foreign address."""

from collections.abc import Iterable

from marketplace_connector.doctor.findings import Finding
from mcp_core import Notice, Reason, notice
from mcp_core.runtime import Runtime
from mcp_core.settings import DIRECT, SYSTEM
from mcp_core.transport.route import proxy_on, way_home, without_login

NO_COINCIDENCE = 3  # sources that refuse at once, even if none says why
ANY_SHOP = "https://shop.invalid/"


def check_route(runtime: Runtime, findings: Iterable[Finding]) -> Finding:
    """Asks no site itself: it goes by what the sources' checks met."""
    errors = [(finding.name, step.error) for finding in findings for step in finding.steps or () if step.error]
    blaming = {name for name, error in errors if error.details.get("probably_foreign")}
    refusing = blaming | {name for name, error in errors if error.reason in (Reason.BLOCKED, Reason.REDIRECT_LOOP)}
    route = _described(runtime.settings.route)
    if not blaming and len(refusing) < NO_COINCIDENCE:
        return Finding(area="settings", name="Route", state="ok", detail=route)
    foreign = notice(
        "doctor.foreign", "The refusals of {sources} probably mean a foreign address.", sources=sorted(refusing)
    )
    step = way_home(runtime.sources.values())
    return Finding(area="settings", name="Route", state="inconclusive", detail=route.then(foreign), next_step=step)


def _described(route: str) -> Notice:
    if route == DIRECT:
        return notice("doctor.route_direct", "Shops are reached directly, past any proxy.")
    if not (proxy := proxy_on(route, ANY_SHOP)):
        return notice("doctor.route_system", "Shops are reached by the system's route, which names no proxy.")
    if route == SYSTEM:
        return notice(
            "doctor.route_system_proxy", "Shops are reached by the system's proxy, {proxy}.", proxy=without_login(proxy)
        )
    return notice("doctor.route_proxy", "Shops are reached through the proxy {proxy}.", proxy=without_login(proxy))
