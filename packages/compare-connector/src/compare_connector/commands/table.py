"""A comparison, for a person at a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from compare_connector.comparison.entries import Unit
from compare_connector.comparison.results import Alternative, Compared, Comparison, Excluded, Mention, Outcome
from compare_connector.history.levels import Standing
from mcp_core import Offer, Reason
from mcp_core.cli.terminal import amount, conditional, delivery, link, plain, stars, warn, when
from mcp_core.models import Money
from mcp_core.notices import Notice, Reader, phrase, worded, words_for
from mcp_core.parsing import joined
from mcp_core.runtime import Runtime
from mcp_core.shop import Sold

LEVELS = {
    "lowest": phrase("The lowest price seen."),
    "low": phrase("Lower than usual."),
    "usual": phrase("The usual price."),
    "high": phrase("Higher than usual."),
    "no_price_today": phrase("No price today."),
    "too_little_data": phrase("Too little data to judge the price."),
}
UNITS = {"kg": phrase("kg"), "l": phrase("l"), "piece": phrase("piece")}
GROUPS = {
    "variant": phrase("variant"),
    "accessory": phrase("accessory"),
    "used": phrase("used"),
    "replica": phrase("replica"),
    "other": phrase("other"),
    "delisted": phrase("delisted"),
    "sold_out": phrase("sold out"),
    "unpriced": phrase("unpriced"),
    "filtered": phrase("filtered"),
    "unstated": phrase("not stated"),
    "no_quantity": phrase("no quantity"),
}


class Titles(dict[str, str]):
    """The sources' titles in the reader's language, by name."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__((name, worded(source.title)) for name, source in runtime.sources.items())
        self._shops = runtime.shops

    def of(self, offer: Sold) -> str:
        """A shop that is read by link goes by its host."""
        return plain(self._shops.title_of(offer)).plain


def standing_line(standing: Standing, old_price: Money | None, currency: str = "RUB") -> Text:
    said = [LEVELS[standing.verdict]]
    if standing.usual:
        low, usual, high = (amount(p, currency) for p in (standing.lowest, standing.usual, standing.highest))
        figures = {"day": when(standing.since), "low": low, "high": high, "usual": usual}
        said.append(phrase("Since {day}: from {low} to {high}, usually {usual}.", **figures))
    if standing.old_price_seen:
        said.append(phrase("The struck-out {price} was charged.", price=amount(old_price, currency)))
    elif standing.old_price_seen is False:
        said.append(phrase("The struck-out {price} was never seen in that time.", price=amount(old_price, currency)))
    return Text(" ".join(said), "red" if standing.verdict == "high" else "")


def show_comparison(screen: Console, comparison: Comparison, titles: Titles) -> None:
    if comparison.cheapest is None:  # the failures may be why
        show_failures(screen, comparison.sources, titles)
    screen.print(_headline(comparison, titles), soft_wrap=True)
    warn(screen, comparison.winner_warnings)
    for cause in comparison.why_none or ():
        screen.print(plain(cause), soft_wrap=True)
    if comparison.history and comparison.cheapest:
        screen.print(standing_line(comparison.history, comparison.cheapest.old_price), soft_wrap=True)
    for label, offer in ((phrase("Fastest"), comparison.fastest), (phrase("Safest"), comparison.safest)):
        if offer:
            _alternative(screen, label, offer, comparison, titles)
    if comparison.unsure:
        show_unsure(screen, phrase("May be the same product"), comparison.unsure, titles)
        screen.print(phrase("To settle them, repeat the command with --accept LINK,LINK or --reject LINK,LINK."))
    if comparison.items:
        screen.print(_matches(comparison, titles))
        _links(screen, comparison.items)
    if best := comparison.best_conditional:
        _aside(screen, phrase("Cheaper with a perk"), [("", best.model_copy(update={"price": None}))], titles)
    for heading, mentions in (
        (phrase("May pass your filters"), comparison.unstated),
        (phrase("Cheapest of each variant"), comparison.by_variant),
        (phrase("Nearest"), comparison.nearest),
        (phrase("In another currency, not ranked"), comparison.other_currency),
    ):
        _aside(screen, heading, [(row.variant or "", row) for row in mentions or ()], titles)
    show_excluded(screen, comparison.excluded, titles)
    screen.print()
    show_sources(screen, comparison.sources, titles)
    if comparison.cheapest:
        show_failures(screen, comparison.sources, titles)
    warn(screen, (each for each in comparison.warnings if each not in comparison.winner_warnings))


def show_excluded(screen: Console, groups: Sequence[Excluded], titles: Titles) -> None:
    excluded = [
        (phrase("{count} {group}", count=group.count, group=GROUPS[group.verdict]) if index == 0 else "", row)
        for group in groups
        for index, row in enumerate(group.items or [group.example])
        if row
    ]
    _aside(screen, phrase("Set aside"), excluded, titles)


def sample_mark(sample_data: bool | None) -> Text:
    return Text.assemble((" " + phrase("SAMPLE DATA") + " ", "reverse"), " ") if sample_data else Text()


def show_unsure(screen: Console, heading: str, offers: Sequence[Compared | Mention], titles: Titles) -> None:
    screen.print(plain(heading, "bold yellow"))
    for offer in offers:
        price = amount(offer.price) or conditional(offer.conditional_price, offer.price_condition)
        about = plain(phrase("{price} at {shop}: {title}", price=price, shop=titles.of(offer), title=offer.title))
        for indent, line in ((2, about), (4, plain(offer.question, "yellow")), (4, link(offer.url, offer.url))):
            screen.print(Text(" " * indent).append_text(line), soft_wrap=True)


def price_of(offer: Compared) -> str:
    """What this shopper pays, or else the only price that is known."""
    is_conditional = offer.my_price or not offer.price
    return conditional(offer.conditional_price, offer.price_condition) if is_conditional else amount(offer.price)


def terms(offer: Offer) -> str | None:
    """What decides a purchase besides the price."""
    seller = offer.seller_rating and phrase("seller rated {rating:g}", rating=offer.seller_rating)
    marks = offer.original and phrase("marked as original"), offer.sponsored and phrase("advert")
    return ", ".join(each for each in (delivery(offer.delivery_days), seller, *marks) if each) or None


def with_terms(offer: Offer) -> Text:
    return Text("\n").join(filter(None, (link(offer.title, offer.url), plain(terms(offer), "dim"))))


def per_unit(price: Money | None, unit: Unit | None) -> str:
    return f"{amount(price)}/{UNITS[unit]}" if price and unit else ""


def _headline(comparison: Comparison, titles: Titles) -> Text:
    best, line = comparison.cheapest, sample_mark(comparison.sample_data)
    if best is None and comparison.complete:
        return line.append_text(plain(phrase("No offer fits «{query}».", query=comparison.query), "bold"))
    if best is None:
        return line.append_text(
            plain(phrase("Could not finish looking for «{query}».", query=comparison.query), "bold")
        )
    price = conditional(best.my_price, best.price_condition) or amount(best.price)
    each = f" ({per_unit(best.unit_price, best.unit)})" if best.unit_price else ""
    if comparison.rank_by:
        price, each = per_unit(best.unit_price, best.unit), f" ({price})"
    about = {"query": plain(comparison.query).plain, "price": price + each, "shop": titles.of(best)}
    line.append(phrase("Cheapest «{query}»: {price} at {shop}", **about), "bold").highlight_words([price], "green")
    if comparison.saving:
        line.append(". " + phrase("That is {saving} less than at your link.", saving=amount(comparison.saving)))
    return line


def _alternative(screen: Console, label: str, offer: Alternative, comparison: Comparison, titles: Titles) -> None:
    extra = per_unit(offer.extra_cost, offer.unit) if comparison.rank_by else amount(offer.extra_cost or None)
    price = price_of(offer) + (f" (+{extra})" if extra else "")
    about = phrase("{price} at {shop}: {title}", price=price, shop=titles.of(offer), title=offer.title)
    screen.print(Text(f"{label}: ", "bold") + plain(joined(about, terms(offer), by=" · "), "not bold"), soft_wrap=True)
    for line in filter(None, (plain(offer.basis, "dim"), link(offer.url, offer.url))):
        screen.print(Text("  ").append_text(line), soft_wrap=True)


def _matches(comparison: Comparison, titles: Titles) -> Table:
    items, by_region = comparison.items, comparison.regions_differ
    by_unit = any(item.unit_price for item in items)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for heading in ("#", phrase("Price"), phrase("With a perk"), *([phrase("Per unit")] if by_unit else [])):
        table.add_column(heading, justify="right", no_wrap=True)
    for heading in (phrase("Where"), phrase("Offer"), phrase("Rating")):
        table.add_column(heading, overflow="fold")
    for number, item in enumerate(items, 1):
        table.add_row(
            str(number),
            amount(item.price) or "?",
            conditional(item.conditional_price, item.price_condition),
            *([per_unit(item.unit_price, item.unit)] if by_unit else []),
            plain(joined(titles.of(item), item.region if by_region else None, by=", ")),
            with_terms(item),
            stars(item),
            style="green" if number == 1 and (item.price or item.my_price) else "",
        )
    return table


def _links(screen: Console, items: Sequence[Compared]) -> None:
    """Spelled out as well, for terminals that cannot make a title clickable."""
    for number, item in enumerate(items, 1):
        screen.print(Text(f"{number} ", "dim").append_text(link(item.url, item.url)), soft_wrap=True)


def _aside(screen: Console, heading: str, rows: Sequence[tuple[Notice | str, Mention]], titles: Titles) -> None:
    if not rows:
        return
    screen.print(Text(f"\n{heading}", "bold"))
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    grid.add_column(no_wrap=True, justify="right")
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for label, row in rows:
        currency = row.currency or "RUB"
        price = amount(row.price, currency) or conditional(row.conditional_price, row.price_condition, currency)
        offer = link(row.title, row.url).append(" ").append_text(plain(row.reason and f"({plain(row.reason)})", "dim"))
        grid.add_row(plain(label), price, titles.of(row), offer)
    screen.print(grid)


def show_sources(screen: Console, outcomes: Sequence[Outcome], titles: Titles) -> None:
    for outcome in outcomes:
        if outcome.ok:
            place = joined(titles[outcome.source], outcome.region, by=", ")
            said = [
                phrase(
                    "{place}: {matches} of {found} match.", place=place, matches=outcome.matches, found=outcome.found
                )
            ]
            said += [phrase("Not read in full.")] if outcome.partial else []
            said += words_for(outcome.warnings or (), Reader.PERSON)
            screen.print(plain(" ".join(said), "yellow" if outcome.partial else "dim"))


def show_failures(screen: Console, outcomes: Sequence[Outcome], titles: Titles) -> None:
    """Shops that failed for one cause share a line. Without a browser, whatever else they met is beside the point."""
    errors = {outcome.source: outcome.error for outcome in outcomes if outcome.error}
    browserless = [error for error in errors.values() if error.reason is Reason.NO_BROWSER]
    shared = min(browserless, key=lambda error: len(error.message.parts), default=None)
    causes: dict[Notice, list[str]] = {shared.cause.then(shared.next_step): []} if shared else {}
    for source, own in errors.items():
        error = shared if shared and own in browserless else own
        causes.setdefault(error.cause.then(error.next_step), []).append(titles[source])
    for cause, shops in causes.items():
        screen.print(plain(cause.about(", ".join(shops)), "red"), soft_wrap=True)
