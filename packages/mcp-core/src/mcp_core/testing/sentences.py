"""Leads from a sentence in a result back to its notice, so that tests assert kinds and not wording."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from unittest.mock import patch

from mcp_core.notices import Notice, Reader

_spoken: dict[str, Notice] = {}


@contextmanager
def listening() -> Iterator[None]:
    """Remembers each notice that this process puts into words inside the block."""
    words = Notice.words

    def remembered(self: Notice, reader: Reader = Reader.ASSISTANT) -> str:
        said = words(self, reader)
        if self.only_for in (None, reader):
            _spoken[said] = _spoken.get(said, self) if len(self.parts) == 1 and not self.subject else self
        return said

    with patch.object(Notice, "words", remembered):
        yield
    _spoken.clear()


def notice_of(sentence: str) -> Notice:
    return _spoken[sentence]


def kind(sentence: str) -> str:
    return notice_of(sentence).kind


def kinds(sentences: Iterable[str]) -> list[str]:
    return list(map(kind, sentences))


def kinds_in(text: str) -> set[str]:
    """The kinds of all the notices in a longer text, such as several sentences or a command's output."""
    flat = " ".join(text.split())
    return {each.kind for said, each in _spoken.items() if said and " ".join(said.split()) in flat}
