"""One GET from this machine. It tells what the address holds, and the same body is what gets read."""

import re
from typing import TYPE_CHECKING

from mcp_core import Response
from research_connector.extract.decoding import decoded
from research_connector.extract.html import article
from research_connector.failures import Verdict, require_success
from research_connector.providers import Provider, Text, register

if TYPE_CHECKING:
    from research_connector.visit import Visit

TEXT_TYPES = r"text/.*|application/(?:.*\+)?(?:x-)?(?:json|ndjson|xml|yaml|toml|javascript|sh|sql)"
UNTELLING_TYPES = ("", "application/octet-stream", "binary/octet-stream", "application/pdf")


async def read(visit: "Visit") -> Text:
    response = await visit.download()
    require_success(response.status)
    kind = _kind(response)
    if kind == "pdf":
        return Text("", url=response.url, verbatim=True, pdf=response.body)
    if kind == "text":
        return Text(await visit.extract(decoded, response.body, _charset(response)), url=response.url, verbatim=True)
    return await visit.extract(article, response.body, response.url, visit.min_chars, _charset(response))


def _charset(response: Response) -> str | None:
    stated = re.search(r"""(?i);\s*charset\s*=\s*["']?([\w.:-]+)""", response.headers.get("content-type", ""))
    return stated[1] if stated else None


def _kind(response: Response) -> str:
    """The bytes outrank the stated type: a `.pdf` address may serve a login page."""
    stated = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    start = response.body[:1024]
    if re.search(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?\s*%PDF-\d" if "pdf" in stated else rb"\A\W*%PDF-\d", start):
        return "pdf"
    is_text = b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if "html" in stated or (stated in UNTELLING_TYPES and response.is_html):
        return "text" if re.match(rb'\s*[\[{]\s*["{]', start) else "html"
    if is_text and (stated in UNTELLING_TYPES or re.fullmatch(TEXT_TYPES, stated)):
        return "text"
    message = f"The address holds a file ({stated[:80] or 'of no stated type'}) that is no page, PDF or text."
    raise Verdict("bad_request", message, reason="unsupported_type", next_step="Look for an HTML or PDF version.")


register("direct", Provider(visit=read, seconds=30))
