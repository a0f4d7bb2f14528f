"""The demo's shelves, which every shop fills with goods of its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

CITY = "Москва"


@dataclass(frozen=True)
class Shelf:
    example: str  # a query to suggest
    words: tuple[str, ...]  # any of them finds the whole shelf, as loosely as a real search would


PHONES = Shelf("iphone 16 128", ("iphone", "айфон", "apple", "смартфон"))
GRAPHICS_CARDS = Shelf("rtx 5070", ("rtx", "5070", "видеокарта", "geforce"))
COFFEE = Shelf("кофе lavazza oro в зернах", ("кофе", "lavazza", "лавацца"))
LEGO = Shelf("lego technic 42161", ("lego", "лего", "technic", "конструктор"))
SHELVES = (PHONES, GRAPHICS_CARDS, COFFEE, LEGO)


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


class Goods:
    """One shop's goods."""

    def __init__(self, shelves: Mapping[Shelf, Sequence[Good]]) -> None:
        self._shelves = shelves
        self._by_id = {str(good.id): good for goods in shelves.values() for good in goods}

    def search(self, query: str) -> list[Good]:
        """Other sellers' listings are left out, so that only asking for them finds them."""
        shelves = (shelf for shelf in self._shelves if any(word in query.lower() for word in shelf.words))
        return [good for shelf in shelves for good in self._shelves[shelf] if not good.same_as]

    def by_id(self, number: str) -> Good | None:
        return self._by_id.get(number)

    def from_other_sellers(self, good: Good) -> list[Good]:
        group = good.same_as or good.id
        return [other for other in self._by_id.values() if other != good and group in (other.id, other.same_as)]
