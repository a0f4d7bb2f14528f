"""The person's city, and the cards and wallets whose prices apply to them."""

from collections.abc import Iterable

from marketplace_connector.output import explain
from marketplace_connector.setup.dialogue import NOTHING
from marketplace_connector.setup.saved_settings import current, save
from marketplace_connector.setup.session import Session
from mcp_core import Notice, Source, bad_request, notice
from mcp_core.cities import city_name
from mcp_core.errors import not_among
from mcp_core.notices import phrase
from mcp_core.parsing import text

LONGEST_CITY = 80


def read_city(typed: str) -> str:
    city = city_name(text(typed) or "")
    if not city or city.lower() in NOTHING:
        return ""
    if len(city) > LONGEST_CITY or not city.isprintable() or not any(map(str.isalpha, city)):
        raise bad_request("--city", notice("setup.bad_city", "Write the name of a city, such as Казань."))
    return city


def set_city(session: Session, city: str | None) -> None:
    if city is None:
        if now := current("RYNOK_CITY"):
            question = phrase("Which city do you shop in? Press Enter to keep {city}, or type 0 for none.", city=now)
        else:
            question = phrase("Which city do you shop in? Prices depend on it. Press Enter to let each shop guess.")
        city = session.dialogue.ask(question, read_city, now)
    save("RYNOK_CITY", city)
    if not city:
        explain(phrase("No city is set, so each shop chooses the region."), "green")
    elif city_name(city.lower()) == city_name(city.upper()):  # only a known city comes back in one spelling
        explain(phrase("Your city is {city}.", city=city), "green")
    else:
        unknown = notice(
            "setup.unknown_city",
            "Saved {city}, but Rynok does not know this city. Where a shop gives another region's prices, the answer "
            "will say so.",
            city=city,
        )
        explain(unknown, "yellow")


def read_perks(typed: str, sources: Iterable[Source]) -> list[str]:
    perks, known = [perk for perk in _words(typed) if perk not in NOTHING], _perks_of(sources)
    if not known.keys() >= set(perks):
        raise not_among("--perks", list(known))
    return perks


def set_perks(session: Session, perks: list[str] | None) -> None:
    if not (known := _perks_of(session.sources)):
        return
    if perks is None:
        question = phrase("Some prices are only for those with a shop's card or wallet. Which of these are true?")
        perks = session.dialogue.choose(question, known, _words(current("RYNOK_PERKS")))
    save("RYNOK_PERKS", ",".join(perks))
    if perks:
        explain(phrase("Comparisons will count those special prices as yours."), "green")
    else:
        explain(phrase("Comparisons will go by the price that anyone pays."), "green")


def _words(typed: str) -> list[str]:
    return typed.lower().replace(",", " ").split()


def _perks_of(sources: Iterable[Source]) -> dict[str, Notice]:
    conditions = {
        "card": notice("setup.perk.card", "I pay with its own bank card."),
        "wallet": notice("setup.perk.wallet", "I pay from its wallet."),
        "club": notice("setup.perk.club", "I am a member of its club."),
        "online_payment": notice("setup.perk.online", "I pay online, and not on collection."),
    }
    other = notice("setup.perk.other", "I get its special price.")
    return {
        perk: conditions.get(condition, other).about(source.title)
        for source in sources
        if source.shop
        for perk, condition in source.shop.perks.items()
    }
