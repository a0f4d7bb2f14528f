"""The connector's settings, by the prefix of their variables."""

import os
import re
import ssl
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, ByteSize, Field, FilePath, PlainValidator, TypeAdapter
from pydantic_settings import NoDecode

from mcp_core.notices import notice
from mcp_core.settings import CommaList, Proxy, Seconds, Settings, SourceSettings

SECONDS_IN = {"hour": 3600, "day": 86_400, "week": 7 * 86_400, "month": 30 * 86_400}


class Limit(NamedTuple):
    """A size or a count, or else an age."""

    amount: int | None = None
    seconds: int | None = None


def _limit(value: str | Limit, *, unit: str) -> Limit:
    if isinstance(value, Limit):
        return value
    if age := re.fullmatch(r"([1-9]\d*) *(hour|day|week|month)s?", value.strip().lower()):
        return Limit(seconds=int(age[1]) * SECONDS_IN[age[2]])
    if unit == "files" and (count := re.fullmatch(r"(\d+)(?: *files?)?", value.strip())):
        return Limit(amount=int(count[1]))
    if unit == "MB" and re.fullmatch(r"[1-9][\d.]* *(?:[kmg]i?)?b", value.strip().lower()):
        return Limit(amount=TypeAdapter(ByteSize).validate_python(value))
    examples = (f"5 {unit}", "7 days")
    raise ValueError(notice("research.bad_limit", "It must look like one of these: {examples}.", examples=examples))


def _certificates(path: FilePath) -> str | bytes:
    """PEM as text or DER as bytes, which is how `ssl` tells them apart."""
    data = path.read_bytes()
    return b"\n".join(re.findall(rb"(?s)-----BEGIN CERT.*?-----END CERTIFICATE-----", data)).decode() or data


def _holds_certificates(path: FilePath) -> FilePath:
    try:
        ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(cadata=_certificates(path))
    except (OSError, ValueError):
        raise ValueError(notice("research.bad_ca", "It must be a certificate file, PEM or DER.")) from None
    return path


class ResearchSettings(SourceSettings):
    """RESEARCH_*"""

    cache_ttl: Seconds = 600
    lang: Annotated[Literal["ru", "en"], BeforeValidator(str.lower)] = "ru"
    keyless: bool = True  # for search
    providers: FilePath | None = None


class OutboundSettings(SourceSettings):
    """<INSTANCE>_* of a hosted provider."""

    proxy: Proxy | None = Field(default_factory=lambda: os.environ.get("RESEARCH_PROXY", "").strip() or None)


class ReadSettings(OutboundSettings):
    """READ_*"""

    keyless: CommaList = Field(default_factory=list)  # the remote readers that may be asked without their keys
    ca_file: Annotated[FilePath, AfterValidator(_holds_certificates)] | None = None
    max_mb: float = Field(default=20, gt=0, le=40)
    render: bool = True
    remote: bool = True

    @cached_property
    def extra_ca(self) -> str | bytes | None:
        """Read by the HTTPS transport."""
        return _certificates(self.ca_file) if self.ca_file else None


class SearchSettings(Settings):
    """SEARCH_*"""

    timeout: Annotated[Seconds, Field(gt=0)] = 15
    rerank_enabled: bool = True


class FallbackSettings(Settings):
    """FALLBACK_*"""

    min_chars: int = Field(default=400, ge=1, le=20_000)


class LogSettings(Settings):
    """LOG_*"""

    file: str | None = None
    rotation: Annotated[Limit, NoDecode, PlainValidator(lambda value: _limit(value, unit="MB"))] = Limit(5_000_000)
    retention: Annotated[Limit, NoDecode, PlainValidator(lambda value: _limit(value, unit="files"))] = Limit(3)
