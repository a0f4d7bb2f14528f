"""Reads a query or a title into one structure."""

from dataclasses import dataclass

from compare_connector.matching.measures import Measure, take_measures
from compare_connector.matching.text import is_adjective, is_russian
from compare_connector.matching.tokens import Token, join_phrases, repair_codes, tokenise
from compare_connector.matching.vocabulary import Sense, vocabulary

DENIED = ("without", "with a trace of")
ADD_ONS = ("add-on", "part")
_MOST_VIDEO_MEMORY = 48


@dataclass(slots=True)
class Reading:
    """`kinds` is what the text calls the thing, the head noun first; `implied` is what its product line makes."""

    tokens: list[Token]
    measures: list[Measure]
    senses: dict[str, list[Token]]
    kinds: list[Sense]
    implied: Sense | None

    @property
    def kind(self) -> Sense | None:
        return self.kinds[0] if self.kinds else self.implied

    def stated(self, role: str) -> list[Token]:
        """The tokens of a role that the text does not deny."""
        return [token for token in self.senses.get(role, ()) if token.zone not in DENIED]

    def values(self, dimension: str) -> list[float]:
        return sorted({measure.value for measure in self.measures if measure.dimension == dimension})


def read(text: str) -> Reading:
    tokens = tokenise(text)
    measures = take_measures(tokens)
    for measure in measures:
        _fold(tokens, measure)
    tokens = [token for token in join_phrases(tokens) if token.role != "folded"]
    repair_codes(tokens)
    senses = _mark_zones(tokens)
    implied = _implied_kind(senses, measures, tokens)
    reading = Reading(tokens, measures, senses, _named_kinds(tokens, implied), implied)
    _reread_units(reading)
    return reading


def _fold(tokens: list[Token], measure: Measure) -> None:
    """Leaves one token for a measure, which keeps its place in the text and joins no phrase."""
    first, *rest = tokens[measure.start : measure.end]
    for token in rest:
        first.text += token.gap + token.text
        token.role, token.key = "folded", ""
    first.key, measure.token = "", first


def _mark_zones(tokens: list[Token]) -> dict[str, list[Token]]:
    """The links "для" and "с" govern the rest of their clause; "без" and "не" govern up to the next noun."""
    senses: dict[str, list[Token]] = {}
    zone = outer = ""
    for index, token in enumerate(tokens):
        if token.after_break:
            if "+" in token.gap:
                zone = outer = "with"
            elif zone in DENIED or token.gap.strip() not in ("/", ""):
                zone = outer = ""
        if token.role == "link" and token.key != "and":
            zone = token.key
            outer = outer if zone in DENIED else zone
            continue
        if zone == "for" and token.role in ("brand", "line") and _is_purpose(tokens[index - 1]):
            zone = outer = ""
        token.zone = zone
        senses.setdefault(token.role, []).append(token)
        if zone in DENIED and (token.role != "word" or not is_adjective(token.text)):
            zone = outer
    return senses


def _is_purpose(token: Token) -> bool:
    """After "для кошек" or "для детей" a brand is the maker's; after "для пылесоса" it is the device's."""
    return (
        token.role in ("facet", "synonym") and is_russian(token.text) and token.sense.group in ("", "animal", "wearer")
    )


def _implied_kind(senses: dict[str, list[Token]], measures: list[Measure], tokens: list[Token]) -> Sense | None:
    lines = [line for line in senses.get("line", ()) if line.sense.kind and line.zone != "for"]
    if not lines:
        return None
    kinds = [line.sense.kind for line in lines]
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


def _reread_units(text: Reading) -> None:
    """A graphics card's "12G" is not grams, nor are the "500 л" of paper litres."""
    misread, meant = vocabulary().rules["units_by_kind"].get(text.kind.name if text.kind else "", ("", ""))
    for measure in text.measures:
        if measure.dimension == misread and not (meant == "GB" and measure.value > _MOST_VIDEO_MEMORY):
            measure.dimension, measure.value = meant, measure.written


def _named_kinds(tokens: list[Token], implied: Sense | None) -> list[Sense]:
    """Nouns that come after the product's name and figures describe it or come with it: "PS5 1 ТБ 2 геймпада"."""
    kinds: list[Sense] = []
    named = described = False
    for index, token in enumerate(tokens):
        role = token.role
        if role == "kind":
            is_late = described and (implied is not None or token.sense.group in ADD_ONS)
            if not (_is_governed(tokens, index) or is_late or (named and _is_extra(tokens, index, implied))):
                kinds.append(token.sense)
        elif role == "line" or role == "number":
            named = named or bool(token.sense.kind) or (role == "number" and index > 0)
        if named and (role in ("measure", "facet") or "," in tokens[min(index + 1, len(tokens) - 1)].gap):
            described = True
    return kinds


def _is_governed(tokens: list[Token], index: int) -> bool:
    """The noun of "для кошек корм" names a kind; those of "для пылесоса", "с чехлом" and "якорь дрели" do not."""
    token = tokens[index]
    before = tokens[index - 1]
    if token.zone != "for":
        follows_noun = before.role == "word" and is_russian(before.text) and not is_adjective(before.text)
        is_genitive = token.sense.group == "device" and token.text.endswith(("а", "я", "и", "ы")) and follows_noun
        return bool(token.zone) or (is_genitive and index == 1 and token.text not in vocabulary().words)
    return token.text not in vocabulary().words or before.role == "link" or is_adjective(before.text)


def _is_extra(tokens: list[Token], index: int, implied: Sense | None) -> bool:
    token = tokens[index]
    if any(after.key == "gift" for after in tokens[index + 1 : index + 3]):
        return True
    is_inflected = " " not in token.text and token.text not in vocabulary().words
    return implied is not None and (is_inflected or not is_russian(token.text))
