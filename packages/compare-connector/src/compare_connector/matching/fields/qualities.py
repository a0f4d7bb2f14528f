"""Whether a title has the colour that the query states, and its answers to questions such as "beans or ground"."""

from collections.abc import Iterator

from compare_connector.matching.alignment import Aligned
from compare_connector.matching.findings import (
    DOUBT,
    MILD,
    SLIGHT,
    Finding,
    different,
    mismatch,
    unasked,
    unknown,
    unstated,
)
from compare_connector.matching.language.morphology import analyse
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.model import named
from compare_connector.matching.parsing.cards import same_colour
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.wanted import Wanted
from mcp_core.notices import notice


def quality_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    yield from _colour_findings(wanted, offer.product)
    yield from _facet_findings(wanted, offer, same_model=same_model)
    yield from _flavour_findings(wanted.query, offer.product)


def _colour_findings(wanted: Wanted, title: Product) -> Iterator[Finding]:
    """A colour that only the link's specs give is worth a contradiction, but not a question."""
    asked, seen = wanted.query.colours, title.colours
    missing = [colour for colour in asked if not any(same_colour(colour, other) for other in seen)]
    others = [named(colour.name) for colour in seen if not any(same_colour(colour, other) for other in asked)]
    if missing and wanted.is_title and len(missing) < len(asked):
        yield unknown("attributes", unstated(named(missing[0].name)), DOUBT if others else MILD)
    elif missing:
        is_in_title = "colour" in wanted.query.senses
        yield mismatch(others[:1], named(missing[0].name), 0.08, 0.25 if is_in_title else SLIGHT)


def _facet_findings(wanted: Wanted, offer: Aligned, *, same_model: bool) -> Iterator[Finding]:
    asked, seen = _facets(wanted.query), _facets(offer.product)
    rules = vocabulary().rules
    if asked:
        seen += _counted_facets(offer.product)
    for answer in dict.fromkeys(asked):
        answers = [facet.name for facet in seen if facet.group == answer.group]
        if answer.name not in answers and (answers or not _is_usual(answer, wanted, offer)):
            is_described = wanted.is_title and same_model and answer.name not in rules["priced_facets"]
            yield mismatch(
                list(map(named, answers[:1])), named(answer.name), 0.2, 2 * SLIGHT if is_described else DOUBT
            )
    for facet in seen:
        if facet.name in rules["unusual_facets"] and facet not in asked:
            yield different("attributes", unasked(named(facet.name)), 0.3)
        elif wanted.is_title and facet.name in rules["facets_of_another_model"] and facet not in asked:
            yield unknown("attributes", unasked(named(facet.name)), DOUBT)


def _facets(text: Product) -> list[Sense]:
    known = vocabulary().facets
    implied = [known[name] for noun in text.nouns for name in noun.kind.parents if name in known]
    return [token.sense for token in text.stated("facet")] + implied


def _counted_facets(title: Product) -> list[Sense]:
    """Coffee sold as "16 капсул" is in capsules."""
    units = (measure.token.text for measure in title.measures if measure.token and measure.dimension == "portions")
    senses = (vocabulary().lemmas.get(analyse(unit.lstrip("0123456789 ")).lemma) for unit in units)
    return [sense for sense in senses if sense and sense.role == "facet"]


def _flavour_findings(query: Product, title: Product) -> Iterator[Finding]:
    """Of most things "оригинал" means genuine, which goes without saying. Of snacks it is a flavour."""
    is_flavoured = title.kind is not None and title.kind.name in vocabulary().rules["flavoured"]
    if is_flavoured and _says_original(query) and not _says_original(title):
        yield mismatch([], notice("match.original", '"original"'), 0.3)


def _says_original(text: Product) -> bool:
    return any(token.key == "original" for token in text.stated("noise"))


def _is_usual(answer: Sense, wanted: Wanted, offer: Aligned) -> bool:
    """Whether a title that is silent on the question can be taken to give this answer."""
    rules = vocabulary().rules
    if bounds := rules["facets_by_weight"].get(answer.name):
        pack = offer.product.pack
        return pack is not None and pack.unit == "g" and bool(bounds[0] <= pack.size <= bounds[1])
    names_model = bool(wanted.numbers) or any(term.role == "line" for term in wanted.terms)
    return answer.name in rules["usual_facets"] or (names_model and answer.name in rules["facets_of_a_model"])
