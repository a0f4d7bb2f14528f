"""Reads a query or a title into one structure."""

from dataclasses import dataclass

from compare_connector.matching.measures import Measure, take_measures
from compare_connector.matching.text import is_adjective, is_russian
from compare_connector.matching.tokens import Token, join_phrases, repair_codes, tokenise
from compare_connector.matching.vocabulary import Sense, vocabulary

ADD_ONS = ("add-on", "part")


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
        return [token for token in self.senses.get(role, ()) if token.zone != "without"]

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
    implied = _implied_kind(senses, measures)
    if implied and implied.name == "graphics card":
        _read_video_memory(measures)
    return Reading(tokens, measures, senses, _named_kinds(tokens, implied), implied)


def _fold(tokens: list[Token], measure: Measure) -> None:
    """Leaves one token for a measure, which keeps its place in the text and joins no phrase."""
    first, *rest = tokens[measure.start : measure.end]
    for token in rest:
        first.text += token.gap + token.text
        token.role, token.key = "folded", ""
    first.key = ""


def _mark_zones(tokens: list[Token]) -> dict[str, list[Token]]:
    """ "для" and "с" govern the rest of their clause; "без" and "не" govern up to the next noun."""
    senses: dict[str, list[Token]] = {}
    zone = outer = ""
    for token in tokens:
        if token.after_break:
            if "+" in token.gap:
                zone = outer = "with"
            elif zone == "without" or token.gap.strip() not in ("/", ""):
                zone = outer = ""
        if token.role == "link" and token.key != "and":
            zone = token.key
            outer = outer if zone == "without" else zone
            continue
        token.zone = zone
        senses.setdefault(token.role, []).append(token)
        if zone == "without" and (token.role != "word" or not is_adjective(token.text)):
            zone = outer
    return senses


def _implied_kind(senses: dict[str, list[Token]], measures: list[Measure]) -> Sense | None:
    kinds = [line.sense.kind for line in senses.get("line", ()) if line.sense.kind and line.zone != "for"]
    if not kinds:
        return None
    has_disk = any(measure.dimension == "GB" and measure.value >= 120 for measure in measures)
    chips = {"graphics card", "processor"}
    if kinds[0] in chips and (has_disk or chips <= set(kinds)):
        return vocabulary().kinds["computer"]
    return vocabulary().kinds[kinds[0]]


def _read_video_memory(measures: list[Measure]) -> None:
    for measure in measures:
        if measure.dimension == "g" and measure.value <= 48:  # "12G"
            measure.dimension = "GB"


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
        if named and (role == "measure" or "," in tokens[min(index + 1, len(tokens) - 1)].gap):
            described = True
    return kinds


def _is_governed(tokens: list[Token], index: int) -> bool:
    """ "Для кошек корм" names a kind; "для пылесоса" and "с чехлом" do not."""
    token = tokens[index]
    if token.zone != "for":
        return bool(token.zone)
    before = tokens[index - 1]
    return token.text not in vocabulary().words or before.role == "link" or is_adjective(before.text)


def _is_extra(tokens: list[Token], index: int, implied: Sense | None) -> bool:
    token = tokens[index]
    if any(after.key == "gift" for after in tokens[index + 1 : index + 3]):
        return True
    is_inflected = " " not in token.text and token.text not in vocabulary().words
    return implied is not None and (is_inflected or not is_russian(token.text))
