"""From judged offers to ranked models. No network and no clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from statistics import median
from typing import Any

from compare_connector.choice.grouping import Member, by_model, label, query_of
from compare_connector.choice.ratings import Rating, ratings
from compare_connector.comparison.entries import Entry, standings
from compare_connector.comparison.filters import Filters
from compare_connector.comparison.ranking import candidate_of
from compare_connector.matching import Candidate, Judgement, judge
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.cards import read_offer
from compare_connector.matching.parsing.product import parse
from mcp_core import Notice, Shop, notice

ONE_DOUBT = 0.6  # the least closeness of a title that leaves out one word of the need
TOO_CHEAP = 0.15  # of the usual price; under it lie toys and parts that bear the thing's name
FEWEST_TO_JUDGE = 4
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
        self._read, self._judge = cache(read_offer), cache(judge)  # the same offers come again after each card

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
        judged = {entry.key: entry for entry in entries}
        suitable = list(filter(self._may_suit, entries))
        products = [self._read(Candidate(entry.offer.title or "", entry.offer.brand)) for entry in suitable]
        for members in by_model([entry.offer for entry in suitable], products):
            judged |= self._copies(members, [judged[_key(member)] for member in members])
        judged |= _too_cheap([entry for entry in judged.values() if self._may_suit(entry)])
        genuine = [at for at, entry in enumerate(suitable) if self._may_suit(judged[entry.key])]
        groups = by_model([suitable[at].offer for at in genuine], [products[at] for at in genuine])
        models = []
        for members, rating in zip(groups, ratings(groups), strict=True):
            models.append(self._model(members, [judged[_key(member)] for member in members], rating))
            judged |= {entry.key: entry for entry in models[-1].entries}
        return sorted((model for model in models if model.offers), key=_merit), list(judged.values())

    @property
    def on_reviews(self) -> dict[str, Any]:
        return {"min_rating": self.filters.min_rating, "min_reviews": self.filters.min_reviews}

    @cached_property
    def _asks_for_variant(self) -> bool:
        """One offer of a model says nothing of another's memory, size or colour."""
        need = parse(self.need)
        return bool(need.measures or need.colours or need.stated("number"))

    def _may_suit(self, entry: Entry) -> bool:
        """Few titles say all that a thing is good for, so one that leaves out a word stays, with that doubt."""
        said = entry.judgement
        is_terse = bool(said.question) and said.verdict == "variant" and said.closeness >= ONE_DOUBT and not entry.doubt
        return entry.is_match or (is_terse and not self._asks_for_variant)

    def _copies(self, members: Sequence[Member], entries: Sequence[Entry]) -> dict[tuple[str, str], Entry]:
        """Only beside its own model's name and prices does a copy show."""
        name = members[0].name
        if not name.is_known or (len(members) == 1 and name.maker not in vocabulary().brands):
            return {}
        candidates = tuple(candidate_of(entry, self.shops.get(entry.offer.source)) for entry in entries)
        verdicts = self._judge(query_of(members), candidates, allow_used=True)
        return {
            entry.key: replace(entry, judgement=replace(said, question=None))
            for entry, said in zip(entries, verdicts, strict=True)
            if said.verdict == "replica"
        }

    def _model(self, members: Sequence[Member], entries: Sequence[Entry], rating: Rating) -> Model:
        doubt = None if any(entry.is_match for entry in entries) else entries[0].judgement.explanation
        entries = [replace(e, judgement=replace(e.judgement, verdict="match", question=None)) for e in entries]
        if objection := self.filters.objection_to_reviews(rating.stars, rating.reviews):
            entries = [replace(entry, obstacle="filtered", objection=objection) for entry in entries]
        return Model(label(members), list(entries), rating, doubt, _may_be_copy(members))


def _key(member: Member) -> tuple[str, str]:
    return member.offer.source, member.offer.id


def _too_cheap(entries: Sequence[Entry]) -> dict[tuple[str, str], Entry]:
    """The usual price is that within the budget, since a small budget asks for cheap things."""
    on_sale = [entry for entry in entries if entry.can_be_bought]
    if len(on_sale) < FEWEST_TO_JUDGE:
        return {}
    usual = median(entry.score for entry in on_sale)
    odd = Judgement("other", notice("models.too_cheap", "far too cheap for such a thing"), (), 0)
    return {entry.key: replace(entry, judgement=odd) for entry in on_sale if entry.score < TOO_CHEAP * usual}


def _may_be_copy(members: Sequence[Member]) -> bool:
    """With no genuine offer to compare with, a copy's price does not give it away."""
    maker = vocabulary().brands.get(members[0].name.maker or "")
    is_vouched = any(member.offer.brand or member.offer.original for member in members)
    return bool(maker and maker.group == "copied" and not is_vouched and len({m.offer.source for m in members}) == 1)


def _merit(model: Model) -> tuple[bool, float, int, str]:
    return model.doubt is not None, -(model.rating.score or 0), -(model.rating.reviews or 0), model.name
