"""Decides which offers are the product that a query asks for. It is deterministic and uses no network."""

from compare_connector.matching.matcher import Matcher, judge
from compare_connector.matching.model import Candidate, Judgement, Quantity, Verdict
from compare_connector.matching.parsing.product import pack_quantity
from compare_connector.matching.queries import query_for, without_wear
from compare_connector.matching.query_parts import split_query, without_amount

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
