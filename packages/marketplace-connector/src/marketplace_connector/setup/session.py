"""What the steps of one `setup` share."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from marketplace_connector.install.installer import lasting_scripts
from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import Dialogue
from marketplace_connector.setup.saved_settings import current_list
from mcp_core import Notice, Source
from mcp_core.errors import SettingsError
from mcp_core.runtime.registry import discover, installed_names


@dataclass
class Session:
    dialogue: Dialogue
    sources: Sequence[Source]
    failed: bool = False

    @property
    def compares(self) -> bool:
        return any(source.name == "compare" for source in self.sources)

    @property
    def mounted(self) -> list[Source]:
        chosen = [name.lower() for name in current_list("RYNOK_SOURCES")]
        return [source for source in self.sources if not chosen or any(_is(source, name) for name in chosen)]

    @property
    def shops(self) -> list[Source]:
        """Those that a comparison can ask."""
        return [source for source in self.mounted if self.compares and source.shop and source.shop.search]

    @cached_property
    def scripts(self) -> Path:
        return lasting_scripts(only_show=False)

    def fail(self, problem: Notice) -> None:
        """The other steps go on."""
        self.failed = True
        explain(problem, "red")


def loadable_sources() -> list[Source]:
    """Their settings are not checked, since a bad one may be what the person has come to replace."""
    sources: list[Source] = []
    for name in installed_names():
        with suppress(SettingsError):
            sources += discover(name.__eq__).sources
    return sources


def _is(source: Source, name: str) -> bool:
    return source.shop.answers_to(name) if source.shop else name in (source.name, source.title.lower())
