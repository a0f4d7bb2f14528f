"""Gives each offer its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import prod

from compare_connector.matching.alignment import Aligned, align
from compare_connector.matching.attributes import attribute_faults
from compare_connector.matching.condition import replica_fault, stated_wear, wear
from compare_connector.matching.kinds import kind_fault
from compare_connector.matching.labels import Traits, traits_of, variants
from compare_connector.matching.model import Candidate, Fault, Judgement
from compare_connector.matching.names import naming_faults
from compare_connector.matching.outliers import may_be_second_hand, price_faults
from compare_connector.matching.requests import split_query
from compare_connector.matching.wanted import Wanted, want
from mcp_core import Notice, notice

NO_PRODUCT = Fault("other", notice("match.no_product", "the query names no product"), 1)
NEW = Fault("variant", notice("match.new", "new, asked for a used one"), 0.05)
MATCHES = notice("match.matches", "matches")


def judge(query: str, candidates: Sequence[Candidate], *, allow_used: bool = False) -> list[Judgement]:
    """A judgement for each candidate, in order. What the query states must hold; what it leaves open is free.

    Pass all offers at once: a copy is often known only by the prices of the genuine ones.
    """
    return Matcher(query, allow_used=allow_used).judge(candidates)


@dataclass(slots=True)
class _Wording:
    """All that a title and a brand say about the query, whatever else is on offer."""

    offer: Aligned
    faults: list[Fault]
    traits: Traits
    decisive: dict[bool, Fault | None] = field(default_factory=dict)  # by whether devices are on offer


class Matcher:
    """Judges a growing batch again and again, but reads each title only once."""

    def __init__(
        self, query: str, *, allow_used: bool = False, reference: Candidate | None = None, everyday: bool = False
    ) -> None:
        self.corrections: dict[str, str] = {}
        self._wanted = wanted = want(split_query(query)[0])
        self._wants_used = stated_wear(wanted.query) is not None
        self._allow_used = self._wants_used or (allow_used and not wanted.query.stated("new"))
        self._names_product = bool(wanted.terms or wanted.kind or wanted.query.measures or wanted.query.stated("facet"))
        self._read: dict[tuple[str, str | None], _Wording] = {}

    def judge(self, candidates: Sequence[Candidate]) -> list[Judgement]:
        wordings = list(map(self._wording, candidates))
        offers = [replace(each.offer, candidate=given) for each, given in zip(wordings, candidates, strict=True)]
        devices = any(not each.faults and _is_device(each.offer) for each in wordings)
        faults = [self._faults(each, devices_on_offer=devices) for each in wordings]
        worn = list(map(wear, offers))

        new = {index: offer for index, offer in enumerate(offers) if not faults[index] and not worn[index]}
        kin = [offer for offer, found in zip(offers, faults, strict=True) if found and found[0].verdict == "variant"]
        for index, fault in price_faults(self._wanted, new, kin):
            if fault.verdict == "used":
                worn[index] = fault.reason
            else:
                faults[index].append(fault)
        for offer, found, sign in zip(offers, faults, worn, strict=True):
            if sign and not self._allow_used:
                found.append(Fault("used", sign, 0.1))
            elif self._wants_used and not sign and not may_be_second_hand(offer):
                found.append(NEW)

        traits = variants(self._wanted, [each.traits for each in wordings], [not found for found in faults])
        return [_judgement(*parts) for parts in zip(faults, traits, worn, strict=True)]

    def _wording(self, candidate: Candidate) -> _Wording:
        key, wanted = (candidate.title, candidate.brand), self._wanted
        if key not in self._read:
            offer = align(wanted, candidate)
            faults = [*naming_faults(wanted, offer), *attribute_faults(wanted, offer)]
            faults.sort(key=lambda fault: fault.verdict != "other")
            self._read[key] = _Wording(offer, faults, traits_of(wanted, offer))
        return self._read[key]

    def _faults(self, wording: _Wording, *, devices_on_offer: bool) -> list[Fault]:
        """The decisive one first."""
        if not self._names_product:
            return [NO_PRODUCT]
        if devices_on_offer not in wording.decisive:
            of_kind = kind_fault(self._wanted, wording.offer, devices_on_offer=devices_on_offer)
            wording.decisive[devices_on_offer] = of_kind or _stranger(self._wanted, wording.offer, wording.faults)
        return [*filter(None, [wording.decisive[devices_on_offer]]), *wording.faults]


def _is_device(offer: Aligned) -> bool:
    return offer.title.kind is not None and offer.title.kind.group in ("device", "ware")


def _stranger(wanted: Wanted, offer: Aligned, faults: list[Fault]) -> Fault | None:
    """A copy, or a product that shares no name with the query."""
    names = [index for index, term in enumerate(wanted.terms) if term.role not in ("number", "tier")]
    if faults and names and not wanted.is_add_on and not any(map(offer.says, names)):
        is_related = not wanted.makers.isdisjoint(offer.makers) or (not wanted.makers and wanted.kind)
        return None if is_related else Fault("other", notice("match.stranger", "another product"), 0.5)
    return replica_fault(wanted, offer)


def _judgement(faults: list[Fault], traits: tuple[Notice, ...], worn: Notice | None) -> Judgement:
    if not faults:
        return Judgement("match", notice("match.worn", "matches; {wear}", wear=worn) if worn else MATCHES, traits, 1.0)
    closeness = round(prod(1 - fault.weight for fault in faults), 3)
    is_silent = all(fault.reason.kind in ("match.no_word", "match.unstated") for fault in faults)
    question = notice("match.ask", "Is it the same product? The title {doubts}.", doubts=[f.reason for f in faults])
    return Judgement(faults[0].verdict, faults[0].reason, traits, closeness, question if is_silent else None)
