"""The text of one paragraph or cell, put together from the elements that it runs through."""

import re
from itertools import groupby
from typing import NamedTuple

from research_connector.read.extract.html.tree import Tree

JOINING = ("mark", "sub", "sup", "wbr")  # these may stand inside a word or a number


class Style(NamedTuple):
    link: str | None = None
    struck: bool = False
    code: bool = False


class Run(NamedTuple):
    text: str
    style: Style
    owner: Tree


def markdown(runs: list[Run]) -> str:
    """Line breaks are kept, and other white space is collapsed."""
    groups = groupby(_spaced(runs), lambda run: run.style)
    text = "".join(_styled("".join(run.text for run in group), style) for style, group in groups)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(" ".join(line.split()) for line in text.split("\n"))).strip()


def _spaced(runs: list[Run]) -> list[Run]:
    spaced: list[Run] = []
    for run in runs:
        if spaced and run.owner is not spaced[-1].owner and (gap := _gap(spaced[-1], run)):
            spaced.append(Run(gap, run.style if run.style == spaced[-1].style else Style(), run.owner))
        spaced.append(run)
    return spaced


def _gap(left: Run, right: Run) -> str:
    """What stands for the margin that a style sheet puts between two elements."""
    seam, tags = left.text[-1] + right.text[0], (left.owner.tag, right.owner.tag)
    if len(seam.strip()) < 2 or (left.style.code and right.style.code):
        return ""
    if re.match(r"[-+\u2212\u2013]?\d", right.text) and _is_raised(right) and not _is_raised(left):
        return "^"
    if seam.isdigit() and tags[1] == "sub":
        return "_"
    if seam.isdigit() and "mark" not in tags:
        return " / " if _looks_like_thousands(left, right) else " "
    are_neighbours = left.owner not in right.owner.iterancestors() and right.owner not in left.owner.iterancestors()
    is_new_word = are_neighbours and re.fullmatch(r"[\w₽€%]\d|[\d₽€%]\w|\w[₽€$£]", seam)
    is_new_price = seam[1].isdigit() and re.search(r"(?:\bр|руб)\.\Z", left.text[-5:])
    is_new_phrase = (seam[0].islower() or seam[0].isdigit()) and right.text[:2].istitle() and seam[1].isalpha()
    is_new_link = left.style.link and right.style.link and left.style.link != right.style.link
    return (
        " " if is_new_link or is_new_price or ((is_new_word or is_new_phrase) and not set(tags) & set(JOINING)) else ""
    )


def _is_raised(run: Run) -> bool:
    return run.owner.tag == "sup" or next(run.owner.iterancestors("sup"), None) is not None


def _looks_like_thousands(left: Run, right: Run) -> bool:
    """990 and 790 must not read as 990 790, though 12 and 990 are likely one price."""
    is_grouped = re.search(r"(?<!\d)\d{3}\Z", left.text[-4:]) and re.match(r"\d{3}(?!\d)|\d{1,2}\s\d{3}", right.text)
    is_split_number = left.text.isdigit() and right.text.isdigit() and _look(left) == _look(right)
    return bool(is_grouped) and not is_split_number and left.style == right.style


def _look(run: Run) -> tuple[str, str | None]:
    return run.owner.tag, run.owner.get("class")


def _styled(text: str, style: Style) -> str:
    if style == Style() or not (words := " ".join(text.split())):
        return text
    words = f"`{words}`" if style.code else words
    words = f"~~{words}~~" if style.struck else words
    words = f"[{words}]({style.link})" if style.link else words
    return text[: len(text) - len(text.lstrip())] + words + text[len(text.rstrip()) :]
