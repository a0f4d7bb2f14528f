"""What .ci/windows checks. The sites, the browser and the receivers are Linux programs on loopback."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from checking import DEMO_QUERY, LEFT_OUT, ROOT, Tally, expect, expect_a_winner
from proxy import Reply, Request
from stage import Stage, stage

SHARED = ROOT.parent / "shared"
LONGEST_COMMAND = 900
WATCHED = "https://www.wildberries.ru/catalog/498414394/detail.aspx"
PROSE = "Термопара измеряет температуру по разности потенциалов двух металлов, и потому работает без питания. "
TWIN_CHECKS = "^(wb_search rtx|detmir_search lego|ozon_search block page)"  # Chrome, curl and a refusal

# Wine sets the profile's variables itself, so they are replaced from inside.
ENTER_PROFILE = """
import os, sys
profile = os.environ["USERPROFILE"] = os.path.abspath(os.environ["PROFILE_FOLDER"])
os.environ.update(LOCALAPPDATA=profile + "/AppData/Local", APPDATA=profile + "/AppData/Roaming")
sys.modules["_wmi"] = None  # Wine has no working WMI; `platform`, which truststore calls, can do without it
"""
MAIN = "from marketplace_connector import main; main()"
MAKE_LAUNCHER = """
import sysconfig
sys.path.insert(0, sys.argv.pop(1))
from distlib.scripts import ScriptMaker
ScriptMaker(None, sysconfig.get_path("scripts")).make("marketplace-mcp = marketplace_connector:main")
"""
# As an antivirus does it. The store is the Wine prefix's own.
TRUST_ROOT = """
import ctypes, ssl
crypt32, pointer = ctypes.windll.crypt32, ctypes.c_void_p
crypt32.CertOpenStore.restype = pointer
store = pointer(crypt32.CertOpenStore(pointer(10), 0, None, 0x10000, "Root"))  # the current user's system store
root = ssl.PEM_cert_to_DER_cert(open(sys.argv.pop(1)).read())
assert crypt32.CertAddEncodedCertificateToStore(store, 1, root, len(root), 3, None)
crypt32.CertCloseStore(store, 0)
"""


class Person:
    """A Windows user with a Cyrillic name and the default state folder."""

    def __init__(self, twin: Stage) -> None:
        self.twin = twin
        self.profile = Path(tempfile.mkdtemp(dir=twin.folder)) / "Пётр Иванов"
        self.profile.mkdir()
        self.home = self.profile / ".rynok"
        self.env = twin.environment() | {"PROFILE_FOLDER": str(self.profile), "PYTHONIOENCODING": "utf-8"}
        del self.env["RYNOK_HOME"]
        twin.proxy.answer = twin.sites

    def python(self, code: str, *arguments: str | Path, env: Mapping[str, str] | None = None) -> str:
        command = [SHARED / "windows/python", "-c", ENTER_PROFILE + code, *arguments]
        environment = self.env | dict(env or {})
        done = subprocess.run(
            command, env=environment, input="", capture_output=True, encoding="utf-8", timeout=LONGEST_COMMAND
        )
        expect(done.returncode == 0, f"exited with {done.returncode}:\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
        return done.stdout

    def run(self, *arguments: str | Path, **env: str) -> str:
        return self.python(MAIN, *arguments, env=env)

    def call(self, tool: str, arguments: Mapping[str, Any], before: str = "", *given: Path, **env: str) -> Any:
        return json.loads(self.python(before + MAIN, *given, "call", tool, json.dumps(arguments), env=env))

    def save_settings(self, text: str) -> None:
        """As Notepad's "Unicode" does."""
        self.home.mkdir(exist_ok=True)
        (self.home / ".env").write_text(text, encoding="utf-16", newline="\r\n")

    def serve(self, host: str, replies: Mapping[str, Reply]) -> list[Request]:
        """Answers these paths of one host in the twin's place. The list fills with the requests to them."""
        asked = []

        def answer(request: Request) -> Reply:
            if host in request.host and request.target in replies:
                asked.append(request)
                return replies[request.target]
            return self.twin.sites(request)

        self.twin.proxy.answer = answer
        return asked


def demo(person: Person) -> None:
    expect_a_winner(json.loads(person.run("compare", "--demo", "--json", DEMO_QUERY)))


def russian(person: Person) -> None:
    person.save_settings("# язык\nRYNOK_LANG=ru\n")
    expect((said := person.run("--help")).startswith("использование:"), said)


def install(person: Person) -> None:
    """The wheels were unpacked by Linux's uv, which writes no .exe."""
    tools = person.profile / "tools"
    subprocess.run(["uv", "pip", "install", "--quiet", "--target", tools, "distlib>=0.4,<1"], check=True)
    config = person.profile / "AppData/Roaming/Claude/claude_desktop_config.json"
    config.parent.mkdir(parents=True)
    config.write_text('{"theme": "тёмная"}', encoding="utf-8-sig")
    person.python(MAKE_LAUNCHER + MAIN, tools, "install", "claude-desktop", "--sources", "wb")
    saved = json.loads(config.read_bytes())
    expect(saved["theme"] == "тёмная" and saved["mcpServers"]["rynok"]["command"].endswith("-mcp.exe"), saved)


def setup(person: Person) -> None:
    """It keeps what the person wrote, and the next command reads what it saved."""
    person.save_settings("# моё\nWB_TIMEOUT=300\n")
    person.run("setup", "--city", "Казань", "--perks", "wb_wallet", "--use", "shopping", "--shops", "wb")
    saved = (person.home / ".env").read_text(encoding="utf-8-sig")
    expect("# моё" in saved and "wb_wallet" in saved, saved)
    found = person.call("wb_search", {"query": "rtx 5070"})
    expect("Казань" in json.dumps([found["region"], found.get("warnings")], ensure_ascii=False), found)


def watch_across_the_move(person: Person) -> None:
    """A watch that was made where Claude's package kept it is checked from a terminal."""
    old = person.profile / "AppData/Local/Packages/Claude_test/LocalCache/Local/rynok"
    person.run("watch", "add", WATCHED, "--drop-percent", "10", RYNOK_HOME=str(old))
    expect((old / "watches.db").exists() and not person.home.exists(), "RYNOK_HOME was not respected")
    person.twin.sites.log.clear()
    person.run("watch", "check")
    expect(any("498414394" in url for _, _, url in person.twin.sites.log), "the watch was not checked")
    expect((person.home / "watches.db").exists() and not old.exists(), "the folder was not moved")


def folder_move_tests(person: Person) -> None:
    tests = shutil.copy(ROOT / "packages/mcp-core/tests/test_old_homes.py", person.profile)
    said = person.python("import pytest; sys.exit(pytest.main())", "-q", "-p", "no:hypothesispytest", f"C:{tests}")
    expect("skipped" not in said, said)


def read_page(person: Person) -> None:
    """Emulated, a worker's first start can outlast its limit, since it compiles what it imports."""
    person.serve("", {"/article": Reply(f"<title>Термопары</title><p>{PROSE * 8}</p>".encode())})
    url = f"{person.twin.proxy.url}/article"
    person.python("import trafilatura, readability, markdownify")
    page = person.call("read_page", {"url": url}, READ_ALLOW_HOSTS=url.split("/")[2], RESEARCH_TIMEOUT="300")
    expect(PROSE.strip() in page["content"], page)


def hh_token_job(person: Person) -> None:
    """A process of its own gets the token, with a secret that only `.env` holds."""
    person.save_settings("HH_CLIENT_ID=application\nHH_CLIENT_SECRET=made-up-secret\nHH_TIMEOUT=300\n")
    bodies = {"/token": b'{"access_token": "made-up-token"}', "/me": b'{"is_application": true}'}
    asked = person.serve("hh.ru", {path: Reply(body, content_type="application/json") for path, body in bodies.items()})
    person.call("hh_auth_status", {})
    expect([request.target for request in asked] == list(bodies), asked)
    expect(b"made-up-secret" in asked[0].body and "made-up-token" in asked[1].headers["Authorization"], asked)
    with closing(sqlite3.connect(person.home / "hh-tokens.sqlite")) as tokens:
        expect(tokens.execute("SELECT token FROM applications").fetchall() == [("made-up-token",)], "no token is kept")


def system_certificates(person: Person) -> None:
    """With no bundle named, httpx and then curl trust what the system's store holds."""
    for name in ("SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_DIR"):
        person.env.pop(name, None)
    root = person.twin.proxy.authority.file
    expect(person.call("wb_categories", {}, TRUST_ROOT, root)["items"], "httpx got nothing")
    expect(person.call("detmir_search", {"query": "lego technic"})["items"], "curl got nothing")


def cyrillic_bundle(person: Person) -> None:
    bundle = shutil.copy(person.twin.proxy.authority.file, person.profile)
    found = person.call("detmir_search", {"query": "lego technic"}, SSL_CERT_FILE=str(bundle), PYTHONUTF8="1")
    expect(found["items"], found)


def twin_checks(_: Person) -> None:
    command = [sys.executable, SHARED / "twin/check.py", "captures", "-k", TWIN_CHECKS]
    env = os.environ | {"SERVER": str(SHARED / "windows/marketplace-mcp")}
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", timeout=LONGEST_COMMAND)
    expect(done.returncode == 0, done.stdout + done.stderr)


CHECKS = (
    *(folder_move_tests, demo, russian, install, setup, watch_across_the_move, read_page, hh_token_job),
    *(system_certificates, cyrillic_bundle, twin_checks),
)


def main(chosen: str = "") -> int:
    for name in list(filter(LEFT_OUT.fullmatch, os.environ)):
        del os.environ[name]
    tally = Tally()
    with stage() as twin:
        for check in CHECKS:
            if re.search(chosen, check.__name__):
                tally.check(check.__name__, check, Person(twin))
    sys.stdout.write(f"{tally.passed} passed, {tally.failed} failed\n")
    return 1 if tally.failed or not tally.passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
