"""Which offers are one model. Two entries for one model are a blemish, but one for two models gives a wrong price."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from compare_connector.choice.names import Name, as_in, name_of, name_tokens, stated_maker, written
from compare_connector.matching.parsing.product import Product
from mcp_core import Offer

LONGEST_LABEL = 70
FEWEST_TO_RECOGNISE = 10  # reviews; smaller counts are often equal by chance


@dataclass(frozen=True)
class Member:
    offer: Offer
    product: Product
    name: Name

    @property
    def pool(self) -> Hashable:
        """The same for listings that show the same reviews. Where the site does not say so, the figures do."""
        offer = self.offer
        if offer.identity.pool:
            return offer.source, offer.identity.pool
        if (offer.review_count or 0) < FEWEST_TO_RECOGNISE:
            return offer.source, None, offer.id
        maker = self.name.maker or tuple(token.key for token in self.product.tokens[:3])
        return offer.source, offer.rating, offer.review_count, maker


def by_model(offers: Sequence[Offer], products: Sequence[Product]) -> list[list[Member]]:
    makers = set(filter(None, map(stated_maker, products)))
    names = [name_of(product, makers) for product in products]
    fullest = _fullest(set(names))
    members = [Member(offer, product, fullest[name]) for offer, product, name in zip(offers, products, names, strict=True)]
    return _connected(members)


def label(members: Sequence[Member]) -> str:
    """The commonest way to write the model, or a title where the listings name none."""
    labels = Counter(map(_label, [member for member in members if member.name.is_known] or members))
    best = min(labels, key=lambda each: (-labels[each], len(each), each))
    return best if len(best) <= LONGEST_LABEL else best[: LONGEST_LABEL - 1] + "…"


def query_of(members: Sequence[Member]) -> str:
    """The words that a shopper would type for this model."""
    member = min((each for each in members if each.name.is_known), key=_label)
    return f"{member.name.maker} {written(member.product, name_tokens(member.product, member.name.maker))}"


def _label(member: Member) -> str:
    name, title, brand = member.name, member.offer.title or "", member.offer.brand
    maker = name.maker and as_in(title, name.maker)
    if brand and name.maker == stated_maker(member.product) and member.product.brand[0].role != "line":
        maker = brand
    if name.is_known and name.numbers:
        return f"{maker} {written(member.product, name_tokens(member.product, name.maker))}"
    return title if not maker or maker.casefold() in title.casefold() else f"{maker} {title}"


def _fullest(names: set[Name]) -> dict[Name, Name]:
    """ "JBL 520BT" is "JBL Tune 520BT", unless there is also a "JBL Live 520BT"."""
    kin: defaultdict[Hashable, list[Name]] = defaultdict(list)
    for name in names:
        kin[name.core].append(name)
    fullest = {}
    for name in names:
        longer = {other.words for other in kin[name.core] if name.is_code and name.words <= other.words}
        longest = [words for words in longer if not any(words < other for other in longer)]
        fullest[name] = replace(name, words=longest[0]) if len(longest) == 1 else name
    return fullest


def _links(member: Member) -> Iterable[Hashable]:
    """A pool of reviews joins colours and flavours, but sellers also put different models into one."""
    if member.name.is_known:
        yield member.name
    yield member.pool, member.name.core


def _connected(members: Sequence[Member]) -> list[list[Member]]:
    linked: defaultdict[Hashable, list[int]] = defaultdict(list)
    for place, member in enumerate(members):
        for link in _links(member):
            linked[link].append(place)
    groups, taken = [], set()
    for start in range(len(members)):
        if start in taken:
            continue
        group = [start]
        taken.add(start)
        for place in group:  # it grows meanwhile
            for link in _links(members[place]):
                new = [other for other in linked.pop(link, ()) if other not in taken]
                taken.update(new)
                group += new
        groups.append([members[place] for place in sorted(group)])
    return groups
