"""The reports as a source. It has no hosts: it only invokes the shops' operations."""

from mcp_core import Source
from mcp_core.notices import Title

FOLDER = "reports"

SOURCE = Source(name="report", title=Title("The report", "Отчёт"), files=FOLDER, uses=("mpstats",))
