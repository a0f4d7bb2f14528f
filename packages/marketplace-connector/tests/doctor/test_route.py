import pytest

from mcp_core import Call, Probe, Reason, Result, RynokError, Source
from mcp_core.settings import env_file_path
from mcp_core.testing import kind, kinds_in


def refusing(name, **details):
    source = Source(name=name, title=name, domains=(f"{name}.example",))

    @source.operation(probe=Probe())
    async def look(call: Call) -> Result:
        raise RynokError("transport_down", "Refused.", reason=Reason.BLOCKED, **details)

    return source


@pytest.mark.parametrize(("asked", "foreign"), [("a,b", False), ("a,b,c", True), ("a,vpn", True)])
def test_refusals_that_point_to_a_foreign_address(plant, doctor, asked, foreign):
    plant(**{name: refusing(name) for name in "abc"}, vpn=refusing("vpn", probably_foreign=True))
    route = doctor(asked)[1]["Route"]
    assert ("doctor.foreign" in kinds_in(route["detail"])) == foreign
    advice = route.get("next_step", "")
    assert all(f"{name}.example" in advice for name in asked.split(",")) == foreign
    assert ("next.direct" in kinds_in(advice)) == foreign


def test_the_proxy_is_named_without_its_login(doctor):
    env_file_path().write_text("RYNOK_ROUTE=http://ann:s3cret@127.0.0.1:1")
    detail = doctor("wb", "--offline")[1]["Route"]["detail"]
    assert (kind(detail), "http://127.0.0.1:1" in detail) == ("doctor.route_proxy", True)


def test_a_bad_line_in_the_env_file_is_told_once(doctor):
    env_file_path().write_text("RYNOK_CITY Omsk")
    code, checks = doctor("--offline")
    told = [check["detail"].count(".env") for check in checks.values() if "env.bad_line" in kinds_in(check["detail"])]
    assert (code, told) == (5, [1])


def test_files_that_the_move_set_aside_are_named(doctor):
    (kept := env_file_path().with_name("earlier-1")).mkdir()
    (kept / "watches.db").touch()
    assert "watches.db" in doctor("wb", "--offline")[1]["State folder"]["next_step"]
