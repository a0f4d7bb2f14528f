"""One GET from this machine. It tells what the address holds, and the same body is what gets read."""

import re
from urllib.parse import urlsplit

from mcp_core import Notice, Reason, Response, notice
from research_connector.failures import FinalError, ResearchReason, require_success
from research_connector.providers import Provider, Text
from research_connector.read.extract.decoding import decoded
from research_connector.read.extract.delimited import csv_text
from research_connector.read.extract.html.page import page_text
from research_connector.read.extract.office import Damaged, TooLarge, office_text
from research_connector.read.extract.worker import extract
from research_connector.read.site import FINAL_FAULTS, Site

CSV_TYPES = r"(?:text|application)/(?:x-)?(?:csv|(?:comma|tab)-separated-values)|application/vnd\.ms-excel"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # a DOCX or XLSX with a password starts so too
TEXT_TYPES = r"text/.*|application/(?:.*\+)?(?:x-)?(?:json|ndjson|xml|yaml|toml|javascript|sh|sql)"
UNTELLING_TYPES = ("", "application/octet-stream", "binary/octet-stream", "application/pdf")
OTHER_FILE = notice("research.other_file", "The address holds a file that is no page, PDF, DOCX, XLSX or text.")


async def read(site: Site) -> Text:
    response = await site.download()
    require_success(response.status)
    kind = _kind(response)
    if kind == "pdf":
        return Text("", url=response.url, verbatim=True, pdf=response.body)
    if kind == "archive":
        return await _office(site, response)
    if kind == "csv":
        content = await extract(site.call, csv_text, response.body, _charset(response))
        return Text(content, url=response.url, verbatim=True)
    if kind == "text":
        content = await extract(site.call, decoded, response.body, _charset(response))
        return Text(content, url=response.url, verbatim=True)
    return await extract(site.call, page_text, response.body, response.url, site.min_chars, _charset(response))


async def _office(site: Site, response: Response) -> Text:
    try:
        found = await extract(site.call, office_text, response.body, response.url, site.max_bytes)
    except TooLarge:
        message = notice("research.unpacks_large", "Unpacked, the file is over {mb:g} MiB.", mb=site.max_bytes / 2**20)
        step = FINAL_FAULTS[Reason.TOO_LARGE]
        raise FinalError("bad_request", message, reason=Reason.TOO_LARGE, next_step=step) from None
    except Damaged:
        raise _unsupported(notice("research.file_damaged", "The file is damaged.")) from None
    if found is None:
        raise _unsupported(OTHER_FILE)
    if not found.content:
        raise _unsupported(notice("research.file_empty", "The file has no text. Pictures in it are not read."))
    return found


def _charset(response: Response) -> str | None:
    stated = re.search(r"""(?i);\s*charset\s*=\s*["']?([\w.:-]+)""", response.headers.get("content-type", ""))
    return stated[1] if stated else None


def _kind(response: Response) -> str:
    """The bytes outrank the stated type: a `.pdf` address may serve a login page."""
    stated = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    start = response.body[:1024]
    if re.search(rb"(?:\A|[\r\n])(?:\xef\xbb\xbf)?\s*%PDF-\d" if "pdf" in stated else rb"\A\W*%PDF-\d", start):
        return "pdf"
    if start.startswith(b"PK\x03\x04") and re.search(rb"\[Content_Types]\.xml|word/|xl/", response.body):
        return "archive"
    if start.startswith(OLD_OFFICE):
        raise _unsupported(notice("research.old_office", "It is an old DOC or XLS file, or one with a password."))
    is_text = b"\0" not in start or start.startswith((b"\xff\xfe", b"\xfe\xff"))
    if "html" in stated or (response.is_html and (stated in UNTELLING_TYPES or re.fullmatch(CSV_TYPES, stated))):
        return "text" if re.match(rb'\s*[\[{]\s*["{]', start) else "html"
    name = f"{urlsplit(response.url).path} {response.headers.get('content-disposition', '')}"
    is_named_csv = stated in (*UNTELLING_TYPES, "text/plain") and re.search(r"(?i)\.[ct]sv\b", name)
    if is_text and (is_named_csv or re.fullmatch(CSV_TYPES, stated)):
        return "csv"
    if is_text and (stated in UNTELLING_TYPES or re.fullmatch(TEXT_TYPES, stated)):
        return "text"
    named = notice("research.file_type", "Its type is {type}.", type=stated[:80]) if stated else None
    raise _unsupported(OTHER_FILE.then(named))


def _unsupported(message: Notice) -> FinalError:
    step = notice("research.next.version", "Look for an HTML or PDF version.")
    return FinalError("bad_request", message, reason=ResearchReason.UNSUPPORTED_TYPE, next_step=step)


DIRECT = Provider(read_locally=read, seconds=30)
