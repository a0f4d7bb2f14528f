"""A source's self-check, as a finding."""

import os
from collections.abc import Callable, Mapping
from typing import Any

from marketplace_connector.doctor.findings import Finding, State
from mcp_core import Source
from mcp_core.redaction import is_secret
from mcp_core.runtime import Runtime
from mcp_core.runtime.call import Caller, Progress
from mcp_core.runtime.selfcheck import Step, check_source

SEND_REPORT = "Run `marketplace-mcp doctor {} --report FILE` and send the file to Rynok's maintainers."
AT_A_WALL = {"login": "sign in", "captcha": "pass the check"}


async def check_site(runtime: Runtime, source: Source, on_progress: Callable[[Progress], None]) -> Finding:
    call = runtime.begin(Caller(on_progress=on_progress, patient=True))
    steps = (await check_source(call, source, with_shapes=True)).steps

    def finding(state: State, detail: str, next_step: str | None = None) -> Finding:
        return Finding(area="source", name=source.name, state=state, detail=detail, next_step=next_step, steps=steps)

    if drifted := [step for step in steps if step.status == "drift_detected"]:
        return finding("drift", " ".join(map(_what_moved, drifted)), SEND_REPORT.format(source.name))
    error = next((step.error for step in reversed(steps) if step.error), None)
    if not steps:
        return finding("ok", "loaded; it has no self-check")
    if error is None:
        return finding("ok", f"passed {', '.join(step.tool.removeprefix(f'{source.name}_') for step in steps)}")
    state: State = "not_set_up" if _lacks_optional_credential(source, error) else "inconclusive"
    return finding(state, error["message"], _next_step(source, error))


def _next_step(source: Source, error: Mapping[str, Any]) -> str:
    """A tool's advice is for an assistant that chose the arguments. Here nobody did."""
    if source.shop and (action := AT_A_WALL.get(error.get("reason", ""))):
        return f"Run `marketplace-mcp browser {source.name}` and {action} there."
    if error["code"] in ("not_found", "bad_request"):
        return "Turn off any VPN and run doctor again. If this stays, send a --report to Rynok's maintainers."
    return str(error["next_step"])


def _lacks_optional_credential(source: Source, error: Mapping[str, Any]) -> bool:
    """One that was given and turned down is a fault. So is a login wall at a shop that every comparison asks."""
    if error["code"] != "auth_missing":
        return False
    if source.shop:
        return source.shop.only_when_named is not None
    prefix = f"{source.name.upper()}_"
    given = any(value and name.upper().startswith(prefix) and is_secret(name) for name, value in os.environ.items())
    return not given and "reason" not in error


def _what_moved(step: Step) -> str:
    if step.moved and step.seen:
        return f"{step.tool} no longer finds {', '.join(step.moved)}."
    return f"{step.tool}: {(step.error or {}).get('message')}"
