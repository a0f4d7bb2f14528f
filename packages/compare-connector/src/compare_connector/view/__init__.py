"""One self-contained page that shows a comparison or a price history, as an MCP App or as a file."""

import json
from importlib.resources import files
from typing import Any

from compare_connector.view.labels import LABELS
from mcp_core import Result
from mcp_core.catalogues import in_each_language
from mcp_core.environment.language import language
from mcp_core.notices import Reader, worded
from mcp_core.operation import View
from mcp_core.runtime import Runtime

SCRIPTS = ("labels.js", "parts.js", "chart.js", "history.js", "comparison.js", "host.js")
SAID_IN_LABELS = ("sample_data", "history.site_points", "history.too_little")


def page(runtime: Runtime, result: Result | None = None) -> str:
    """Without a result, the page waits for its host to send one."""

    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text("utf-8")

    labels = LABELS | {shop.name: shop.title for shop in runtime.shops.values()}
    content = {
        "labels": in_each_language(lambda: {key: worded(label) for key, label in labels.items()}),
        "language": language(),
        "result": result and in_each_language(lambda: shown(result)),
    }
    data = json.dumps(content, ensure_ascii=False).replace("<", "\\u003c")
    return read("page.html").format(style=read("style.css"), script="\n".join(map(read, SCRIPTS)), data=data)


def shown(result: Result) -> dict[str, Any]:
    """Worded for a person, and without the warnings that the page has labels for."""
    warnings = [each for each in getattr(result, "warnings", ()) if each.kind not in SAID_IN_LABELS]
    return result.model_copy(update={"warnings": warnings}).as_dict(Reader.PERSON)


VIEW = View("ui://rynok/prices.html", page, shown)
