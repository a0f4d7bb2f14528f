"""The comparison as a source. It has no hosts: it only invokes the marketplaces' operations."""

from typing import Annotated, cast

from pydantic import BeforeValidator, Field
from pydantic_settings import NoDecode

from compare_connector.wishes import Perk
from mcp_core import Source
from mcp_core.runtime import Runtime
from mcp_core.settings import CommaList, Seconds, SourceSettings


def _names(value: object) -> object:
    return value.lower().replace(",", " ").split() if isinstance(value, str) else value


class CompareSettings(SourceSettings):
    source_timeout: Annotated[Seconds, Field(gt=0)] = 25
    perks: Annotated[list[Perk], NoDecode, BeforeValidator(_names)] = Field(default=[], validation_alias="RYNOK_PERKS")
    history: bool = Field(default=True, validation_alias="RYNOK_HISTORY")
    history_days: int = Field(default=365, ge=1, le=3650, validation_alias="RYNOK_HISTORY_DAYS")
    notify: CommaList = Field(default=[], validation_alias="RYNOK_NOTIFY", repr=False)


SOURCE = Source(name="compare", title="The comparison", settings=CompareSettings)


def settings_of(runtime: Runtime) -> CompareSettings:
    return cast(CompareSettings, runtime.settings_of(SOURCE))
