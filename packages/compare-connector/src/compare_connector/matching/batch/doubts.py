"""Which doubts are worth a question, given what else is on offer."""

from compare_connector.matching.batch.rows import Row
from compare_connector.matching.decision import closeness
from compare_connector.matching.findings import DOUBT, in_quotes, instead
from compare_connector.matching.language.usage import usage
from compare_connector.matching.parsing.names import is_proper
from compare_connector.matching.parsing.tokens import Token
from compare_connector.matching.wanted import Wanted

_WORTH_ASKING = 0.26  # closeness


def weigh_doubts(wanted: Wanted, rows: list[Row]) -> None:
    """Once some offer says all that was asked, an unlikely one is not worth a question.

    Nor is one that has a telling word of its own, which no sure offer has, in place of a word that was typed.
    """
    sure, doubtful = [row for row in rows if row.fits and not row.wear], [row for row in rows if row.is_unsure]
    shared = {token.key for row in sure for token in row.offer.left_over} if doubtful else set()
    for row in doubtful:
        own = next((token for token in row.offer.left_over if token.key not in shared and _tells(token)), None)
        is_remote = closeness(row.findings) < _WORTH_ASKING and (bool(sure) or not wanted.is_title)
        for at, found in enumerate(row.findings):
            term = wanted.terms[found.term] if found.term is not None and found.weight >= DOUBT else None
            if (sure and found.is_last_resort) or (is_remote and found is max(row.findings, key=lambda f: f.weight)):
                row.findings[at] = found._replace(state="different")
            elif sure and own and term and _tells(term) and not wanted.is_title:
                reason = instead(in_quotes(own.text), in_quotes(term.text))
                row.findings[at] = found._replace(state="different", reason=reason)


def _tells(token: Token) -> bool:
    return is_proper(token) or token.zone == "for" or usage(token.word.lemma).is_variety
