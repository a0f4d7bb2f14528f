"""One GET from this machine. It tells what the address holds, and the same body is what gets read."""

import re

from mcp_core import Response, notice
from research_connector.failures import FinalError, ResearchReason, require_success
from research_connector.providers import Provider, Text
from research_connector.read.extract.decoding import decoded
from research_connector.read.extract.html import article
from research_connector.read.extract.worker import extract
from research_connector.read.site import Site

TEXT_TYPES = r"text/.*|application/(?:.*\+)?(?:x-)?(?:json|ndjson|xml|yaml|toml|javascript|sh|sql)"
UNTELLING_TYPES = ("", "application/octet-stream", "binary/octet-stream", "application/pdf")


async def read(site: Site) -> Text:
    response = await site.download()
    require_success(response.status)
    kind = _kind(response)
    if kind == "pdf":
        return Text("", url=response.url, verbatim=True, pdf=response.body)
    if kind == "text":
        content = await extract(site.call, decoded, response.body, _charset(response))
        return Text(content, url=response.url, verbatim=True)
    return await extract(site.call, article, response.body, response.url, site.min_chars, _charset(response))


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
    message = notice("research.other_file", "The address holds a file that is no page, PDF or text.")
    named = notice("research.file_type", "Its type is {type}.", type=stated[:80]) if stated else None
    step = notice("research.next.version", "Look for an HTML or PDF version.")
    raise FinalError("bad_request", message.then(named), reason=ResearchReason.UNSUPPORTED_TYPE, next_step=step)


DIRECT = Provider(read_locally=read, seconds=30)
