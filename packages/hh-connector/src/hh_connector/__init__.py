"""hh.ru: the job market by default, and the whole API on request."""

from hh_connector.access import login
from hh_connector.access.exchange import HOST
from hh_connector.market import employers, lookup, salaries, skills, vacancies
from hh_connector.settings import HhSettings
from mcp_core import Probe, Road, Source, serve
from mcp_core.settings import load_settings

__all__ = ["main", "source"]

# Like the search, these depend on the caller's token, so they stay out of the result cache, which all callers share.
PER_CALLER = (
    vacancies.vacancy,
    employers.employer_search,
    employers.employer,
    salaries.salary_stats,
    skills.skills,
    login.auth_status,
    login.login,
)


def source() -> Source:
    settings = load_settings(HhSettings, "HH")
    hh = Source(
        name="hh",
        title="hh.ru",
        hosts={HOST: (Road.HTTPS,)},
        gap=60 / settings.rate_limit,
        burst=settings.rate_limit,
        headers={"User-Agent": settings.user_agent, "HH-User-Agent": settings.user_agent},
        settings=HhSettings,
        routes={"/oauth/callback": login.callback},
    )
    search_probe = Probe({"query": "менеджер", "limit": 1}, ("found", "pages", "items[].id", "items[].name"))
    hh.operation(cache=False, probe=search_probe)(vacancies.vacancy_search)
    for function in PER_CALLER:
        hh.operation(cache=False)(function)
    hh.operation(probe=Probe({"kind": "area", "query": "Москва"}, ("items[].id", "items[].text")))(lookup.lookup)
    if toolsets := {name.lower() for name in settings.toolsets} - {"default"}:
        from hh_connector.api.factory import operation_of
        from hh_connector.api.registry import tools_of

        hh.operations += [operation_of(hh, tool) for tool in tools_of(toolsets)]
    return hh


def main() -> None:
    serve(source)
