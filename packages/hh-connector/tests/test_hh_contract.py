"""The tools against hh.ru's own specification, the file that HH_OPENAPI names."""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from hh_connector import source
from hh_connector.api.registry import exceptions, tools_of

pytestmark = [
    pytest.mark.skipif(not os.environ.get("HH_OPENAPI"), reason="needs hh.ru's specification in HH_OPENAPI"),
    pytest.mark.filterwarnings("ignore:Unsupported scheme type", "ignore:.* parameter is deprecated"),
]

TOOLS = {tool.call: tool for tool in tools_of(["all"])}
NEWER = {
    "GET /calls/link",
    "GET /calls/history",
    "POST /calls/transcripts/search",
    "POST /calls/records/search",
    "GET /resumes/{resume_id}/phone",
}
# Arguments that work although the specification does not declare them.
UNDECLARED = {
    "GET /resumes/{resume_id}": {"topic_id", "vacancy_id", "with_contact"},
    "PUT /negotiations/{collection_name}/{nid}": {"arguments"},
    "GET /negotiations/response": {"collection"},
    "POST /negotiations/phone_interview": {"action"},
}


@pytest.fixture(scope="module")
def spec():
    import yaml

    return yaml.load(Path(os.environ["HH_OPENAPI"]).read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


@pytest.fixture(scope="module")
def operations(spec):
    """Each operation's parameters and the required ones among them, read without the extraction script."""

    def follow(node):
        while "$ref" in node:
            steps, node = node["$ref"].split("/")[1:], spec
            for step in steps:
                node = node[step]
        return node

    def keys(schema):
        schema = follow(schema)
        parts = [keys(part) for part in schema.get("allOf", [])]
        options = [keys(option) for option in schema.get("oneOf", []) + schema.get("anyOf", [])]
        names = set(schema.get("properties", [])).union(*(names for names, _ in parts + options))
        required = set(schema.get("required", [])).union(*(required for _, required in parts))
        return names, required | (set.intersection(*(required for _, required in options)) if options else set())

    def parameters(item, operation):
        listed = map(follow, item.get("parameters", []) + operation.get("parameters", []))
        given = {p["name"]: p.get("required") for p in listed if p["in"] != "header"}
        contents = follow(operation.get("requestBody", {})).get("content", {}).values()
        names, required = keys({"allOf": [content["schema"] for content in contents]})
        return names | set(given), required | set(filter(given.get, given))

    return {
        f"{method.upper()} {path}": parameters(item, item[method])
        for path, item in spec["paths"].items()
        for method in item.keys() & {"get", "post", "put", "delete", "patch"}
    }


@pytest.fixture
async def api(hh, sites):
    sites.on("api.hh.ru", {"items": [], "found": 0, "pages": 0})
    tools = await hh(toolsets="all", host="hh.kz", locale="EN")
    tools.schemas = {tool.name: tool.input_schema for tool in (await tools.client.list_tools()).tools}
    return tools


def breaches(tool, schema, declared, required):
    """How a tool falls short of: required ⊆ the tool's ⊆ the operation's."""
    official = {
        ours.strip("{}"): theirs.strip("{}")
        for ours, theirs in zip(tool.route.split("/"), tool.call.split()[1].split("/"), strict=True)
        if theirs.startswith("{")
    } | {name.replace(".", "_"): name for name in declared if "." in name}
    own = {official.get(name, name) for name in schema["properties"]} - {"confirm"}
    demanded = {official.get(name, name) for name in schema.get("required", [])} | (own & {"idempotency_key"})
    return (required - demanded) | (own - declared - UNDECLARED.get(tool.call, set()))


def test_every_operation_has_one_tool_or_a_reasoned_exception(operations):
    assert max(Counter(tool.call for tool in tools_of(["all"])).values()) == 1
    assert set(operations) - set(TOOLS) == set(exceptions()) == {"POST /token"}
    unlisted = {call for call, tool in TOOLS.items() if tool.toolset != "extended"} - set(operations)
    assert unlisted == NEWER - set(operations)


async def test_parameters_lie_between_the_required_and_the_declared(api, operations):
    for call in operations.keys() & TOOLS.keys():
        assert not breaches(TOOLS[call], api.schemas[TOOLS[call].name], *operations[call]), call


def test_the_parameter_check_can_fail(operations):
    call = "DELETE /employers/{employer_id}/managers/{manager_id}"
    names = ["employer_id", "manager_id", "typo"]
    assert breaches(TOOLS[call], {"properties": names, "required": names}, *operations[call]) == {
        "successor_id",
        "typo",
    }


def test_the_table_is_what_the_script_extracts(tmp_path):
    script = Path(__file__).parents[3] / "scripts/extract_hh_operations.py"
    subprocess.run([sys.executable, script, os.environ["HH_OPENAPI"], "--output", tmp_path / "table"], check=True)
    assert (tmp_path / "table").read_text() == files("hh_connector.api").joinpath("operations.json").read_text()


@pytest.fixture(scope="module")
def validate(spec, operations):
    """Raises unless the request is a valid one for that very operation. Paths overlap, so each is tried alone."""
    from jsonschema_path import SchemaPath
    from openapi_core import V30RequestValidator
    from openapi_core.testing import MockRequest
    from werkzeug.datastructures import ImmutableMultiDict

    def check(request, call):
        method, path = call.split()
        query = parse_qsl(urlsplit(request.url).query)
        assert request.method == method
        assert {name for name, _ in query} <= operations[call][0] | UNDECLARED.get(call, set())
        sent = MockRequest(
            "https://api.hh.ru",
            method,
            request.path,
            args=ImmutableMultiDict(query),
            headers={"HH-User-Agent": agent, **request.headers},
            data=request.body,
            content_type=request.headers.get("Content-Type", ""),
        )
        V30RequestValidator(SchemaPath.from_dict(spec | {"paths": {path: spec["paths"][path]}})).validate(sent)

    agent = source().headers["HH-User-Agent"]
    return check


@pytest.mark.parametrize("every", [False, True], ids=["required arguments", "all arguments"])
async def test_every_tools_request_is_valid(api, sites, operations, validate, arguments_for, every):
    problems = {}
    for call in sorted(operations.keys() & TOOLS.keys()):
        tool = TOOLS[call]
        confirm = {} if tool.effect == "read" else {"confirm": True}
        await api.call(tool.name, **arguments_for(tool, api.schemas[tool.name], every), **confirm)
        try:
            validate(sites.requests[-1], call)
        except Exception as error:
            problems[tool.name] = str(error.__cause__ or error)[-400:]
    assert not problems, "\n".join(f"{name}: {problem}" for name, problem in problems.items())
    assert len(sites.requests) == len(operations) - 1


async def test_the_default_tools_requests_are_valid(api, sites, validate):
    filters = {"query": "повар", "area": [1, 2], "role": 94, "experience": "6+", "work_format": "remote", "days": 3}
    await api.call("hh_vacancy_search", **filters, employer=7, title_only=True, with_pay=True)
    await api.call("hh_vacancy_search", since="2026-05-04T10:00Z")
    await api.error("hh_vacancy_search", employer="Столовая")
    await api.call("hh_employer_search", query="стол", area=1)
    await api.call("hh_auth_status")
    for kind in api.schemas["hh_lookup"]["properties"]["kind"]["enum"]:
        await api.client.call_tool("hh_lookup", {"kind": kind, "query": "аб"})
    assert len(sites.requests) == 17
    for request in sites.requests:
        validate(request, f"GET {request.path}")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("ignore_duplicates=true", "ignore_duplicates=maybe"),
        ("ignore_duplicates", "ignore_duplicate"),
        ('"area": {"id": "12"}', '"area": "12"'),
        ('"name": "12"', '"title": "12"'),
        ("/vacancies", "/vacancy"),
    ],
)
async def test_the_validation_can_fail(api, sites, validate, arguments_for, right, wrong):
    from openapi_core.exceptions import OpenAPIError

    tool = TOOLS["POST /vacancies"]
    await api.call(tool.name, **arguments_for(tool, api.schemas[tool.name]), ignore_duplicates=True, confirm=True)
    (request,) = sites.requests
    validate(request, tool.call)
    url, body = (re.sub(re.escape(right), wrong, part) for part in (request.url, request.body.decode()))
    with pytest.raises((OpenAPIError, AssertionError)):
        validate(replace(request, url=url, body=body.encode()), tool.call)
