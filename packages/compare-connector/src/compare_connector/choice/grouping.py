"""Which offers are one model. Two entries for one model are a blemish, but one for two models gives a wrong price."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

from compare_connector.choice.makers import maker_of, spelling, stated_maker
from compare_connector.choice.names import Name, as_in, is_device, name_of, written_name
from compare_connector.comparison.entries import Entry
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.product import Product
from mcp_core import Offer

LONGEST_LABEL = 70
FEWEST_TO_RECOGNISE = 10  # reviews; smaller counts are often equal by chance


@dataclass(frozen=True)
class Member:
    entry: Entry
    product: Product
    name: Name

    @property
    def offer(self) -> Offer:
        return self.entry.offer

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


def by_model(listed: Sequence[tuple[Entry, Product]]) -> list[list[Member]]:
    products = [product for _, product in listed]
    makers = set(filter(None, map(stated_maker, products)))
    names = [_name(product, makers) for product in products]
    fullest = _fullest(set(names))
    return _connected([Member(*each, fullest[name]) for each, name in zip(listed, names, strict=True)])


def label(members: Sequence[Member]) -> str:
    """The commonest way to write the model, or a title where the listings name none."""
    labels = Counter(map(_label, [member for member in members if member.name.is_known] or members))
    best = min(labels, key=lambda each: (-labels[each], len(each), each))
    return best if len(best) <= LONGEST_LABEL else best[: LONGEST_LABEL - 1] + "…"


def query_of(members: Sequence[Member]) -> str:
    """The words that a shopper would type for this model."""
    names = (f"{each.name.maker or ''} {written_name(each.product, each.name.maker)}".strip() for each in members)
    return min(names)


def _name(product: Product, makers: set[str]) -> Name:
    """A maker that was only guessed from the first word needs a number: "Just Time" may be all brand and no model."""
    name = name_of(product, maker_of(product, makers))
    is_sure = name.maker in makers or name.maker in vocabulary().brands
    return name if is_sure or name.numbers else Name(None, marks=name.marks)


def _label(member: Member) -> str:
    name, product, title = member.name, member.product, member.offer.title or ""
    is_stated = name.maker == stated_maker(product) and product.brand and product.brand[0].role != "line"
    maker = member.offer.brand if is_stated else name.maker and as_in(title, name.maker)
    if name.is_known and (name.numbers or (is_device(product) and written_name(product, name.maker).isascii())):
        words = f"{maker} {written_name(product, name.maker)}".split()
        return " ".join({word.casefold(): word for word in words}.values())
    return f"{maker} {title}" if is_stated and not spelling(product.tokens, name.maker) else title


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
