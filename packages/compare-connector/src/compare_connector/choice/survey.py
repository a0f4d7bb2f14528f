"""From judged offers to ranked models. No network and no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from compare_connector.choice.grouping import Member, by_model, label
from compare_connector.choice.impostors import Impostors, may_be_copy
from compare_connector.choice.ratings import Rating, ratings
from compare_connector.comparison.entries import Entry, standings
from compare_connector.comparison.filters import Filters
from compare_connector.matching import Candidate
from compare_connector.matching.parsing.cards import read_offer
from compare_connector.matching.parsing.product import Product, parse
from mcp_core import Notice, Shop

ONE_DOUBT = 0.6  # the least closeness of a title that leaves out one word of the need
MOST_CARDS_FOR_SPECS = 2


@dataclass(frozen=True)
class Model:
    name: str
    entries: list[Entry]  # all its offers, whether or not they can be bought
    rating: Rating
    doubt: Notice | None  # what the need asks for and none of its titles says
    may_be_copy: bool

    @cached_property
    def offers(self) -> list[Entry]:
        """Those that pass the filters, the cheapest first."""
        return standings(self.entries)


@dataclass
class Survey:
    """`filters` are those on ratings, which hold for a whole model. The collector has applied the others."""

    need: str
    filters: Filters
    limit: int
    shops: Mapping[str, Shop] = field(repr=False)

    def __post_init__(self) -> None:
        self._read = cache(read_offer)  # the same offers come again after each card
        self._impostors = Impostors(self.shops)

    def __call__(self, entries: Sequence[Entry]) -> list[Entry]:
        """The offers whose cards are wanted: each leader's cheapest, and one more if that gave no specs."""
        wanted = []
        for model in self.ranked(entries)[0][: self.limit]:
            cheapest, read = min(model.offers, key=lambda entry: entry.score), [e for e in model.entries if e.confirmed]
            if not cheapest.confirmed:
                wanted.append(cheapest)
            elif len(read) < MOST_CARDS_FOR_SPECS and not any(entry.specs for entry in read):
                wanted += [entry for entry in model.offers if not entry.confirmed][:1]
        return wanted

    def ranked(self, entries: Sequence[Entry]) -> tuple[list[Model], list[Entry]]:
        """The models that can be bought, the best first, and all the entries with the verdicts that this gave them."""
        groups = by_model([(entry, self._product(entry)) for entry in entries if self._may_suit(entry)])
        impostors = self._impostors.among(groups)
        genuine = ([member for member in group if member.entry.key not in impostors] for group in groups)
        groups = list(filter(None, genuine))
        models = list(map(self._model, groups, ratings(groups)))
        judged = impostors | {entry.key: entry for model in models for entry in model.entries}
        return sorted((model for model in models if model.offers), key=_merit), [judged.get(e.key, e) for e in entries]

    @cached_property
    def _asks_for_variant(self) -> bool:
        """One offer of a model says nothing of another's memory, size or colour."""
        need = parse(self.need)
        return bool(need.measures or need.colours or need.stated("number"))

    def _product(self, entry: Entry) -> Product:
        """From the title alone, so that reading a card does not move an offer to another model."""
        return self._read(Candidate(entry.offer.title or "", entry.offer.brand))

    def _may_suit(self, entry: Entry) -> bool:
        """Few titles say all that a thing is good for, so one that leaves out a word stays, with that doubt."""
        said = entry.judgement
        is_terse = bool(said.question) and said.verdict == "variant" and said.closeness >= ONE_DOUBT and not entry.doubt
        return entry.is_match or (is_terse and not self._asks_for_variant)

    def _model(self, members: Sequence[Member], rating: Rating) -> Model:
        entries = [member.entry for member in members]
        doubt = None if any(entry.is_match for entry in entries) else entries[0].judgement.explanation
        if doubt or members[0].name.is_code:  # under a looser name, a terse title may be the plainer version
            entries = [replace(e, judgement=replace(e.judgement, verdict="match", question=None)) for e in entries]
        if objection := self.filters.objection_to_reviews(rating.stars, rating.reviews):
            entries = [replace(entry, obstacle="filtered", objection=objection) for entry in entries]
        return Model(label(members), entries, rating, doubt, may_be_copy(members))


def _merit(model: Model) -> tuple[bool, float, int, str]:
    return model.doubt is not None, -(model.rating.score or 0), -(model.rating.reviews or 0), model.name
