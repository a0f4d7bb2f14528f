"""Gives each offer its verdict."""

from collections.abc import Sequence
from math import prod

from compare_connector.matching.attributes import attribute_faults
from compare_connector.matching.condition import replica_fault, stated_wear, wear
from compare_connector.matching.kinds import kind_fault
from compare_connector.matching.labels import variant_labels
from compare_connector.matching.model import Candidate, Fault, Judgement
from compare_connector.matching.naming import naming_faults
from compare_connector.matching.offers import Offer, lay_out
from compare_connector.matching.prices import may_be_second_hand, price_faults
from compare_connector.matching.wanted import Wanted, want


def judge(query: str, candidates: Sequence[Candidate], *, allow_used: bool = False) -> list[Judgement]:
    """A judgement for each candidate, in order. What the query states must hold; what it leaves open is free.

    Pass all offers at once: a copy is often known only by the prices of the genuine ones.
    """
    wanted = want(query)
    offers = [lay_out(wanted, candidate) for candidate in candidates]
    faults = _faults_of_wording(wanted, offers)
    wants_used = stated_wear(wanted.query) is not None
    allow_used = wants_used or (allow_used and not wanted.query.stated("new"))
    worn = [wear(offer) for offer in offers]

    new = {index: offer for index, offer in enumerate(offers) if not faults[index] and not worn[index]}
    relatives = [offer for offer, found in zip(offers, faults, strict=True) if found and found[0].verdict == "variant"]
    for index, fault in price_faults(wanted, new, relatives):
        if fault.verdict == "used":
            worn[index] = fault.reason
        else:
            faults[index].append(fault)
    for offer, found, sign in zip(offers, faults, worn, strict=True):
        if sign and not allow_used:
            found.append(Fault("used", sign, 0.1))
        elif wants_used and not sign and not may_be_second_hand(offer):
            found.append(Fault("variant", "new, asked for a used one", 0.05))

    labels = variant_labels(wanted, offers, [not found for found in faults])
    return [_judgement(*parts) for parts in zip(faults, labels, worn, strict=True)]


def _faults_of_wording(wanted: Wanted, offers: list[Offer]) -> list[list[Fault]]:
    """The faults of each offer, the decisive one first."""
    if not (wanted.terms or wanted.kind or wanted.query.measures or wanted.query.stated("facet")):
        return [[Fault("other", "the query names no product", 1)] for _ in offers]
    faults = [[*naming_faults(wanted, offer), *attribute_faults(wanted, offer)] for offer in offers]
    devices = any(not found and _is_device(offer) for offer, found in zip(offers, faults, strict=True))
    for offer, found in zip(offers, faults, strict=True):
        found.sort(key=lambda fault: fault.verdict != "other")
        if decisive := kind_fault(wanted, offer, devices_on_offer=devices) or _stranger(wanted, offer, found):
            found.insert(0, decisive)
    return faults


def _is_device(offer: Offer) -> bool:
    return offer.title.kind is not None and offer.title.kind.group in ("device", "ware")


def _stranger(wanted: Wanted, offer: Offer, faults: list[Fault]) -> Fault | None:
    """A copy, or a product that shares no name with the query."""
    names = [index for index, term in enumerate(wanted.terms) if term.role not in ("number", "tier")]
    if faults and names and not wanted.is_add_on and not any(map(offer.says, names)):
        is_related = not wanted.makers.isdisjoint(offer.makers) or (not wanted.makers and wanted.kind)
        return None if is_related else Fault("other", "another product", 0.5)
    return replica_fault(wanted, offer)


def _judgement(faults: list[Fault], label: str, worn: str | None) -> Judgement:
    if not faults:
        return Judgement("match", f"matches; {worn}" if worn else "matches", label, 1.0)
    closeness = round(prod(1 - fault.weight for fault in faults), 3)
    return Judgement(faults[0].verdict, faults[0].reason, label, closeness)
