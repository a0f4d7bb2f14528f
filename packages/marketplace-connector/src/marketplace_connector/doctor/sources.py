"""A source's self-check, as a finding."""

import os
from collections.abc import Callable

from marketplace_connector.doctor.findings import Finding, State
from mcp_core import Notice, Reason, RynokError, Source, notice
from mcp_core.notices import sentences
from mcp_core.redaction import is_secret
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller, Progress
from mcp_core.runtime.selfcheck import Step, check_source


async def check_site(runtime: Runtime, source: Source, on_progress: Callable[[Progress], None]) -> Finding:
    call = runtime.begin(Caller(on_progress=on_progress, patient=True))
    steps = (await check_source(call, source, with_shapes=True)).steps

    def finding(state: State, detail: Notice | None, next_step: Notice | None = None) -> Finding:
        return Finding(area="source", name=source.name, state=state, detail=detail, next_step=next_step, steps=steps)

    if unread := [(step, step.error) for step in steps if step.error and step.status == "drift_detected"]:
        send = notice(
            "doctor.next.report",
            "Run `marketplace-mcp doctor {source} --report FILE` and send the file to Rynok's maintainers.",
            source=source.name,
        )
        ours = all(error.reason is Reason.INTERNAL for _, error in unread)
        return finding("bug" if ours else "drift", sentences(_what_failed(*each) for each in unread), send)
    if not steps:
        return finding("ok", notice("doctor.no_selfcheck", "It loads, and has no self-check."))
    error = next((step.error for step in reversed(steps) if step.error), None)
    if error is None:
        tools = [step.tool.removeprefix(f"{source.name}_") for step in steps]
        return finding("ok", notice("doctor.passed", "Passed: {tools}.", tools=tools))
    state: State = "not_set_up" if _lacks_optional_credential(source, error) else "inconclusive"
    return finding(state, error.message, _next_step(source, error))


def _next_step(source: Source, error: RynokError) -> Notice:
    """A tool's advice is for an assistant that chose the arguments. Here nobody did."""
    name = source.name
    if source.shop and error.reason is Reason.LOGIN:
        return notice("doctor.next.login", "Run `marketplace-mcp browser {name}` and sign in there.", name=name)
    if source.shop and error.reason is Reason.CAPTCHA:
        return notice(
            "doctor.next.captcha", "Run `marketplace-mcp browser {name}` and pass the check there.", name=name
        )
    if error.code in ("not_found", "bad_request"):
        return notice("doctor.next.again", "Turn off any VPN and run doctor again. If this stays, send a --report.")
    return error.next_step


def _lacks_optional_credential(source: Source, error: RynokError) -> bool:
    """One that was given and turned down is a fault. So is a login wall at a shop that every comparison asks."""
    if error.code != "auth_missing":
        return False
    if source.shop:
        return source.shop.only_when_named is not None
    prefix = f"{source.name.upper()}_"
    given = any(value and name.upper().startswith(prefix) and is_secret(name) for name, value in os.environ.items())
    return not given and error.reason is None


def _what_failed(step: Step, error: RynokError) -> Notice:
    if error.reason is Reason.INTERNAL:  # it names its tool, and any key that seems to have moved is beside the point
        return error.message
    if step.moved and step.seen:
        return notice("doctor.moved", "{tool} no longer finds {paths}.", tool=step.tool, paths=step.moved)
    return error.message.about(step.tool)
