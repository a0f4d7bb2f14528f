"""A page's main content as Markdown."""

import re
import warnings
from copy import deepcopy
from typing import Any
from urllib.parse import urljoin

from mcp_core.parsing import text
from research_connector.providers import Text
from research_connector.read.content import is_wall, length, visible
from research_connector.read.extract.decoding import decoded
from research_connector.read.extract.sections import Tree, loses_content

MOST_NODES_FOR_A_SECOND_OPINION = 15_000
LOADS_MORE = (
    "//script[not(contains(@type, 'json'))] | //iframe | //frame | //*[@onload]"
    " | //meta[translate(@http-equiv, 'REFSH', 'refsh') = 'refresh']"
)
LAYOUT_TABLES = "//table[.//table or not(.//tr[2]) or not(.//tr/*[2])]"


def article(body: bytes, url: str, enough: int, charset: str | None = None) -> Text:
    """A page with under `enough` characters and nothing that could load more is given whole."""
    with warnings.catch_warnings(action="ignore"):  # its downloader, which we never use, misses PySocks
        import trafilatura

    markup = decoded(body, charset, is_html=True)
    tree = trafilatura.load_html(markup)
    if tree is None:  # it takes only documents, and some servers send a fragment
        tree = trafilatura.load_html(f"<html><body>{markup}</body></html>")
    if tree is None:
        return Text("", url=url)
    title, is_static = text(tree.findtext(".//title")), not tree.xpath(LOADS_MORE)
    _resolve_links(tree, url)
    _keep_numbers_apart(tree)
    options: dict[str, Any] = {"include_links": True, "include_comments": False, "favor_recall": True}
    content = trafilatura.extract(deepcopy(tree), output_format="markdown", **options) or ""
    headings = "".join(f"# {heading.xpath('normalize-space()')}\n" for heading in tree.xpath("//h1"))
    if headings and is_wall(title, headings + content):  # either extractor may drop the heading that gives it away
        return Text(headings + content, title, url)
    if length(content) >= enough:
        return Text(_tighter(tree, content), title, url)
    if is_static:
        return Text(_markdown(tree), title, url, whole=True)
    # trafilatura flattens a short page. But a long rest that it passed over is only the frame of a script's content.
    rest = _markdown(tree, "nav", "footer", "aside", "noscript")
    return Text(rest if length(rest) < enough else content, title, url)


def _tighter(tree: Tree, content: str) -> str:
    """Readability's text, if it is from half to about all of trafilatura's: then it has mostly dropped teasers."""
    from lxml.html import fromstring
    from readability import Document
    from readability.readability import Unparseable

    if tree.xpath("count(//*)") > MOST_NODES_FOR_A_SECOND_OPINION:
        return content
    try:
        summary = fromstring(Document(tree).summary(html_partial=True))
    except Unparseable:
        return content
    if not 0.5 <= _words(" ".join(summary.itertext())) / max(1, _words(visible(content))) <= 1.25:
        return content
    if loses_content(tree, visible(content), summary):
        return content
    other = _markdown(summary)
    keeps_structure = all(
        len(re.findall(mark, other)) >= len(re.findall(mark, content)) for mark in ("```", r"\n\| ?-")
    )
    return other if keeps_structure else content


def _words(plain: str) -> int:
    return len(re.findall(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+", plain))


def _keep_numbers_apart(tree: Tree) -> None:
    """Without its tags, 10<sup>5</sup> would read 105. It becomes 10^5, and 101<sub>2</sub> becomes 101_2."""
    for index in tree.xpath("//sup | //sub"):
        if not re.match(r"\s*[-+\u2212\u2013]?\d", index.text_content()):
            continue
        if index.tag == "sup" or _text_before(index)[-1:].isdigit():
            index.text = ("^" if index.tag == "sup" else "_") + (index.text or "").lstrip()
            index.tail = re.sub(r"\A(?=\d)", " ", index.tail or "")
            index.drop_tag()


def _text_before(node: Tree) -> str:
    previous = node.getprevious()
    return str(node.getparent().text or "" if previous is None else previous.tail or previous.xpath("string()"))


def _resolve_links(tree: Tree, url: str) -> None:
    stated = tree.xpath("string(//base/@href)")
    for link in tree.xpath("//a[@href]"):
        try:
            target = urljoin(urljoin(url, stated), link.attrib.pop("href").strip())
            if target.lower().startswith(("http://", "https://", "mailto:", "tel:")):
                link.set("href", target.replace(" ", "%20"))
        except ValueError:
            continue


def _markdown(tree: Tree, *unwanted: str) -> str:
    from lxml.etree import strip_elements, tostring
    from markdownify import markdownify

    strip_elements(tree, "head", "title", "script", "style", "template", "svg", "img", *unwanted, with_tail=False)
    for table in tree.xpath(LAYOUT_TABLES):
        for part in (table, *table.xpath("./tr | ./*/tr | ./tr/* | ./*/tr/*")):
            part.tag = "div"
    markup = tostring(tree, encoding="unicode", method="html")
    markdown = markdownify(
        markup,
        heading_style="ATX",
        bullets="-",
        escape_underscores=False,
        escape_asterisks=False,
        table_infer_header=True,
    )
    return markdown.strip()
