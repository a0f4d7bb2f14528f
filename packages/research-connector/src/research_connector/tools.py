"""The three tools. They are declared at start-up, since a setting chooses the language of their help."""

import re
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, Field

from mcp_core import Call, Result, Source, notice
from mcp_core.arguments import LONGEST_LINK, Words
from mcp_core.notices import Title
from mcp_core.runtime import Runtime
from research_connector.config import Config
from research_connector.config.settings import ResearchSettings
from research_connector.help import help_texts
from research_connector.providers import Freshness, Query
from research_connector.read.results import Wanted
from research_connector.startup import Instances

if TYPE_CHECKING:
    from research_connector.service import Service

MOST_URLS = 20


def _language(value: str | None) -> str | None:
    """Providers agree on nothing but the bare code."""
    if code := re.fullmatch(r"([a-z]{2})(?:[-_][a-z]{2,4})?", str(value).lower()):
        return code[1]
    raise ValueError(notice("research.bad_language", "It must be a two-letter code, such as ru or en."))


def _sought(value: str | None) -> str | None:
    if value and value.strip() and not re.search(r"[^\W_]", value):
        raise ValueError(notice("research.bad_find", "It must hold a word or a number."))
    return (value or "").strip() or None


Sought = Annotated[str | None, Field(max_length=200), AfterValidator(_sought)]


def build_source(config: Config, instances: Instances) -> Source:
    source = Source(name="research", title=Title("Web research", "Поиск в интернете"), settings=ResearchSettings)
    say = help_texts(config.research.lang)

    def service(runtime: Runtime) -> "Service":
        from research_connector.service import Service

        return Service(config, instances, runtime)

    # The service has its own cache, so that a call which is answered from it is logged too.
    @source.operation(name="web_search", description=say["web_search"], cache=False)
    async def web_search(
        call: Call,
        query: Annotated[str, Field(description=say["query"], max_length=400), Words],
        limit: Annotated[int, Field(description=say["limit"], ge=1, le=50)] = 10,
        language: Annotated[str | None, Field(description=say["language"]), AfterValidator(_language)] = None,
        freshness: Annotated[Freshness | None, Field(description=say["freshness"])] = None,
    ) -> Result:
        return await call.runtime.service(service).web_search(call, Query(query, limit, language, freshness))

    @source.operation(name="read_page", description=say["read_page"], cache=False)
    async def read_page(
        call: Call,
        url: Annotated[str, Field(description=say["url"], max_length=LONGEST_LINK)],
        max_chars: Annotated[int, Field(description=say["max_chars"], ge=1, le=200_000)] = 7000,
        offset: Annotated[int, Field(description=say["offset"], ge=0)] = 0,
        find: Annotated[Sought, Field(description=say["find"])] = None,
        whole: Annotated[bool, Field(description=say["whole"])] = False,
    ) -> Result:
        return await call.runtime.service(service).read_page(call, url, Wanted(max_chars, offset, find, whole))

    @source.operation(name="read_pages", description=say["read_pages"], cache=False)
    async def read_pages(
        call: Call,
        urls: Annotated[
            list[Annotated[str, Field(max_length=LONGEST_LINK)]],
            Field(description=say["urls"], min_length=1, max_length=MOST_URLS),
        ],
        max_chars: Annotated[int | None, Field(description=say["chars_each"], ge=1, le=50_000)] = None,
        find: Annotated[Sought, Field(description=say["as_read_page"])] = None,
        whole: Annotated[bool, Field(description=say["as_read_page"])] = False,
    ) -> Result:
        return await call.runtime.service(service).read_pages(call, urls, max_chars, find, whole)

    return source
