"""The file for maintainers. It is built from a list of what may go in, and its few sentences are scrubbed too."""

import os
import platform
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from marketplace_connector.doctor.computer import setting_kinds, setting_names, versions
from marketplace_connector.doctor.findings import Finding, verdict
from mcp_core import Source
from mcp_core.notices import Reader
from mcp_core.redaction import HIDDEN, redact
from mcp_core.runtime.selfcheck import Step

LIBRARIES = ("mcp", "httpx", "curl-cffi", "pydantic", "selectolax", "websockets")
SHORTEST_VALUE = 4
PERSONAL = (
    r"\b[a-z][a-z0-9+]*://\S+",  # a link
    r"(?:\b[A-Za-z]:[\\/]|\\\\|(?<![\w\]*])~?/(?=\w))[^'\"\n]*",  # a file's path, which may have spaces
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    r"\+?\d(?:[ ()-]{0,2}\d){6,}",  # a phone number, or an account's
    r"(?=[\w-]{0,64}\d)(?<![\w-])[A-Za-z0-9]{24,}",  # a token
)


def build_report(findings: Sequence[Finding], sources: Iterable[Source]) -> dict[str, Any]:
    known = setting_names(setting_kinds(sources))
    given = {name.upper(): value for name, value in os.environ.items() if value and name.upper() in known}
    scrub = _Scrubber(given)
    about_chrome = next((row.detail.params for row in findings if row.area == "chrome" and row.detail), {})
    chrome = re.match(r"\w+/[\d.]+", about_chrome.get("version", ""))
    return {
        "date": datetime.now(UTC).date().isoformat(),
        "status": verdict(findings),
        "system": f"{platform.system()} {platform.machine()}",
        "versions": {
            "python": platform.python_version(),
            "chrome": chrome and chrome[0],
            **{name: at for name, at in versions().items() if name.replace("_", "-") in LIBRARIES or "rynok" in name},
        },
        "settings_given": sorted(given),
        "checks": [_check(finding, scrub) for finding in findings],
    }


class _Scrubber:
    def __init__(self, settings: dict[str, str]) -> None:
        """Any setting's value may be personal, as a city is. A list of sources is not, and names tools."""
        values = [value.strip() for name, value in settings.items() if name != "RYNOK_SOURCES"]
        values += [Path.home().name, platform.node(), *(os.environ.get(name, "") for name in ("USER", "USERNAME"))]
        words = sorted({value for value in values if len(value) >= SHORTEST_VALUE}, key=len, reverse=True)
        own = [rf"(?i:(?<![^\W_]){re.escape(word)}(?![^\W_]))" for word in words]
        self._pattern = re.compile("|".join([*PERSONAL, *own]))

    def __call__(self, text: str) -> str:
        return self._pattern.sub(HIDDEN, redact(text))

    def each(self, texts: Collection[str] | None) -> list[str]:
        return list(dict.fromkeys(map(self, texts or ())))


def _check(finding: Finding, scrub: _Scrubber) -> dict[str, Any]:
    """Details of this computer name its folders and hosts, so only their state goes in."""
    check: dict[str, Any] = {"area": finding.area, "name": finding.name, "state": finding.state}
    if finding.steps:
        check["steps"] = [_step(step, scrub) for step in finding.steps]
    elif finding.area == "source" and finding.detail:
        check["detail"] = scrub(finding.detail.words(Reader.MAINTAINER))
    return check


def _step(step: Step, scrub: _Scrubber) -> dict[str, Any]:
    error = step.error.as_dict(Reader.MAINTAINER) if step.error else {}
    told = {"tool": step.tool, "status": step.status} | {key: error[key] for key in ("code", "reason") if key in error}
    if step.remarks:
        told["remarks"] = scrub.each(step.remarks)
    if step.status != "drift_detected":
        return told
    told["message"] = scrub(error["message"])
    return told | {
        "moved": {scrub(path): scrub.each(near) for path, near in (step.moved or {}).items()},
        "expected": scrub.each(step.expected),
        "seen": scrub.each(step.seen),
    }
