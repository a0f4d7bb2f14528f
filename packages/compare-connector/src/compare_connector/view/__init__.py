"""One self-contained page that shows a comparison, models, a basket or a price history, as an MCP App or a file."""

import json
from importlib.resources import files

from compare_connector.view.content import shown
from compare_connector.view.labels import labels_for
from mcp_core import Result
from mcp_core.catalogues import in_each_language
from mcp_core.environment.language import language
from mcp_core.operation import View
from mcp_core.runtime import Runtime

# They become one module, so a script may use what any other defines.
SCRIPTS = "words elements offers sections chart history comparison choice basket screens host"


def page(runtime: Runtime, result: Result | None = None) -> str:
    """Without a result, the page waits for its host to send one."""

    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text("utf-8")

    content = {
        "labels": in_each_language(lambda: labels_for(runtime.shops.values())),
        "language": language(),
        "anySite": [shop.name for shop in runtime.shops.values() if shop.any_site],
        "result": result and in_each_language(lambda: shown(result)),
    }
    data = json.dumps(content, ensure_ascii=False).replace("<", "\\u003c")
    script = "\n".join(read(f"scripts/{name}.js") for name in SCRIPTS.split())
    return read("page.html").format(style=read("style.css"), script=script, data=data)


VIEW = View("ui://rynok/prices.html", page, shown)
