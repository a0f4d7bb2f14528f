"""Messages as values. Only the server, the terminal and the view put them into words, and no code reads those words."""

import string
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Annotated, Any

from pydantic import PlainSerializer, SerializationInfo
from pydantic_core import core_schema

from mcp_core.catalogues import TOOL, in_use, spoken


class Reader(Enum):
    ASSISTANT = auto()  # a tool's result
    PERSON = auto()  # the terminal, the view and notifications
    MAINTAINER = auto()  # the log and `doctor`


class Title(str):
    """A source's name. It is English to code, and follows the reader's language as a parameter of a message."""

    russian: str

    def __new__(cls, english: str, russian: str | None = None) -> "Title":
        title = super().__new__(cls, english)
        title.russian = russian or english
        return title


@dataclass(frozen=True)
class Notice:
    """Made by `notice`, `counted` or `quoted`. Two are equal when their kinds and parameters are."""

    kind: str
    template: str
    params: Mapping[str, Any] = field(default_factory=dict, hash=False)
    plural: str | None = None
    parts: tuple["Notice", ...] = ()  # said one after another, in place of a template
    subject: "Notice | str | tuple[str, ...] | None" = None
    only_for: Reader | None = None
    otherwise: "Notice | None" = None  # what the other readers are told

    def then(self, *others: "Notice | None") -> "Notice":
        return Notice(self.kind, "", self.params, parts=(self, *filter(None, others)))

    def about(self, subject: "Notice | str | list[str]") -> "Notice":
        """Reads "subject: sentence", as for the name of an argument or a shop."""
        return Notice(self.kind, "", self.params, parts=(self,), subject=_plain(subject))

    def for_assistant(self, otherwise: "Notice | None" = None) -> "Notice":
        """For advice that only a tool's caller can follow, such as "call again"."""
        return replace(self, only_for=Reader.ASSISTANT, otherwise=otherwise)

    def for_maintainers(self, otherwise: "Notice | None" = None) -> "Notice":
        """For news of a parser, which a shopper can do nothing about."""
        return replace(self, only_for=Reader.MAINTAINER, otherwise=otherwise)

    def cleaned(self, clean: Callable[[str], str]) -> "Notice":
        """With `clean` applied to all outside text in it, at any depth."""

        def visit(value: Any) -> Any:
            if isinstance(value, Notice):
                return value.cleaned(clean)
            if isinstance(value, tuple):
                return tuple(map(visit, value))
            return clean(value) if isinstance(value, str) and not isinstance(value, Title) else value

        inner = {name: visit(getattr(self, name)) for name in ("parts", "subject", "otherwise")}
        return replace(self, params={name: visit(value) for name, value in self.params.items()}, **inner)

    def words(self, reader: Reader = Reader.ASSISTANT) -> str:
        """Empty if it has nothing to say to this reader."""
        if self.only_for not in (None, reader):
            return self.otherwise.words(reader) if self.otherwise else ""
        if self.parts:
            said = " ".join(words_for(self.parts, reader))
            return f"{worded(self.subject, reader)}: {said}" if said and self.subject else said
        if self.plural:
            template = in_use().npgettext(self.kind, self.template, self.plural, self.params["count"])
        else:
            template = in_use().pgettext(self.kind, self.template)
        if reader is Reader.PERSON:
            template = template.replace("} ₽", ":sum} ₽")
        return _Filler().format(template, **{name: worded(value, reader) for name, value in self.params.items()})

    def __str__(self) -> str:
        return self.words()

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """A result holds the value, and its JSON holds the sentence."""
        worded = core_schema.plain_serializer_function_ser_schema(
            lambda value, info: value.words(reader_of(info)), info_arg=True, when_used="json"
        )
        return core_schema.no_info_plain_validator_function(as_notice, serialization=worded)


def notice(kind: str, template: str, /, **params: Any) -> Notice:
    """`template` is a literal whole sentence. A parameter is a number, text, a notice, or a list of those."""
    return Notice(kind, template, {name: _plain(value) for name, value in params.items()})


def counted(kind: str, singular: str, plural: str, /, *, count: int, **params: Any) -> Notice:
    return replace(notice(kind, singular, count=count, **params), plural=plural)


def quoted(text: str) -> Notice:
    """Words that are not ours, such as a site's own remark."""
    return Notice("quoted", "{text}", {"text": text})


def described(text: str) -> Notice:
    """A tool's description, which is English for the model, where a person reads it."""
    return Notice(TOOL, text.replace("{", "{{").replace("}", "}}"))


def as_notice(message: "Notice | str") -> Notice:
    return message if isinstance(message, Notice) else quoted(message)


def sentences(notices: Iterable[Notice | None]) -> Notice | None:
    said = list(filter(None, notices))
    return said[0].then(*said[1:]) if said else None


def phrase(template: str, /, **params: Any) -> str:
    """For code that is itself the edge: a heading, a line of help or of a command's output, in words at once."""
    return _Filler().format(in_use().gettext(template), **{n: worded(_plain(v)) for n, v in params.items()})


def words_for(notices: Iterable[Notice], reader: Reader) -> list[str]:
    return [said for each in notices if (said := each.words(reader))]


def remarks(notices: Iterable[Notice]) -> list[str]:
    """What these say to maintainers and not to shoppers."""
    return [said for each in notices if (said := each.words(Reader.MAINTAINER)) != each.words(Reader.PERSON)]


def reader_of(info: SerializationInfo) -> Reader:
    return info.context or Reader.ASSISTANT


def _plain(value: Any) -> Any:
    if isinstance(value, Notice | str | int | float):
        return value
    return tuple(map(_plain, value)) if isinstance(value, Iterable) else str(value)


class _Filler(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "sum":
            return grouped(value)
        written = format(value, format_spec)
        return decimal(written) if isinstance(value, float) else written


def grouped(money: float) -> str:
    """With its thousands set apart, and with kopecks only if it has any."""
    return decimal(f"{money:,.2f}".removesuffix(".00").replace(",", "\u00a0"))


def decimal(number: str) -> str:
    """With the reader's decimal sign."""
    return number.replace(".", ",") if spoken() == "ru" else number


def worded(value: Any, reader: Reader = Reader.PERSON) -> Any:
    """A notice, a title or a tuple of them, in words. Anything else stays as it is."""
    if isinstance(value, Title):
        return value.russian if spoken() == "ru" else str(value)
    if isinstance(value, tuple):
        return ", ".join(str(worded(item, reader)) for item in value)
    return value.words(reader) if isinstance(value, Notice) else value


Warnings = Annotated[
    list[Notice], PlainSerializer(lambda notices, info: words_for(notices, reader_of(info)), when_used="json")
]
