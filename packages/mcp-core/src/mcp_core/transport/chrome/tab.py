"""One Chrome tab, known by its target id: we never touch a tab that we did not open."""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urldefrag, urlsplit

from mcp_core.errors import RynokError
from mcp_core.exchange import ConnectionFault, Request, Response, redirect_loop, too_large
from mcp_core.notices import notice
from mcp_core.source import Source
from mcp_core.transport.chrome import scripts
from mcp_core.transport.chrome.cdp import Cdp, CommandFailed
from mcp_core.transport.chrome.proxy import ProxyLogin

TAB_CLOSED = notice("chrome.tab_closed", "its tab was closed")
INTERRUPTED = notice("chrome.interrupted", "its page interrupted the request")
REQUEST_FAILED = notice("chrome.request_failed", "the request failed in Chrome")


@dataclass(frozen=True)
class Snapshot:
    page: Response
    loading: bool


class Tab:
    def __init__(self, cdp: Cdp, target: str, session: str, source: Source) -> None:
        self.target = target
        self.awaited: set[str] = set()  # ids of the page's own requests for data or scripts that are still under way
        self._cdp = cdp
        self._session = session
        self._source = source
        self._broken: RynokError | None = None
        self._document: dict[str, Any] = {}  # the response event of the main frame's last document
        self._document_bytes = 0
        self._followed: set[str] = set()  # ids of the requests whose failure is ours to explain
        self._fetching: str | None = None
        self._failure = ""
        self._login: ProxyLogin | None = None
        cdp.listeners[session] = self._on_event

    @classmethod
    async def open(cls, cdp: Cdp, source: Source, route: str) -> "Tab":
        creation = asyncio.ensure_future(cdp.send("Target.createTarget", url="about:blank", background=True))
        try:
            tab = await cls.attach(cdp, (await asyncio.shield(creation))["targetId"], source)
            # A background tab counts as hidden: it gets no scroll events, and its timers crawl. This lasts until we
            # detach, so a tab that is left to the person is an ordinary one.
            await tab._send("Emulation.setFocusEmulationEnabled", enabled=True)
            if (login := ProxyLogin(route)).is_needed:  # a tab's first request is always for a page
                tab._login = login
                await tab._send("Fetch.enable", handleAuthRequests=True, patterns=[{"resourceType": "Document"}])
            return tab
        except BaseException:  # Chrome opens the tab even if we stop waiting for it
            with suppress(RynokError):
                cdp.send_and_forget("Target.closeTarget", targetId=(await creation)["targetId"])
            raise

    @classmethod
    async def attach(cls, cdp: Cdp, target: str, source: Source) -> "Tab":
        attached = await cdp.send("Target.attachToTarget", targetId=target, flatten=True)
        tab = cls(cdp, target, attached["sessionId"], source)
        await tab._send("Page.enable")
        await tab._send("Network.enable", maxTotalBufferSize=1, maxResourceBufferSize=1)
        return tab

    @property
    def is_alive(self) -> bool:
        return self._broken is None and self._cdp.is_open

    @property
    def url(self) -> str:
        return str(self._document.get("response", {}).get("url", "about:blank"))

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    async def navigate(self, url: str) -> None:
        self._document, self._failure, self.awaited = {}, "", set()
        error = (await self._send("Page.navigate", url=url)).get("errorText")
        if error and not self._error_status():
            raise self._explain(error)

    @asynccontextmanager
    async def drawn(self) -> AsyncIterator[None]:
        """Chrome draws a background tab once a second, and a page learns what is in view only when it is drawn.

        A tab that is being filmed is drawn at full speed. The film is a few pixels wide, and nobody looks at it.
        """
        with suppress(CommandFailed):
            await self._send("Page.startScreencast", format="jpeg", quality=1, maxWidth=16, maxHeight=16)
        try:
            yield
        finally:
            self._cdp.send_and_forget("Page.stopScreencast", self._session)

    async def scroll(self) -> bool:
        """Goes further down the page. False once it has been through all of it."""
        try:
            return bool((await self._evaluate(scripts.SCROLL))["moved"])
        except CommandFailed:
            return True

    async def snapshot(self) -> Snapshot | None:
        """None while a reload replaces the page."""
        try:
            page = await self._evaluate(scripts.SNAPSHOT, limit=self._source.max_bytes)
        except CommandFailed:
            return None
        answer = self._document.get("response", {})
        headers = {name.lower(): value for name, value in answer.get("headers", {}).items()}
        if page["url"].startswith("chrome-error:"):  # Chrome's own page, shown for an empty error body too
            if not self._error_status():
                raise self._explain(self._failure)
            return Snapshot(Response(answer["url"], answer["status"], b"", headers), loading=False)
        status = page.get("status") or answer.get("status", 200)
        return Snapshot(Response(page["url"], status, page["text"].encode(errors="replace"), headers), page["loading"])

    async def fetch(self, request: Request, storage_headers: Mapping[str, str]) -> Response:
        self._fetching, self._failure = urldefrag(request.url).url, ""
        try:
            answer = await self._evaluate(
                scripts.FETCH,
                url=request.url,
                method=request.method,
                headers=dict(request.headers),
                body=request.body and request.body.decode(),
                storageHeaders=dict(storage_headers),
                limit=self._source.max_bytes,
            )
        except asyncio.CancelledError:
            self._cdp.send_and_forget("Runtime.evaluate", self._session, expression=scripts.ABORT)
            raise
        if answer.get("failed"):
            await self._send("Runtime.evaluate", expression="0")  # lets the event with the cause arrive
            raise self._explain(self._failure)
        body = answer["text"].encode(errors="replace")
        return Response(answer["url"], answer["status"], body, answer["headers"], answer["redirected"])

    async def has_cookie(self, url: str, name: str) -> bool:
        return any(cookie["name"] == name for cookie in await self._cookies(url))

    async def set_cookies(self, request: Request) -> None:
        """Replaces the site's own cookie of that name where there is one, so that the two cannot compete."""
        for name, value in request.cookies.items():
            present = [cookie for cookie in await self._cookies(request.url) if cookie["name"] == name]
            for place in [{"domain": c["domain"], "path": c["path"]} for c in present] or [{"path": "/"}]:
                await self._send("Network.setCookie", name=name, value=value, url=request.url, **place)

    async def bring_forward(self) -> None:
        with suppress(RynokError):
            await self._cdp.send("Target.activateTarget", targetId=self.target)

    def release(self) -> None:
        """Stops listening, and leaves the tab open."""
        self._leave("Target.detachFromTarget", sessionId=self._session)

    def close(self) -> None:
        self._leave("Target.closeTarget", targetId=self.target)

    def _leave(self, method: str, **params: str) -> None:
        self._break(ConnectionFault(self._source.title, TAB_CLOSED))
        self._cdp.listeners.pop(self._session, None)
        self._cdp.send_and_forget(method, **params)

    async def _cookies(self, url: str) -> list[dict[str, Any]]:
        cookies: list[dict[str, Any]] = (await self._send("Network.getCookies", urls=[url]))["cookies"]
        return cookies

    async def _send(self, method: str, /, **params: Any) -> dict[str, Any]:
        if self._broken:
            raise self._broken
        return await self._cdp.send(method, self._session, **params)

    async def _evaluate(self, function: str, /, **arguments: Any) -> dict[str, Any]:
        expression = f"({function})({json.dumps(arguments)})"
        outcome = await self._send("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        value = outcome["result"].get("value")
        if "exceptionDetails" in outcome or not isinstance(value, dict):
            raise CommandFailed(self._source.title, INTERRUPTED)
        if value.get("tooLarge"):
            raise too_large(self._source.title, self._source.max_bytes)
        return value

    def _error_status(self) -> bool:
        return bool(self._document.get("response", {}).get("status", 0) >= 400)

    def _explain(self, failure: str) -> RynokError:
        if "TOO_MANY_REDIRECTS" in failure:
            return redirect_loop(self._source.title)
        return ConnectionFault(self._source.title, failure or REQUEST_FAILED)

    def _break(self, error: RynokError) -> None:
        self._broken = self._broken or error
        self._cdp.fail(self._session, error)

    def _answer_challenge(self, login: ProxyLogin, event: dict[str, Any]) -> None:
        try:
            answer = {"requestId": event["requestId"], "authChallengeResponse": login.answer(event)}
        except RynokError as error:
            self._break(error)
        else:
            self._cdp.send_and_forget("Fetch.continueWithAuth", self._session, **answer)

    def _on_event(self, method: str, event: dict[str, Any]) -> None:
        is_page = event.get("type") == "Document" and event.get("frameId") == self.target
        if method == "Network.requestWillBeSent" and event.get("type") in ("XHR", "Fetch", "Script"):
            self.awaited.add(event["requestId"])
        elif method in ("Network.loadingFinished", "Network.loadingFailed"):
            self.awaited.discard(event["requestId"])
        match method:
            case "Network.requestWillBeSent" if is_page or event["request"]["url"] == self._fetching:
                self._followed = {event["requestId"]}
            case "Network.loadingFailed" if event["requestId"] in self._followed:
                self._failure = event["errorText"]
            case "Network.responseReceived" if is_page:
                self._document, self._document_bytes = event, 0
            case "Network.dataReceived" if event["requestId"] == self._document.get("requestId"):
                self._document_bytes += event["dataLength"]
                if self._document_bytes > self._source.max_bytes:
                    self._break(too_large(self._source.title, self._source.max_bytes))
            case "Fetch.requestPaused":
                self._cdp.send_and_forget("Fetch.continueRequest", self._session, requestId=event["requestId"])
            case "Fetch.authRequired" if self._login:
                self._answer_challenge(self._login, event)
            case "Page.javascriptDialogOpening":  # an open dialog would freeze every script
                leaving = event["type"] == "beforeunload"
                self._cdp.send_and_forget("Page.handleJavaScriptDialog", self._session, accept=leaving)
            case "Target.detachedFromTarget" | "Inspector.targetCrashed":
                self._break(ConnectionFault(self._source.title, TAB_CLOSED))
