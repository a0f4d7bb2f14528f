"""Real captures with a key dropped, a value nulled or retyped, or the body cut.

Each must give the same price, no price, or an error that is not a bug of ours.
MUTATIONS sets how many are tried on each answer.
"""

import json
import os
import random
import re
from email.message import Message
from pathlib import Path
from urllib.parse import urljoin

import pytest

from mcp_core import Reason, Road, RynokError
from mcp_core.exchange import Response
from mcp_core.models import offers_in
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import discover

TWIN = Path(__file__).parents[2] / "shared" / "twin"
MUTATIONS = int(os.environ.get("MUTATIONS", "60"))
PASSES = "x_wbaas_token=1; qrator_jsid2=1; _pcl=1; passed=1"
# A key and its plain value, in JSON at any depth of quoting; or a class or marker in HTML.
KEY = re.compile(r'(?P<q>\\*"|&quot;)(?P<name>\w+)(?P=q): ?(?P<value>[\d.]+|true|false|(?P=q)[^"\\&]{0,40}(?P=q))?')
MARKER = re.compile(r'(?:class|data-[\w-]+)="(?P<name>[^"{]+)"')
ABOUT_MONEY = re.compile(r"(?i)price|discount|type|sale|value|style|badge|current|amount")

# Without these, a page is just what the site serves for goods that have no such discount.
UNDETECTABLE = {"lamoda": ("action", "promocode")}


def cases():
    lines = [line for file in sorted(TWIN.glob("cases*.jsonl")) for line in file.read_text("utf-8").splitlines()]
    # M.Video's card is a shell that only a browser fills, and a shop by link is reached past this transport's guard.
    priced = re.compile(r"(?!compare|mvideo_card|shop_)\w+_(?:search|card|offers|category|assortment)")
    chosen = (case for case in map(json.loads, lines) if priced.fullmatch(case["tool"]) and "error" not in case)
    return [pytest.param(case, id=f"{case['tool']} {case['name']}") for case in chosen if not case.get("old_layout")]


class Twin:
    """The twin's sites at the transport boundary, with one body replaced."""

    def __init__(self, module, case):
        folder = module.CAPTURES / case["tool"].split("_")[0]
        self.module = module
        self.sites = module.Sites(serve={role: folder / file for role, file in case.get("serve", {}).items()})
        self.bodies, self.replaced = {}, {}

    async def send(self, request, channel):
        headers = Message()
        for name, value in {**request.headers, "Cookie": PASSES, "Sec-Fetch-Mode": "cors"}.items():
            headers[name] = value
        url = request.url
        for _ in range(3):
            host, _, target = url.removeprefix("https://").partition("/")
            asked = self.module.Request(request.method, host, f"/{target}", headers, request.body or b"")
            try:
                reply = self.sites(asked)
            except KeyError:  # the request repeats a part of a damaged page
                return Response(url, 400, b"", {})
            if channel.road is not Road.BROWSER or "Location" not in reply.headers:
                break
            url = urljoin(url, reply.headers["Location"])
        if reply.status == 200:
            self.bodies[reply.body] = None
        lowered = {name.lower(): value for name, value in reply.headers.items()}
        return Response(url, reply.status, self.replaced.get(reply.body, reply.body), lowered, url != request.url)

    async def aclose(self):
        pass


def mutations(text, rng):
    edits = [(found["name"], *found.span("name"), "gone") for found in MARKER.finditer(text)]
    for found in KEY.finditer(text):
        edits.append((found["name"], *found.span("name"), "gone"))
        if found["value"]:
            edits += [(found["name"], *found.span("value"), other) for other in ("null", "[]", "{}", "true")]
    rng.shuffle(edits)
    about_money = [edit for edit in edits if ABOUT_MONEY.search(edit[0])]
    for name, start, end, new in dict.fromkeys(about_money[:MUTATIONS] + edits[: MUTATIONS // 3]):
        yield name, f"{name} -> {new} at {start}", text[:start] + new + text[end:]
    for length in rng.sample(range(len(text)), min(len(text), MUTATIONS // 3)):
        yield "", f"cut at {length}", text[:length]


@pytest.mark.parametrize("case", cases())
async def test_a_damaged_answer_never_gives_another_price(case, shared, monkeypatch):
    monkeypatch.syspath_prepend(TWIN)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    import sites

    name = case["tool"].split("_")[0]
    (source,) = discover(name.__eq__).sources
    twin = Twin(sites, case)

    async def prices():
        async with Runtime([source], transport=twin, demo=True) as runtime:
            offers = offers_in(await runtime.call(runtime.operation(case["tool"]), case["args"]))
        return {(offer.id, offer.price) for offer in offers if offer.price}

    true_prices, wrong = await prices(), []
    known = {id for id, _ in true_prices}
    for body in list(twin.bodies):
        for key, change, text in mutations(body.decode(), random.Random(case["name"])):
            twin.replaced = {body: text.encode()}
            try:
                other = {(id, price) for id, price in await prices() - true_prices if id in known or not true_prices}
            except RynokError as error:
                if error.reason is Reason.INTERNAL:
                    wrong.append(f"{change}: {error}")
                continue
            if other and key not in UNDETECTABLE.get(name, ()):
                wrong.append(f"{change}: {other}")
    assert not wrong, "\n".join(wrong)
