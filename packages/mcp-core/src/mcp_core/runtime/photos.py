"""A card's photos, downloaded from its shop's image hosts. They are too large for the cache."""

import asyncio
import re
from typing import Any

from mcp_core.errors import RynokError
from mcp_core.exchange import Road
from mcp_core.models import Card, Photo
from mcp_core.notices import Notice, counted, notice
from mcp_core.operation import Operation
from mcp_core.runtime.call import Call
from mcp_core.source import Source
from mcp_core.transport.fetch import Fetch
from mcp_core.transport.pacing import OneSite

LARGEST_PHOTO = 2**20
# The types that clients take, by their first bytes: a host's Content-Type may stand on an error page.
SIGNATURES = {
    "image/jpeg": rb"\xff\xd8\xff",
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"(?s)RIFF....WEBPVP8",
}
NO_PHOTOS = notice("photos.none", "Rynok found no photo of this product.")


async def with_photos(card: Card, wanted: int, operation: Operation[Any], call: Call) -> Card:
    """A photo that fails is a warning."""
    fetch, addresses = Fetch(_image_hosts_of(operation), call), card.gallery[:wanted]
    failures: list[list[Notice]] = [[] for _ in addresses]  # apart, so that they come in the photos' order
    downloads = (
        fetch.optional(_download(fetch, url), notice("photos.failed", "Could not get photo {number}.", number=n), own)
        for n, (url, own) in enumerate(zip(addresses, failures, strict=True), 1)
    )
    photos = list(filter(None, await asyncio.gather(*downloads)))
    warnings = [*card.warnings, *(failure for own in failures for failure in own)]
    if len(addresses) < wanted:
        only = counted(
            "photos.fewer", "Rynok found only {count} photo.", "Rynok found only {count} photos.", count=len(addresses)
        )
        warnings.append(only if addresses else NO_PHOTOS)
    return card.model_copy(update={"photos": photos or None, "warnings": warnings})


def _image_hosts_of(card: Operation[Any]) -> Source:
    """They have the shop's settings, but pauses of their own: a refused photo must not stop its searches."""
    shop, hosts = card.source, card.photo_hosts
    return OneSite(
        name=shop.name,
        title=shop.title,
        hosts=dict.fromkeys(hosts, (Road.HTTPS,)),
        unpaced=hosts,
        max_bytes=LARGEST_PHOTO,
        headers=shop.headers,
        settings=shop.settings,
    )


async def _download(fetch: Fetch, url: str) -> Photo:
    missing = notice("photos.gone", "The site no longer has it.")
    data = (await fetch.get(url, headers={"Accept": ",".join(SIGNATURES)}, follow=True, missing=missing)).body
    for mime_type, signature in SIGNATURES.items():
        if re.match(signature, data):
            return Photo(url=url, mime_type=mime_type, data=data)
    raise RynokError("transport_down", notice("photos.not_an_image", "It is not a JPEG, PNG, GIF or WebP image."))
