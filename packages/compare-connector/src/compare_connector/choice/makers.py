"""Who makes a listed thing, and which words of its title are about the thing itself."""

from collections.abc import Collection, Sequence

from compare_connector.matching.language.text import is_russian
from compare_connector.matching.language.vocabulary import vocabulary
from compare_connector.matching.parsing.nouns import ADD_ONS
from compare_connector.matching.parsing.product import Product
from compare_connector.matching.parsing.tokens import Token

LONGEST_MAKER = 3  # words


def stated_maker(product: Product) -> str | None:
    """From the brand field. That of "Redmi" is Xiaomi."""
    tokens = product.brand[:-1]
    listed = next((token for token in tokens if token.role == "brand" or _is_line(token)), None)
    return _maker_of(listed) if listed else "".join(token.text for token in tokens) or None


def maker_of(product: Product, makers: Collection[str]) -> str | None:
    """The title outranks the brand field, which may hold a seller's name. A chip's maker is not the card's.

    `makers` are those of the other offers' brand fields, by which an unlisted brand is known in a title.
    """
    own, stated = own_tokens(product), stated_maker(product)
    if stated and spelling(own, stated):
        return stated
    lines = list(filter(_is_line, own))
    is_generic = product.kind is not None and product.kind.name in vocabulary().rules["made_by_many"]
    chips = set(map(_maker_of, lines)) if is_generic else set()
    listed = map(_maker_of, (*(token for token in own if token.role == "brand"), *lines))
    run = [token for at in product.model if (token := product.tokens[at]) in own]
    seen = (token.text for token in run if token.text in makers and token.role == "word")
    known = next((maker for maker in listed if maker not in chips), None) or next(seen, None)
    opening = run[0].text if run and _may_be_maker(product, run[0]) else None
    return known or stated or opening or min(chips, default=None)


def own_tokens(product: Product) -> list[Token]:
    """Without what it is for, comes with or works with: the "Shokz" of "для бега Shokz" stays, but no "PS4" does."""
    is_add_on = product.kind is not None and product.kind.group in ADD_ONS
    own, resumed, foreign = [], False, False
    for before, token in zip([product.tokens[-1], *product.tokens], product.tokens[:-1], strict=False):
        if token.role == "link" or token.after_break:
            resumed = False
        elif (
            token.zone and not is_add_on and (token.text.isascii() or token.role == "brand") and is_russian(before.text)
        ):
            resumed = before.role != "link" and (token.zone != "for" or before.role not in ("kind", "line", "synonym"))
        foreign = _is_other_thing(product, token) or (foreign and token.text.isascii() and not token.after_break)
        if (resumed or not token.zone) and not (foreign and token.role != "brand"):
            own.append(token)
    return own


def spelling(tokens: Sequence[Token], maker: str | None) -> Sequence[Token]:
    """The tokens that spell the maker, whose name may be several words."""
    for start, token in enumerate(tokens):
        if token.role == "brand" and token.key == maker:
            return [token]
        for end in range(start + 1, start + LONGEST_MAKER + 1):
            if "".join(each.text for each in tokens[start:end]) == maker:
                return tokens[start:end]
    return []


def _is_other_thing(product: Product, token: Token) -> bool:
    """A product line of another kind, such as a laptop's processor or the phone that headphones work with."""
    if token.role != "line" or product.kind is None:
        return False
    if not token.sense.kind:
        return token.key == "core" and product.kind.name in vocabulary().rules["with_much_ram"]
    made = vocabulary().kinds[token.sense.kind]
    return made is not product.kind and product.kind.name not in made.parents and made.name not in product.kind.parents


def _is_line(token: Token) -> bool:
    return token.role == "line" and bool(token.sense.parents)


def _maker_of(token: Token) -> str:
    return token.sense.parents[-1] if token.sense.parents else token.key


def _may_be_maker(product: Product, token: Token) -> bool:
    is_in_code = product.tokens[product.tokens.index(token) + 1].attached
    is_feature = token.key in vocabulary().rules["not_in_models"]
    return token.role == "word" and len(token.text) > 2 and not (is_in_code or is_feature)
