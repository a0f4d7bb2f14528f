"""Takes phones, other contacts and people's names out of what a seller wrote."""

import html
import re

from cian_connector.names import without_names
from mcp_core.free_text.phones import without_phones
from mcp_core.parsing import LONGEST_DESCRIPTION, description, text

CONTACT = "[contact]"

_MESSENGERS = r"(?:t|wa|telegram)\.me|(?:vk|whatsapp|instagram)\.com|(?:vk|ok|max)\.ru"
_ADDRESS = rf"(?i)[\w.+-]{{0,64}}@[\w.-]+\w|(?:https?://)?\b(?:\w{{1,9}}\.)?(?:{_MESSENGERS})/\S+"
_NICKNAME = r"(?i)\b((?:telegram|телеграмм?|tg|тг): ?)[a-z]\w{4,}"


def without_contacts(prose: object, *, public: str | None = None, private: str | None = None) -> str | None:
    """`public` holds words that are no secret, such as the address. `private` is the publisher's own name."""
    if not isinstance(prose, str):
        return None
    # It is cut to its final length last, or half of a phone could stay.
    lines = re.sub(r"</?[a-z][^<>]*>", "\n", html.unescape(prose[: 2 * LONGEST_DESCRIPTION])).splitlines()
    plain = re.sub(_ADDRESS, CONTACT, "\n".join(filter(None, map(text, lines))))
    plain = without_phones(re.sub(_NICKNAME, rf"\1{CONTACT}", plain), about_goods=False)
    return description(without_names(plain, public or "", private or ""))


def is_person(firm: str) -> bool:
    """Whether a firm's name is that of a person, or holds a way to reach one."""
    return "[" in (without_contacts(firm) or "")
