"""One self-contained page that shows a comparison or a price history, as an MCP App or as a file."""

import json
from importlib.resources import files
from pathlib import Path

from mcp_core import Result
from mcp_core.operation import View

SCRIPTS = ("labels.js", "parts.js", "chart.js", "history.js", "comparison.js", "host.js")


def page(result: Result | None = None) -> str:
    """Without a result, the page waits for its host to send one."""

    def read(name: str) -> str:
        return files(__name__).joinpath(name).read_text("utf-8")

    data = json.dumps(result and result.as_dict(), ensure_ascii=False).replace("<", "\\u003c")
    return read("page.html").format(style=read("style.css"), script="\n".join(map(read, SCRIPTS)), data=data)


def write_page(path: Path, result: Result) -> None:
    from mcp_core.cli.files import OutputFile

    with OutputFile(path, overwrite=True).text() as file:
        file.write(page(result))


VIEW = View("ui://rynok/prices.html", lambda runtime: page(), Result.as_dict)
