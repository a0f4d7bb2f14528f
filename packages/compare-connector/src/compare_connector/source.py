"""The comparison as a source. It has no hosts: it only invokes the marketplaces' operations."""

from typing import Annotated, cast

from pydantic import BeforeValidator, Field
from pydantic_settings import NoDecode

from compare_connector.shops import is_installed_perk
from mcp_core import Source, notice
from mcp_core.runtime import Runtime
from mcp_core.settings import CommaList, Seconds, SourceSettings

USUAL_DAYS, LONGEST_HISTORY = 180, 3650  # of price history


def _perks(value: str | list[str]) -> list[str]:
    perks = value.lower().replace(",", " ").split() if isinstance(value, str) else value
    if not all(map(is_installed_perk, perks)):
        raise ValueError(notice("unknown_perk", "It names a perk that no installed shop has."))
    return perks


class CompareSettings(SourceSettings):
    source_timeout: Annotated[Seconds, Field(gt=0)] = 25
    perks: Annotated[list[str], NoDecode, BeforeValidator(_perks)] = Field(default=[], validation_alias="RYNOK_PERKS")
    history: bool = Field(default=True, validation_alias="RYNOK_HISTORY")
    history_days: int | None = Field(default=None, ge=1, le=LONGEST_HISTORY, validation_alias="RYNOK_HISTORY_DAYS")
    notify: CommaList = Field(default=[], validation_alias="RYNOK_NOTIFY", repr=False)


SOURCE = Source(name="compare", title="The comparison", settings=CompareSettings)


def settings_of(runtime: Runtime) -> CompareSettings:
    return cast(CompareSettings, runtime.settings_of(SOURCE))
