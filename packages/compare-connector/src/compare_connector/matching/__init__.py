"""Decides which offers are the product that a query asks for. Pure: no network, no state, no model."""

from compare_connector.matching.model import Candidate, Judgement, Quantity, Verdict
from compare_connector.matching.packs import pack_quantity
from compare_connector.matching.queries import query_for, without_wear
from compare_connector.matching.requests import split_query, without_amount
from compare_connector.matching.verdicts import Matcher, judge

__all__ = [
    "Candidate",
    "Judgement",
    "Matcher",
    "Quantity",
    "Verdict",
    "judge",
    "pack_quantity",
    "query_for",
    "split_query",
    "without_amount",
    "without_wear",
]
