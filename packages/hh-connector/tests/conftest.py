import json
from urllib.parse import parse_qs, urlsplit

import pytest

from hh_connector import source
from mcp_core.transport.scripted import Reply

AREAS = [
    {"id": "1", "text": "Москва", "parent": {"text": "Россия"}},
    {"id": "2095", "text": "Троицк (Москва)"},
    {"id": "2", "text": "Санкт-Петербург"},
    {"id": "49", "text": "Киров (Кировская область)"},
    {"id": "1866", "text": "Киров (Калужская область)"},
    {"id": "1624", "text": "Республика Татарстан"},
    {"id": "69", "text": "Орел"},
]
DICTIONARIES = {
    "currency": [{"code": "RUR", "name": "Рубли", "rate": 1}, {"code": "USD", "name": "Доллары", "rate": 0.0125}],
    "driver_license_types": [{"id": "B"}],
}


class Samples:
    """Replies in hh.ru's shapes."""

    @staticmethod
    def job(number, low=None, high=None, *, currency="RUR", gross=False, mode="MONTH", level="between1And3", **more):
        pay = {"from": low, "to": high, "currency": currency, "gross": gross} if low or high else None
        return {
            "id": str(number),
            "name": f"Повар {number}",
            "employer": {"id": "7", "name": "Столовая"},
            "area": {"id": "1", "name": "Москва"},
            "salary": pay,
            "salary_range": pay and pay | {"mode": {"id": mode}},
            "experience": {"id": level},
            "published_at": "2026-05-04T10:00:00+0300",
            "alternate_url": f"https://hh.ru/vacancy/{number}",
        } | more

    @staticmethod
    def query(request):
        return parse_qs(urlsplit(request.url).query)

    @classmethod
    def page(cls, items, request):
        """The page of `items` that the request asks for, with hh.ru's cap on depth."""
        query = cls.query(request)
        size, number = int(query["per_page"][0]), int(query["page"][0])
        if (number + 1) * size > 2000:
            return cls.refusal(400, "bad_argument")
        if "with_salary" in query.get("label", ()):
            items = [item for item in items if item["salary"]]
        pages = -(-min(len(items), 2000) // size)
        return {"items": items[number * size : (number + 1) * size], "found": len(items), "pages": pages}

    @staticmethod
    def refusal(status, kind, value=None, headers=None, **more):
        return Reply({"errors": [{"type": kind, "value": value, **more}], "request_id": "r1"}, status, headers or {})

    @staticmethod
    def body(request):
        text = request.body.decode()
        return json.loads(text) if "json" in request.headers["Content-Type"] else parse_qs(text)


@pytest.fixture
def samples():
    return Samples


@pytest.fixture
def settings(monkeypatch):
    def set_all(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"HH_{name.upper()}", str(value))

    return set_all


@pytest.fixture
def application(settings):
    settings(client_id="client-1", client_secret="secret-1", redirect_uri="https://team.test/oauth/callback")


@pytest.fixture
def dictionaries(sites):
    def areas(request):
        typed = request.params["text"].lower().replace("ё", "е")
        return {"items": [area for area in AREAS if typed in area["text"].lower()]}

    sites.on("/suggests/areas", areas)
    sites.on("/suggests/professional_roles", {"items": [{"id": "94", "text": "Повар, пекарь, кондитер"}]})
    sites.on("/dictionaries", DICTIONARIES)


@pytest.fixture
def hh(serve, settings, dictionaries):
    """`tools = await hh(toolsets="chats")`: a client of a server with these HH_* settings, and a token by default."""

    async def start(client=None, **values):
        settings(**{"token": "own-token"} | values)
        return await serve(source, **client or {})

    return start


@pytest.fixture
def listed(sites):
    """Makes these vacancies the results of any search."""
    return lambda items: sites.on(r"/vacancies\?", lambda request: Samples.page(items, request))


@pytest.fixture
def arguments_for():
    """The least that a tool takes, or with `every` all that it takes at once, going by its schema."""
    phone = {"country": "7", "city": "495", "number": "1234567"}
    known = {
        "phone": phone,
        "additional_phone": phone,
        "changed_after": "2026-05-01T00:00:00+0300",
        "idempotency_key": "3f2b8c1e-5d4a-4e6f-9a7b-0c1d2e3f4a5b",
        "scheduled_at": "2026-05-01T00:00:00+0300",
        "manager_type": "manager",
        "url": "https://firm.test/hook",
        "description": "Описание. " * 30,
        "actions": {"type": "CHAT_CREATED"},
        "action": "phone_interview",
        "collection": "response",
        "arguments": {"message": "Добрый день"},
        "contacts": {"name": "Анна", "phones": [phone]},
        "languages": {"id": "eng", "level": {"id": "b2"}},
        "permissions": {"id": "can_create_vacancy", "name": "Публикация"},
        "salary": {"from": 1, "currency": "RUR"},
        "salary_range": {"from": 1, "currency": "RUR", "gross": True, "mode": {"id": "MONTH"}},
        "auto_response": {"accept_auto_response": False},
        "vacancy_properties": {"properties": [{"property_type": "HH_STANDARD"}]},
    }
    plain = {"string": "12", "integer": 1, "number": 55.5, "boolean": True, "object": {"id": "12"}}

    def value(name, schema):
        if schema["type"] == "array":
            return [value(name, schema["items"])]
        special = known.get(name)
        return (
            special if type(special) is type(plain[schema["type"]]) else schema.get("enum", [plain[schema["type"]]])[0]
        )

    def arguments(tool, schema, every=False):
        chosen = {*schema.get("required", ()), *tool.one_of[:1]}
        if every:
            chosen = set(schema["properties"]) - {"confirm", *tool.one_of[1:]}
        elif tool.name == "hh_vacancy_publish":
            chosen.add("vacancy_properties")
        return {name: value(name, schema["properties"][name]) for name in chosen}

    return arguments
