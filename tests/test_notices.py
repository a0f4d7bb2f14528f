"""Messages are values throughout the source, and a catalogue can be made of them."""

import ast
import string
from pathlib import Path

import pytest
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.frontend import parse_keywords

PACKAGES = sorted(Path(__file__).parent.parent.glob("packages/*/src"))
KEYWORDS = parse_keywords(["notice:1c,2", "counted:1c,2,3", "phrase:1"])
TEMPLATES = {"notice": slice(1, 2), "counted": slice(1, 3), "phrase": slice(0, 1)}
MESSAGE_AT = {"RynokError": 1, "bad_request": 1, "not_found": 0, "drift": 0, "quoted": 0, "optional": 1, "details": 1}
MESSAGE_NAMED = {"missing", "next_step", "note", "unpriced", "warnings", "reason", "help", "only_when_named"}


def calls(package):
    for file in package.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and file.name != "notices.py":
                yield f"{file.relative_to(package)}:{node.lineno}", ast.unparse(node.func).rpartition(".")[2], node


def is_text(node):
    if isinstance(node, ast.IfExp):
        return is_text(node.body) or is_text(node.orelse)
    if isinstance(node, ast.List):
        return any(map(is_text, node.elts))
    return isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))


each_package = pytest.mark.parametrize("package", PACKAGES, ids=lambda package: package.parent.name)


@each_package
def test_a_template_is_literal_and_has_its_parameters(package):
    for where, name, call in calls(package):
        if name in TEMPLATES:
            assert all(isinstance(argument, ast.Constant) for argument in call.args), where
            given = {keyword.arg for keyword in call.keywords}
            parts = (part for text in call.args[TEMPLATES[name]] for part in string.Formatter().parse(text.value))
            used = {field for _, field, _, _ in parts if field} | ({"count"} if name == "counted" else set())
            assert used == given or None in given, where


@each_package
def test_no_bare_sentence_stands_for_a_message(package):
    bare = [
        where
        for where, name, call in calls(package)
        if any(map(is_text, call.args[MESSAGE_AT[name] :][:1] if name in MESSAGE_AT else ()))
        or any(keyword.arg in MESSAGE_NAMED and is_text(keyword.value) for keyword in call.keywords)
    ]
    assert bare == []


def extracted():
    catalogue = Catalog(locale="ru", fuzzy=False)
    for package in PACKAGES:
        for _, _, message, _, kind in extract_from_dir(package, keywords=KEYWORDS):
            catalogue.add(message, context=kind)
    return catalogue


def test_a_kind_has_one_template():
    kinds = [message.context for message in extracted() if message.context]
    assert sorted({kind for kind in kinds if kinds.count(kind) > 1}) == []
