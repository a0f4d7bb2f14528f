"""The demo's shelves, which every shop fills with goods of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

CITY = "Москва"


@dataclass(frozen=True)
class Shelf:
    example: str  # a query to suggest
    words: tuple[str, ...]  # any of them finds the whole shelf, as loosely as a real search would


PHONES = Shelf("iphone 16 128", ("iphone", "айфон", "apple", "смартфон"))
GRAPHICS_CARDS = Shelf("rtx 5070", ("rtx", "5070", "видеокарта", "geforce"))
COFFEE = Shelf("кофе lavazza oro в зернах", ("кофе", "lavazza", "лавацца"))
LEGO = Shelf("lego technic 42161", ("lego", "лего", "technic", "конструктор"))
SHELVES = (PHONES, GRAPHICS_CARDS, COFFEE, LEGO)  # those on which one product is looked for
VACUUMS = Shelf("робот пылесос до 20000", ("пылесос", "vacuum", "domio", "lumo", "vortek"))
MUGS = Shelf("термокружка", ("кружк", "mug", "teplon"))


@dataclass(frozen=True)
class Seller:
    id: int
    name: str
    rating: float


USUAL_SELLER = Seller(900000000501, "Полная полка", 4.7)
SOUND_SELLER = Seller(900000000502, "Верный выбор", 5.0)
CHEAP_SELLER = Seller(900000000503, "Склад у дороги", 4.3)


@dataclass(frozen=True)
class Good:
    id: int  # from 900000000001, far past any real article, so that a sample link leads to no one's goods
    brand: str
    title: str
    price: int  # 0 when sold out
    rating: float
    reviews: int
    card_price: int | None = None
    same_as: int | None = None  # the id under which another seller lists it
    colour_of: int | None = None  # the id of the good whose reviews it shares
    colour: str | None = None
    seller: Seller = USUAL_SELLER
    days: int = 3  # until delivery
    advert: bool = False
    original: bool = False
    specs: Mapping[str, str] = field(default_factory=dict, compare=False)

    @property
    def pool(self) -> int:
        return self.colour_of or self.id


class Goods:
    """One shop's goods."""

    def __init__(self, shelves: Mapping[Shelf, Sequence[Good]]) -> None:
        self._shelves = shelves
        self._by_id = {str(good.id): good for goods in shelves.values() for good in goods}

    def __iter__(self) -> Iterator[Good]:
        return iter(self._by_id.values())

    def search(self, query: str) -> list[Good]:
        """Adverts lead, then the titles that have most of the words. Other sellers' listings are left out, so that
        only asking for them finds them."""
        asked = query.lower()
        shelves = (shelf for shelf in self._shelves if any(word in asked for word in shelf.words))
        found = (good for shelf in shelves for good in self._shelves[shelf] if not good.same_as)
        return sorted(
            found, key=lambda good: (not good.advert, sum(w not in good.title.lower() for w in asked.split()))
        )

    def by_id(self, number: str) -> Good | None:
        return self._by_id.get(number)

    def from_other_sellers(self, good: Good) -> list[Good]:
        group = good.same_as or good.id
        return [other for other in self if other != good and group in (other.id, other.same_as)]

    def colours_of(self, good: Good) -> list[Good]:
        return [other for other in self if other.pool == good.pool]

    def shelf_of(self, good: Good) -> Shelf:
        return next(shelf for shelf, goods in self._shelves.items() if good in goods)
