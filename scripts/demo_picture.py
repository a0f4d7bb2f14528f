"""Runs the README's first command and photographs its output as docs/images/demo.png. Needs Chromium."""

import io
import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from mcp_core.settings import ChromeSettings
from mcp_core.transport.chrome.launch import find_browser

TARGET = Path(__file__).parent.parent / "docs" / "images" / "demo.png"
QUERY, COLUMNS = "iphone 16 128", 112
PAGE = """<meta charset="utf-8"><style>a {{ color: inherit; text-decoration: none }}</style>
<pre style="display: inline-block; padding: 20px; font: 14px/1.35 'DejaVu Sans Mono', monospace;
color: {foreground}; background: {background}">{code}</pre>"""


def main() -> None:
    command = [str(Path(sys.executable).with_name("marketplace-mcp")), "compare", "--demo", QUERY]
    environment = os.environ | {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": str(COLUMNS)}
    output = subprocess.run(command, env=environment, capture_output=True, check=True).stdout.decode()
    screen = Console(record=True, width=COLUMNS, file=io.StringIO())
    screen.print(Text(f'$ uv run marketplace-mcp compare --demo "{QUERY}"\n'), Text.from_ansi(output), sep="", end="")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(ChromeSettings()))
        page = browser.new_page(device_scale_factor=1.5, offline=True)
        page.set_content(screen.export_html(theme=MONOKAI, inline_styles=True, code_format=PAGE))
        page.locator("pre").screenshot(path=TARGET)


if __name__ == "__main__":
    main()
