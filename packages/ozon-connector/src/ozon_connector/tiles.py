"""The tiles that search pages and sellers' pages are made of."""

import re
from datetime import date
from html import unescape
from itertools import pairwise
from typing import Any

from mcp_core import Offer, notice
from mcp_core.delivery import days_promised
from mcp_core.parsing import count, dig, https_url, rating, rows, text
from ozon_connector.site import ORIGINAL, roubles, url_of
from ozon_connector.widgets import WidgetPage

GRID = "tileGridDesktop"
CARD_STYLES = ("CARD_PRICE", "SALE_PRICE")
USED_BADGE = r"(?i)уцен[её]н|восстановлен"  # its slot also holds sales and stock, so no badge does not mean new
TILE_PATHS = ("items[].sku", "items[].mainState[].textDS.text", "items[].mainState[].priceV2.price")


def offers_in_grids(page: WidgetPage, grids: list[Any]) -> list[Offer]:
    today = page.today
    offers = [_offer(tile, today) for grid in grids for tile in rows(grid, "items") if count(tile.get("sku"))]
    if not any(offer.title for offer in offers):
        raise page.unreadable(*TILE_PATHS)
    return offers


def _offer(tile: dict[str, Any], today: date) -> Offer:
    sku, atoms = str(tile["sku"]), rows(tile, "mainState")
    title = next((text(dig(atom, "textDS.text")) for atom in atoms if _is_title(atom)), None)
    title = title and text(unescape(title))
    cart = dig(tile, "multiButton.ozonButton.addToCart")  # `expressButton`, beside it, is a paid delivery
    return Offer(
        source="ozon",
        id=sku,
        title=title,
        url=url_of(sku),
        brand=_brand(atoms, title or "") if tile.get("brandLogo") else None,
        **_prices(atoms),
        in_stock=True if cart else None,
        rating=rating(_label_after("star", atoms)),
        review_count=count(_label_after("dialog", atoms)),
        delivery_days=days_promised(dig(cart, "actionButton.title"), today),
        sponsored=True if dig(tile, "trackingInfo.click.custom.advertLite") else None,
        original=True if _label_after("confirmed", atoms) == ORIGINAL else None,
        condition="used" if re.search(USED_BADGE, str(dig(tile, "tileImage.leftBottomBadgeV2.text"))) else None,
        note=notice("ozon.adult_goods", "18+") if tile.get("isAdult") is True else None,
        image=https_url(dig(tile, "tileImage.items.0.image.link")),
    )


def _is_title(atom: dict[str, Any]) -> bool:
    return atom.get("id") == "name" or dig(atom, "textDS.testInfo.automatizationId") == "tile-name"


def _brand(atoms: list[dict[str, Any]], title: str) -> str | None:
    """Where a tile has a brand's logo, the name opens its labels. So may a slogan, so the title must agree."""
    labels = (atom for atom in atoms if dig(atom, "labelListV2.testInfo.automatizationId") == "tile-list-labels")
    name = unescape(text(dig(next(labels, None), "labelListV2.items.0.text.text")) or "")
    return name if name not in ("", ORIGINAL) and name.casefold() in title.casefold() else None


def _prices(atoms: list[dict[str, Any]]) -> dict[str, Any]:
    """A price is for everyone only when the tile names a style, and it is not one of the Ozon card's."""
    block = next((atom["priceV2"] for atom in atoms if "priceV2" in atom and "×" not in str(atom["priceV2"])), None)
    amounts = {str(row.get("textStyle")): roubles(row.get("text")) for row in reversed(rows(block, "price"))}
    style = dig(block, "priceStyle.styleType")
    for_everyone = isinstance(style, str) and re.fullmatch(r"[A-Z][A-Z_]+", style) and style not in CARD_STYLES
    return {
        "price" if for_everyone else "conditional_price": amounts.get("PRICE"),
        "price_condition": "card",
        "old_price": amounts.get("ORIGINAL_PRICE"),
    }


def _label_after(icon: str, atoms: list[dict[str, Any]]) -> Any:
    pairs = (pair for atom in atoms for pair in pairwise(rows(atom, "labelListV2.items")))
    return next((dig(label, "text.text") for mark, label in pairs if icon in str(dig(mark, "icon.icon.icon"))), None)
