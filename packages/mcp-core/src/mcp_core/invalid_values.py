"""Pydantic's errors as notices, since its own sentences are English only."""

from collections.abc import Mapping
from typing import Any

from mcp_core.notices import Notice, counted, notice, quoted

_PLAIN = {
    "missing": notice("invalid.missing", "A value is required."),
    "extra_forbidden": notice("invalid.extra", "There is no such field."),
    "string_pattern_mismatch": notice("invalid.form", "It does not have the expected form."),
    "path_not_file": notice("invalid.file", "There is no such file."),
}
_BY_TYPE = {  # by the first word of an error such as int_parsing or list_type
    "string": notice("invalid.text", "It must be text."),
    "int": notice("invalid.integer", "It must be a whole number."),
    **dict.fromkeys(("float", "finite", "decimal"), notice("invalid.number", "It must be a number.")),
    "bool": notice("invalid.boolean", "It must be true or false."),
    **dict.fromkeys(("list", "tuple", "set"), notice("invalid.list", "It must be a list.")),
    **dict.fromkeys(("dict", "model", "dataclass"), notice("invalid.object", "It must be an object with fields.")),
    "date": notice("invalid.date", "It must be a date, such as 2026-12-31."),
}


def invalid_value(problem: Mapping[str, Any]) -> Notice:
    """A validator of ours raises `ValueError(notice(...))`."""
    kind, context = problem["type"], problem.get("ctx", {})
    raised = next(iter(getattr(context.get("error"), "args", ())), None)
    if isinstance(raised, Notice):
        return raised
    known = _PLAIN.get(kind) or _out_of_range(kind, context) or _BY_TYPE.get(kind.partition("_")[0])
    return known or quoted(problem["msg"].removeprefix("Value error, ") + ".")


def _out_of_range(kind: str, context: Mapping[str, Any]) -> Notice | None:
    bound = str(next((context[name] for name in ("gt", "ge", "lt", "le") if name in context), "")).removesuffix(".0")
    match kind:
        case "literal_error" | "enum":
            choices = context["expected"].replace(" or ", ", ").replace("'", "")
            return notice("invalid.choice", "It must be one of: {choices}.", choices=choices)
        case "greater_than":
            return notice("invalid.above", "It must be more than {bound}.", bound=bound)
        case "greater_than_equal":
            return notice("invalid.at_least", "It must be at least {bound}.", bound=bound)
        case "less_than":
            return notice("invalid.below", "It must be less than {bound}.", bound=bound)
        case "less_than_equal":
            return notice("invalid.at_most", "It must be at most {bound}.", bound=bound)
        case "string_too_short":
            return counted(
                "invalid.short",
                "It must have at least {count} character.",
                "It must have at least {count} characters.",
                count=context["min_length"],
            )
        case "string_too_long":
            return counted(
                "invalid.long",
                "It must have at most {count} character.",
                "It must have at most {count} characters.",
                count=context["max_length"],
            )
        case "too_short":
            least = context["min_length"]
            return counted("invalid.few", "Give at least {count} item.", "Give at least {count} items.", count=least)
        case "too_long":
            most = context["max_length"]
            return counted("invalid.many", "Give at most {count} item.", "Give at most {count} items.", count=most)
    return None
