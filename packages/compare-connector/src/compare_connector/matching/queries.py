"""Turns a product card's title into a short query for the same product."""

from compare_connector.matching.judging import judge
from compare_connector.matching.model import Candidate
from compare_connector.matching.text import normalise


def query_for(title: str, brand: str | None) -> str:
    """A short query that names this exact product, and which its own title matches."""
    query = " ".join(normalise(title).split(",")[0].split()[:8])
    fits = judge(query, [Candidate(title, brand)], allow_used=True)[0].verdict == "match"
    return query if fits else normalise(title)
