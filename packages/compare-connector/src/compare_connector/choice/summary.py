"""From ranked models to the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from compare_connector.choice.results import Choice, Ranked
from compare_connector.choice.specs import telling_specs
from compare_connector.choice.survey import Model, Survey
from compare_connector.comparison.advice import why_none
from compare_connector.comparison.cautions import FROM_ABROAD, UNCONFIRMED, about_search, about_unstated, regions_of
from compare_connector.comparison.collection import Collection
from compare_connector.comparison.entries import Entry
from compare_connector.comparison.results import Compared
from compare_connector.comparison.summary import excluded, is_too_big, outcomes
from mcp_core import Notice, notice
from mcp_core.parsing import money

FEW_REVIEWS = 20
SHORTENED = notice("models.shortened", "Fewer models are listed than were asked for, to keep the answer short.")


def summarise(collection: Collection, survey: Survey, first: Sequence[Notice], *, demo: bool) -> Choice:
    """`first` are warnings about the server."""
    models, entries = survey.ranked(collection.entries)
    collection = replace(collection, entries=entries)
    leaders = models[: survey.limit]
    spec_names, specs = telling_specs([_specs_of(model) for model in leaders])
    unstated = about_unstated(collection, collection.unstated_under(None))
    choice = Choice(
        query=collection.target.query,
        price_min=money(collection.filters.price_min),
        price_max=money(collection.filters.price_max),
        complete=all(visit.is_whole for visit in collection.visits),
        warnings=list(dict.fromkeys([*first, *about_search(collection, unstated)])),
        why_none=None if models else why_none(collection),
        models=len(models),
        items=list(map(_ranked, leaders, specs)),
        spec_names=spec_names or None,
        excluded=excluded(entries, show_all=False),
        sources=outcomes(collection, unread=[entry for model in leaders for entry in _unread(model)]),
        regions_differ=len(regions_of(collection)) > 1 or None,
        read_at=collection.read_at,
        sample_data=demo or None,
    )
    return _within_budget(choice)


def _specs_of(model: Model) -> list[tuple[str, str]]:
    """Those of the cheapest offer come first, since variants of one model may differ."""
    return [spec for entry in (*model.offers[:1], *model.entries) for spec in entry.specs]


def _unread(model: Model) -> list[Entry]:
    """The offers that may beat its cheapest, but of which only a conditional price is known."""
    return [entry for entry in model.offers if not entry.pays and entry.score < (model.offers[0].pays or inf)]


def _ranked(model: Model, specs: dict[str, str]) -> Ranked:
    prices, rating = [entry.pays for entry in model.offers if entry.pays], model.rating
    return Ranked(
        model=model.name,
        rating=rating.stars,
        review_count=rating.reviews,
        score=rating.score and round(rating.score, 2),
        cheapest=Compared.of(model.offers[0]).model_copy(update={"reason": None}),
        price_range=(min(prices), max(prices)) if len(set(prices)) > 1 else None,
        offers=len(model.offers),
        shops=list(dict.fromkeys(entry.offer.source for entry in model.offers)),
        specs=specs or None,
        warnings=[*_about_model(model), *_about_price(model)] or None,
    )


def _about_model(model: Model) -> Iterator[Notice]:
    if model.doubt:
        yield notice("model.doubt", "Its titles do not confirm that it suits you ({doubt}).", doubt=model.doubt)
    if model.may_be_copy:
        yield notice("model.copy", "This brand is often copied, and only one shop lists it. Check that it is genuine.")
    if model.rating.stars is None:
        yield notice("model.unrated", "No rating is known.")
    elif model.rating.reviews is None:
        yield notice("model.uncounted", "The number of its reviews is not known.")
    elif model.rating.reviews < FEW_REVIEWS:
        yield notice("model.few_reviews", "It has too few reviews to judge by.")
    if model.rating.is_shared:
        yield notice("model.shared", "The shop shows the same reviews for another model, so they count for less.")


def _about_price(model: Model) -> Iterator[Notice]:
    best = model.offers[0]
    if not best.pays:
        yield notice("model.conditional", "Only a conditional price is known, and the ordinary one is higher.")
    elif not best.confirmed:
        yield UNCONFIRMED
    if best.pays and _unread(model):
        yield notice("model.unread", "Another offer may be cheaper, but its page was not read.")
    if duty := best.offer.customs_duty:
        yield notice("model.duty", "A customs duty of about {duty} ₽ comes on top.", duty=duty)
    elif best.offer.cross_border:
        yield FROM_ABROAD
    elif best.offer.note:
        yield best.offer.note


def _within_budget(choice: Choice) -> Choice:
    if is_too_big(choice):
        counts = [group.model_copy(update={"example": None}) for group in choice.excluded]
        choice = choice.model_copy(update={"excluded": counts})
    warnings = [*choice.warnings, SHORTENED]
    while len(choice.items) > 1 and is_too_big(choice):
        choice = choice.model_copy(update={"items": choice.items[:-1], "warnings": warnings})
    return choice
