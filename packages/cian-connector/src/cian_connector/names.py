"""Finds people's names in an ad whose phones are already masked.

A word is taken for a name by its form (a first name, a patronymic, a surname with initials) or by its place (after
«риелтор», beside a phone, in a sentence that says whom to call). Losing a harmless word is better than keeping a name.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from cian_connector.first_names import FORMS, ORDINARY_WORDS
from mcp_core.free_text.phones import PHONE

NAME = "[name]"

Word = re.Match[str]

_WORD = r"(?<![\[\w])[^\W\d_]+(?:-[^\W\d_]+)?"
_SENTENCE_END = r"(?<=[!?])\s+|(?<=[\w\]]{4}\.)\s+|\n"  # not after a short word, such as «ул.» or «тел.»
_PATRONYMIC = r"\w{3,}(?:[ое]вич(?:а|у|ем|е)?|[ое]вн[аыеу])"
_PLAIN_SURNAME = r"\w{2,}(?:ов|ев|ин)(?:а|у|ой|ым)?"  # the other endings are also those of streets and parks
_SURNAME = rf"{_PLAIN_SURNAME}|\w{{2,}}(?:ск(?:ий|ая)|ко|[ую]к|ян|дзе|швили)"
_CALL = (
    r"(?i)\[phone\]|\[contact\]|\b(?:(?:по|пере)?звон(?:и|ок|ки)|(?:на)?пиши|спроси|обраща[йт]|зовут|с уважением"
    r"|по (?:всем )?вопросам"
    r"|контакт(?:ы|ное)?\b|свя[жз](?:итесь|аться|и)\b|тел(?:ефону?)?\b|моб|номер\b|whats|telegram|viber|в[ао]тсап)"
)
_ROLE = (
    r"(?i)\b(?:ри[еэ]лтор|агент|брокер|менеджер|специалист|эксперт|консультант|собственни[кц]|хозя(?:ин|йк)|владел[еиь]ц"
    r"|продав[ец]ц?|представител|ип)(?:[аеиуыьяю]|о[мй]|ем)?"
)
_AFTER_ROLE = rf"{_ROLE}(?: по \w+| объекта| квартиры)?[\s:,\u2013\u2014-]+$"
_AFTER_PLACE = (
    r"(?i)(?:\b(?:ул|пр|пер|наб|пл|им|м|г|ст|пос|мкр)\.|\b(?:улиц|проспект|бульвар|переул|набережн|парк|сквер|храм|собор"
    r"|церк|станци|город|рек|академика|маршала|генерала|свято)\w{0,3}|\b(?:метро|имени|жк|тц|трц|ул|пр-к?т))\s*[«\"]?$"
)
_BEFORE_PHONE = r"(?i)[\s,:(\u2013\u2014-]*(?:тел\w*\W*)?\[(?:phone|contact)"


def without_names(prose: str, public: str, private: str) -> str:
    known = set(re.findall(_WORD, _fold(public)))
    own = {word for word in re.findall(_WORD, _fold(private)) if len(word) > 2} - known
    parts = re.split(_SENTENCE_END, prose)
    around = ["", *parts, ""]
    sentences = (
        _Sentence(part, known, own, by_phone=PHONE in before + after, last=not after)
        for before, part, after in zip(around, parts, around[2:], strict=False)
    )
    return re.sub(r"\[name\](?:\.? ?\[name\])+", NAME, " ".join(sentence.masked() for sentence in sentences))


@dataclass
class _Sentence:
    text: str
    known: set[str]  # the words of the ad's own address and the like
    own: set[str]  # the words of its publisher's name
    by_phone: bool
    last: bool

    def __post_init__(self) -> None:
        self.words = list(re.finditer(_WORD, self.text))
        self.calls = re.search(_CALL, self.text) is not None
        self.bare = len(self.words) <= 3 and all(word[0].istitle() for word in self.words)  # as a signature is

    def masked(self) -> str:
        names = {word.start() for run in self._runs() if self._is_name(run) for word in self._name_in(run)}
        names |= {word.start() for word in self.words if self._is_name_without_capital(word)}
        return re.sub(_WORD, lambda word: NAME if word.start() in names else word[0], self.text)

    def _runs(self) -> Iterator[list[Word]]:
        """Capitalised words that stand together, as the parts of a name do."""
        run: list[Word] = []
        for number, word in enumerate(self.words):
            if not self._has_capital(number) or re.fullmatch(f"{_ROLE}|telegram|whatsapp|viber", word[0]):
                continue
            joints = (" ", ".", ". ") if run and len(run[-1][0]) == 1 else (" ",)
            if run and self.text[run[-1].end() : word.start()] not in joints:
                yield run
                run = []
            run.append(word)
        if run:
            yield run

    def _has_capital(self, number: int) -> bool:
        """A word in capitals throughout counts only if it has a name's form."""
        word = self.words[number][0]
        if len(word) == 1 or not word.isupper():
            return word[0].isupper()
        beside = (_fold(each[0]) for each in self.words[max(number - 1, 0) : number + 2])
        return self._has_name_form(_fold(word)) or (_is_surname(_fold(word)) and any(map(self._has_name_form, beside)))

    def _is_name(self, run: list[Word]) -> bool:
        words, after = [_fold(word[0]) for word in run], self.text[run[-1].end() :]
        if self.known.issuperset(words) or self._follows(_AFTER_PLACE, run[0]):
            return False
        has_initials = any(len(word[0]) == 1 and self.text.startswith(".", word.end()) for word in run)
        return (
            any(map(self._has_name_form, words))
            or (any(map(_is_surname, words)) and (has_initials or (self.bare and self.last and len(run) > 1)))
            or (len(run) > 1 and run[0] is not self.words[0] and re.fullmatch(_PLAIN_SURNAME, words[-1]) is not None)
            or self._follows(_AFTER_ROLE, run[0])
            or (self.calls and run[-1] is not self.words[0])
            or re.match(_BEFORE_PHONE, after) is not None
            or (self.bare and (self.by_phone or self.text.startswith(PHONE)))
        )

    def _name_in(self, run: list[Word]) -> list[Word]:
        """A sentence's first word has its capital anyway, so it needs more to be part of the name."""
        first = _fold(run[0][0])
        if run[0] is not self.words[0] or self._has_name_form(first) or _is_surname(first) or len(first) == 1:
            return run
        whole_without_it = len(run) > 2 or (len(run) == 2 and self._has_name_form(_fold(run[1][0])))
        return run[1:] if whole_without_it or re.match(_CALL, first) else run

    def _is_name_without_capital(self, word: Word) -> bool:
        folded = _fold(word[0])
        is_name = folded in self.own or (folded in FORMS and not folded.startswith(ORDINARY_WORDS))
        return word[0].islower() and is_name and not self._follows(_AFTER_PLACE, word)

    def _has_name_form(self, word: str) -> bool:
        is_own = any(word.startswith(name.rstrip("аяйь") or name) and len(word) <= len(name) + 2 for name in self.own)
        return is_own or word in FORMS or re.fullmatch(_PATRONYMIC, word) is not None

    def _follows(self, pattern: str, word: Word) -> bool:
        return re.search(pattern, self.text[max(word.start() - 50, 0) : word.start()]) is not None


def _is_surname(word: str) -> bool:
    return re.fullmatch(_SURNAME, word) is not None


def _fold(word: str) -> str:
    return word.lower().replace("ё", "е")
