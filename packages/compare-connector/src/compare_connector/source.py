"""The comparison as a source. It has no hosts: it only invokes the marketplaces' operations."""

from typing import Annotated, cast

from pydantic import AfterValidator, BeforeValidator, Field
from pydantic_settings import NoDecode

from mcp_core import Source, notice
from mcp_core.notices import Title
from mcp_core.runtime import Runtime
from mcp_core.runtime.registry import installed_shop
from mcp_core.settings import CommaList, Seconds, SourceSettings

USUAL_DAYS, LONGEST_HISTORY = 180, 3650  # of price history


def is_installed_perk(perk: str) -> bool:
    """One setting serves all of a user's servers, so it may name the perk of a shop that this one has not mounted."""
    shop = installed_shop(perk.partition("_")[0])
    return shop is not None and perk in shop.perks


def _perks(value: str | list[str]) -> list[str]:
    perks = value.lower().replace(",", " ").split() if isinstance(value, str) else value
    if not all(map(is_installed_perk, perks)):
        raise ValueError(notice("unknown_perk", "It names a perk that no installed shop has."))
    return perks


def _shops(names: list[str]) -> list[str]:
    shops = [installed_shop(name.lower()) for name in names]
    if not all(shops):
        raise ValueError(notice("unknown_shop", "It names a shop that is not installed."))
    return [shop.name for shop in shops if shop]


class CompareSettings(SourceSettings):
    sources: Annotated[CommaList, AfterValidator(_shops)] = Field(default=[])
    source_timeout: Annotated[Seconds, Field(gt=0)] = 25
    perks: Annotated[list[str], NoDecode, BeforeValidator(_perks)] = Field(default=[], validation_alias="RYNOK_PERKS")
    history: bool = Field(default=True, validation_alias="RYNOK_HISTORY")
    history_days: int | None = Field(default=None, ge=1, le=LONGEST_HISTORY, validation_alias="RYNOK_HISTORY_DAYS")


SOURCE = Source(name="compare", title=Title("The comparison", "Сравнение цен"), settings=CompareSettings)


def settings_of(runtime: Runtime) -> CompareSettings:
    return cast(CompareSettings, runtime.settings_of(SOURCE))
