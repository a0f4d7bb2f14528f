"""Self-checks: each operation's probe, run past the cache."""

from typing import Any, Literal

from mcp_core.errors import RynokError
from mcp_core.models import Result, offers_in
from mcp_core.notices import notice, remarks
from mcp_core.operation import FIRST_HIT, Operation, Probe
from mcp_core.runtime.call import Call
from mcp_core.signatures import moved, watching
from mcp_core.source import Source
from mcp_core.transport.fetch import TIME_TO_ANSWER

Status = Literal["success", "drift_detected", "inconclusive"]
MOST_PATHS = 400


class Step(Result):
    tool: str
    status: Status
    error: RynokError | None = None
    remarks: list[str] | None = None  # what the parser says about itself, which shoppers are spared
    moved: dict[str, list[str]] | None = None  # an expected path that is gone -> the paths that look like it
    expected: list[str] | None = None
    seen: list[str] | None = None


class SelfCheck(Result):
    source: str
    status: Status
    steps: list[Step]


def overall(statuses: list[Status]) -> Status:
    if "drift_detected" in statuses:
        return "drift_detected"
    return "success" if set(statuses) == {"success"} else "inconclusive"


async def check_source(call: Call, source: Source, *, with_shapes: bool = False) -> SelfCheck:
    """Stops at a refusal, which says nothing about the parsers and would only be repeated."""
    steps: list[Step] = []
    first_hit: str | None = None
    probes = [(operation, operation.probe) for operation in source.operations if operation.probe]
    for operation, probe in sorted(probes, key=lambda pair: FIRST_HIT in pair[1].arguments.values()):
        if FIRST_HIT in probe.arguments.values() and first_hit is None:
            continue
        call.report(notice("checking", "Checking {tool}", tool=operation.name))
        arguments = {name: first_hit if value == FIRST_HIT else value for name, value in probe.arguments.items()}
        step, result = await _probe(call, operation, probe, arguments)
        steps.append(step if with_shapes else step.model_copy(update={"expected": None, "seen": None}))
        if result and first_hit is None:
            first_hit = next((offer.link_or_id for offer in offers_in(result)), None)
        if step.status == "inconclusive" and step.error and step.error.code != "not_found":
            break
    return SelfCheck(source=source.name, status=overall([step.status for step in steps]), steps=steps)


def selfcheck_operation(source: Source) -> Operation[SelfCheck]:
    async def selfcheck(call: Call) -> SelfCheck:
        return await check_source(call, source)

    description = (
        f"Ask {source.title} known questions to see whether it can still be read. Use after a parser_drift error. "
        "Answers success, drift_detected, or inconclusive when the site refused or was not reached."
    )
    return Operation(source, f"{source.name}_selfcheck", selfcheck, description, cache=False)


async def _probe(
    call: Call, operation: Operation[Any], probe: Probe, arguments: dict[str, Any]
) -> tuple[Step, Result | None]:
    seconds = min(call.remaining - TIME_TO_ANSWER, call.runtime.settings_of(operation.source).timeout + 1)
    with watching() as seen:
        try:
            async with call.child(fresh=True).deadline(seconds, operation.source.title) as inner:
                result = await call.runtime.run(operation, arguments, inner)
        except RynokError as error:
            return _failed(operation, probe, error, seen), None
    if ("query" in arguments or operation.name.endswith("_search")) and getattr(result, "items", None) == []:
        nothing = RynokError("not_found", notice("probe_empty", "A query that always has results found none."))
        return _failed(operation, probe, nothing, seen), None
    return Step(
        tool=operation.name, status="success", remarks=remarks(getattr(result, "warnings", None) or ()) or None
    ), result


def _failed(operation: Operation[Any], probe: Probe, error: RynokError, seen: set[str]) -> Step:
    if error.code != "parser_drift":
        return Step(tool=operation.name, status="inconclusive", error=error)
    expected = list(dict.fromkeys([*probe.expects, *(error.details.get("paths") or ())]))
    return Step(
        tool=operation.name,
        status="drift_detected",
        error=error,
        moved=moved(expected, seen),
        expected=expected,
        seen=sorted(sorted(seen, key=len)[:MOST_PATHS]),
    )
