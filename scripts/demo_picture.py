"""Photographs the demo for the docs, in a terminal and in the view, into docs/images. Needs Chromium."""

import io
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from mcp_core.settings import ChromeSettings
from mcp_core.transport.chrome.launch import find_browser

IMAGES = Path(__file__).parent.parent / "docs" / "images"
QUERY, COLUMNS = "iphone 16 128", 112
TERMINAL = """<meta charset="utf-8"><style>a {{ color: inherit; text-decoration: none }}</style>
<pre style="display: inline-block; padding: 20px; font: 14px/1.35 'DejaVu Sans Mono', monospace;
color: {foreground}; background: {background}">{code}</pre>"""
VIEWS = (
    ("compare", QUERY),
    ("models", "робот пылесос до 20000"),
    ("history", "show", "https://www.wildberries.ru/catalog/900000000005/detail.aspx"),
)
WIDTH, HEIGHT = 420, 720  # of each view


def demo(*words: str, language: str) -> str:
    command = [str(Path(sys.executable).with_name("marketplace-mcp")), *words, "--demo"]
    settings = {"FORCE_COLOR": "1", "TERM": "xterm-256color", "COLUMNS": str(COLUMNS), "RYNOK_LANG": language}
    return subprocess.run(command, env=os.environ | settings, capture_output=True, check=True).stdout.decode()


def draw_terminal(browser: Browser) -> None:
    screen = Console(record=True, width=COLUMNS, file=io.StringIO())
    output = Text.from_ansi(demo("compare", QUERY, language="en"))
    screen.print(Text(f'$ uv run marketplace-mcp compare --demo "{QUERY}"\n'), output, sep="", end="")
    page = browser.new_page(device_scale_factor=1.5, offline=True)
    page.set_content(screen.export_html(theme=MONOKAI, inline_styles=True, code_format=TERMINAL))
    page.locator("pre").screenshot(path=IMAGES / "demo.png")


def draw_views(browser: Browser, language: str, name: str) -> None:
    with TemporaryDirectory() as folder:
        frames = ""
        for number, words in enumerate(VIEWS):
            demo(*words, "--html", str(Path(folder, f"{number}.html")), language=language)
            frames += f'<iframe src="{number}.html" width={WIDTH} height={HEIGHT} style="border: 0"></iframe>'
        (row := Path(folder, "row.html")).write_text(f'<body style="margin: 0">{frames}', encoding="utf-8")
        page = browser.new_page(viewport={"width": WIDTH * len(VIEWS), "height": HEIGHT}, offline=True)
        page.goto(row.as_uri())
        page.frame_locator("iframe >> nth=-1").locator(".marker circle").wait_for()
        page.screenshot(path=IMAGES / name)


def main() -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(ChromeSettings()))
        draw_terminal(browser)
        draw_views(browser, "en", "view.png")
        draw_views(browser, "ru", "view.ru.png")


if __name__ == "__main__":
    main()
