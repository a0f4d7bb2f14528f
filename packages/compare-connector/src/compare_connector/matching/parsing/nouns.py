"""What a text calls the thing: its head noun, and the other nouns that might be its name."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from compare_connector.matching.language.text import is_russian
from compare_connector.matching.language.usage import usage
from compare_connector.matching.language.vocabulary import Sense, vocabulary
from compare_connector.matching.parsing.measures import Measure
from compare_connector.matching.parsing.tokens import Token

ADD_ONS = ("add-on", "part")
Place = Literal["opening", "compound", "clause", "inside"]
"""A noun opens the text, is hyphenated to the noun before it, opens a later clause, or stands inside one."""


class Noun(NamedTuple):
    """The `kind` of a noun that is in no list is made from its lemma."""

    position: int
    token: Token
    kind: Sense
    place: Place

    @property
    def lemma(self) -> str:
        return self.token.word.lemma

    @property
    def is_listed(self) -> bool:
        return self.token.role == "kind"


def nouns_of(tokens: list[Token], implied: Sense | None) -> list[Noun]:
    """The head comes first. An opening noun that is no known kind may be a brand, so it counts only when alone."""
    nouns = list(_kind_nouns(tokens, implied))
    if nouns:
        return nouns
    opening = next((at for at, token in enumerate(tokens) if not (token.word.is_adjective or _is_filler(token))), 0)
    noun = stray_noun(tokens, opening, "opening")
    return [noun] if noun and not any(token.after_break for token in tokens[: opening + 1]) else []


def stray_noun(tokens: list[Token], position: int, place: Place = "inside") -> Noun | None:
    """A noun that is not known as a kind of thing, yet might be one."""
    token = tokens[position]
    is_noun = _is_free_noun(tokens, position) and len(token.text) > 3 and not usage(token.key).is_name
    return Noun(position, token, _unlisted(token), place) if is_noun else None


def implied_kind(lines: list[Token], measures: list[Measure], tokens: list[Token]) -> Sense | None:
    """What the text's product line makes: an iPhone is a phone."""
    kinds = [line.sense.kind for line in lines if line.sense.kind and line.zone != "for"]
    if not kinds:
        return None
    has_disk = any(measure.dimension == "GB" and measure.value >= 120 for measure in measures)
    chips = {"graphics card", "processor"}
    if kinds[0] in chips and (has_disk or chips <= set(kinds)):
        return vocabulary().kinds["computer"]
    if kinds[0] == "console" and not opens_with_line(tokens):  # "Elden Ring (PS5)"
        return vocabulary().kinds["game"]
    return vocabulary().kinds[kinds[0]]


def opens_with_line(tokens: list[Token]) -> bool:
    """No unlisted Latin name comes before the product line."""
    first = next((t for t in tokens if t.sense.kind or (t.role == "word" and not is_russian(t.text))), None)
    return first is not None and first.role == "line"


def _kind_nouns(tokens: list[Token], implied: Sense | None) -> Iterator[Noun]:
    """Nouns that come after the product's name and figures describe it or come with it: "PS5 1 ТБ 2 геймпада"."""
    named = described = False
    place: Place = "opening"
    last = -2
    for position, token in enumerate(tokens):
        if token.gap == "-" and last == position - 1:
            place = "compound"
        elif token.after_break and place != "opening":
            place = "clause"
        if kind := _kind_at(tokens, position):
            is_late = described and (implied is not None or kind.group in ADD_ONS)
            is_included = (named or place == "clause") and _is_included(tokens, position)
            if not (is_late or is_included or (named and _is_extra(tokens, position, implied))):
                yield Noun(position, token, kind, place)
                last = position
        elif token.role in ("line", "number"):
            named = named or bool(token.sense.kind) or (token.role == "number" and position > 0)
        if named and token.text and (token.role in ("measure", "facet") or "," in tokens[position + 1].gap):
            described = True
        if kind or not (token.word.is_adjective or _is_filler(token)):
            place = "inside"


def _kind_at(tokens: list[Token], position: int) -> Sense | None:
    token = tokens[position]
    if token.role == "kind":
        return None if _is_governed(tokens, position) else token.sense
    return _unlisted(token) if _is_free_noun(tokens, position) and usage(token.key).is_kind else None


def _unlisted(token: Token) -> Sense:
    return Sense("kind", token.key, "part" if usage(token.key).is_accessory else "")


def _is_filler(token: Token) -> bool:
    """The head of "набор бокалов" is the second noun."""
    return token.key == "set" or token.role in ("noise", "new", "used", "replica")


def _is_free_noun(tokens: list[Token], position: int) -> bool:
    token = tokens[position]
    if token.role != "word" or not token.word.is_noun or tokens[position - 1].role == "link":
        return False
    return not _is_governed(tokens, position)


def _is_governed(tokens: list[Token], position: int) -> bool:
    """The noun of "для кошек корм" names a kind; those of "для пылесоса", "с чехлом" and "якорь дрели" do not."""
    token, before = tokens[position], tokens[position - 1]
    is_plain = token.text in vocabulary().words or (token.role == "word" and token.text == token.word.lemma)
    if token.zone:
        return token.zone != "for" or not is_plain or before.role == "link" or before.word.is_adjective
    if is_plain or " " in token.text or any(each.key == "set" for each in tokens[max(0, position - 3) : position]):
        return False
    follows_noun = position == 1 and before.role == "word" and before.word.is_noun and token.gap == " "
    return not token.word.is_nominative or (follows_noun and token.sense.group == "device")


def _is_included(tokens: list[Token], position: int) -> bool:
    return any(after.key == "gift" for after in tokens[position + 1 : position + 3])


def _is_extra(tokens: list[Token], position: int, implied: Sense | None) -> bool:
    token = tokens[position]
    if token.role != "kind":
        return implied is not None and not usage(token.key).is_accessory
    is_inflected = " " not in token.text and token.text not in vocabulary().words
    return implied is not None and (is_inflected or not is_russian(token.text))
