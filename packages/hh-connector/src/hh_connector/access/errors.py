"""hh.ru's refusals as our errors, with its own code, a description in Russian and a hint."""

from contextlib import suppress
from typing import Any, NamedTuple

from hh_connector.access.credentials import Credential
from mcp_core import Response, RynokError
from mcp_core.errors import Code
from mcp_core.exchange import with_query
from mcp_core.parsing import dig, https_url, rows, text
from mcp_core.redaction import redact

MOST_ERRORS = 10
GET_A_TOKEN = (
    "Register an application at https://dev.hh.ru, then set HH_CLIENT_ID and HH_CLIENT_SECRET (or HH_APP_TOKEN) and "
    "restart the server. That opens vacancy search; for an employer's own data, also call hh_login."
)
RENEW = {
    "header": "Send a live token in X-HH-Token.",
    "login": "Log in again with hh_login or `marketplace-mcp hh login`, or drop it with `marketplace-mcp hh logout`.",
    "HH_TOKEN": "Put a live token in HH_TOKEN, or use `marketplace-mcp hh login`, which renews its own.",
    "HH_APP_TOKEN": "Copy the current token from https://dev.hh.ru/admin to HH_APP_TOKEN.",
    "application": "Copy the current token from https://dev.hh.ru/admin to HH_APP_TOKEN, or run "
    "`marketplace-mcp hh login --app` for a new one, which revokes the token that other programs use.",
}


class Meaning(NamedTuple):
    code: Code
    message: str
    russian: str
    hint: str | None = None
    reason: str | None = None
    retryable: bool | None = None


def _dead_token(message: str, russian: str) -> Meaning:
    return Meaning("auth_missing", message, russian, reason="login")


def _denied(message: str, russian: str, hint: str) -> Meaning:
    return Meaning("permission_denied", message, russian, hint)


def _daily_quota(message: str, russian: str) -> Meaning:
    return Meaning("rate_limited", message, russian, "Do not call again today.", "daily_quota", retryable=False)


NO_TOKEN = Meaning(
    "auth_missing",
    "hh.ru refuses this without a token. Anonymous vacancy and employer search is closed too.",
    "Без токена hh.ru не отвечает на этот запрос.",
    GET_A_TOKEN,
    "no_token",
)
BLOCKED = Meaning(
    "transport_down",
    "hh.ru refused the request.",
    "hh.ru отклонил запрос.",
    "Turn off any VPN or proxy, then try later.",
    "blocked",
)
TROUBLE = Meaning("transport_down", "hh.ru is having trouble.", "Сбой на стороне hh.ru.", reason="server_error")
UNEXPECTED = Meaning("parser_drift", "hh.ru answered in an unexpected way.", "Неожиданный ответ hh.ru.")
CAPTCHA = Meaning(
    "transport_down",
    "hh.ru asks for a captcha, which only the person can pass.",
    "hh.ru просит пройти капчу.",
    "Ask the person to open captcha_url, and call again once they have passed it.",
    "captcha",
    retryable=False,
)
BUY = "Buy the service in the employer's account on hh.ru."

BY_NAME = {
    "captcha_required": CAPTCHA,
    "token_expired": _dead_token("The hh.ru token has expired.", "Срок действия токена истёк."),
    "token_revoked": _dead_token("The hh.ru token was revoked.", "Токен отозван."),
    "bad_authorization": _dead_token("hh.ru does not accept the token.", "Токен недействителен."),
    "invalid_grant": _dead_token("hh.ru no longer accepts this login.", "Вход больше не действует."),
    "application_not_found": Meaning(
        "auth_missing", "The token's application was deleted.", "Приложение удалено.", GET_A_TOKEN
    ),
    "invalid_client": Meaning(
        "auth_missing",
        "hh.ru does not know this application, or its secret is wrong.",
        "Неверный идентификатор или секрет приложения.",
        "Compare HH_CLIENT_ID and HH_CLIENT_SECRET with https://dev.hh.ru/admin.",
    ),
    "app token refresh too early": Meaning(
        "rate_limited",
        "hh.ru issues one application token in five minutes.",
        "Токен приложения выдаётся не чаще раза в пять минут.",
        "Wait five minutes, or copy the current token from https://dev.hh.ru/admin to HH_APP_TOKEN.",
    ),
    "bad_user_agent": Meaning(
        "auth_missing",
        "hh.ru wants a real contact address with every request; it refuses placeholders.",
        "hh.ru не принял заголовок User-Agent.",
        "Set HH_UA_EMAIL to your own e-mail address and restart the server.",
    ),
    "user_auth_expected": Meaning(
        "auth_missing", "This needs a user's login.", "Нужен вход пользователя.", "Call hh_login.", "login"
    ),
    "application_auth_expected": _denied(
        "This needs an application token.", "Нужен токен приложения.", "Log out, or send it in X-HH-Token."
    ),
    "no_scope": _denied("The token lacks this right.", "У токена нет нужного права.", "Use another token."),
    "action_must_be_payed": _denied("This method is paid and was not bought.", "Метод не оплачен.", BUY),
    "not_enough_purchased_services": _denied("Too few paid services are left.", "Не хватает купленных услуг.", BUY),
    "quota_exceeded": _denied(
        "The manager's quota is used up.", "Квота менеджера исчерпана.", "Ask the account's administrator for more."
    ),
    "duplicate": _denied("The same thing already exists.", "Такая запись уже есть.", "Use the existing one."),
    "wrong_state": _denied(
        "Its present state rules this out.", "В текущем состоянии действие недоступно.", "Read its `actions` again."
    ),
    "already_applied": _denied("This application was already made.", "Отклик уже отправлен.", "Do not repeat it."),
    "test_required": _denied("The vacancy has a test.", "Для отклика нужно пройти тест.", "Apply on the site."),
    "limit_exceeded": _denied("hh.ru's limit for this is reached.", "Лимит исчерпан.", "Try another day."),
    "view_limit_exceeded": _daily_quota("Today's resume views are used up.", "Просмотры резюме на сегодня исчерпаны."),
    "daily_resume_search_limit_exceeded": _daily_quota(
        "Today's resume searches are used up.", "Поиски резюме на сегодня исчерпаны."
    ),
}
BY_STATUS = {
    303: _denied(
        "Nothing was submitted: hh.ru points to a form elsewhere.",
        "Отклик принимается на другом сайте.",
        "Give the person the link in `form_url`.",
    ),
    400: Meaning("bad_request", "hh.ru refused the arguments.", "Неверные параметры запроса."),
    401: BY_NAME["bad_authorization"],
    403: _denied(
        "hh.ru does not allow this for the token in use.",
        "Доступ запрещён.",
        "See hh_auth_status. An employer's data needs an employer's login; job seekers' methods are closed.",
    ),
    404: Meaning("not_found", "hh.ru has no such thing, or hides it from this token.", "Не найдено или нет доступа."),
    409: Meaning(
        "bad_request",
        "hh.ru reports a conflict, such as a message that was already sent.",
        "Конфликт: возможно, запрос уже выполнен.",
        "Read the current state first. To send the same message again on purpose, give a new idempotency_key.",
    ),
    429: Meaning("rate_limited", "hh.ru says that it is asked too often.", "Слишком много запросов."),
}


def complaints(response: Response) -> list[dict[str, str]]:
    """The errors in a refusal. The token endpoint words them its own way, and a firewall sends none."""
    body = _body(response)
    found = rows(body, "errors")
    if dig(body, "error"):
        found = [{"type": body["error"], "value": body.get("error_description")}, *found]
    keys = ("type", "value", "reason", "pointer")
    return [{key: redact(said)[:200] for key in keys if (said := text(row.get(key)))} for row in found[:MOST_ERRORS]]


def says(response: Response, value: str) -> bool:
    return response.status >= 400 and any(complaint.get("value") == value for complaint in complaints(response))


def is_dead_token(error: RynokError) -> bool:
    return error.reason == "login" or str(error.details.get("hh_code")).endswith("application_not_found")


def refusal(response: Response, credential: Credential | None) -> RynokError:
    """`credential` is None for a request that needs no token."""
    found = complaints(response)
    meaning = _meaning(response.status, found, credential)
    hint = meaning.hint
    if meaning.code == "auth_missing" and not hint:
        hint = RENEW.get(credential.origin if credential else "login", GET_A_TOKEN)
    if meaning is CAPTCHA and credential and not credential.token:
        hint = f"{hint} With a token, search needs no captcha. {GET_A_TOKEN}"
    codes = ["/".join(complaint[key] for key in ("type", "value") if key in complaint) for complaint in found]
    return RynokError(
        meaning.code,
        f"{meaning.message} ({', '.join([f'HTTP {response.status}', *codes])})",
        next_step=hint,
        reason=meaning.reason,
        retryable=meaning.retryable,
        hh_code=codes[0] if codes else None,
        hh_errors=found if any({"reason", "pointer"} & set(complaint) for complaint in found) else None,
        description_ru=meaning.russian,
        request_id=text(dig(_body(response), "request_id")),
        captcha_url=_captcha_url(response) if meaning is CAPTCHA else None,
        form_url=https_url(response.location) if response.status == 303 else None,
    )


def _meaning(status: int, found: list[dict[str, str]], credential: Credential | None) -> Meaning:
    if status >= 500:
        return TROUBLE
    # On a 400 the value is the name of a field, which could be any word.
    keys = ("type",) if status == 400 else ("value", "type")
    names = (complaint.get(key, "") for complaint in found for key in keys)
    known = next((BY_NAME[name] for name in names if name in BY_NAME), None)
    if status == 429 and not (known and known.reason):
        return BY_STATUS[429]
    if known:
        return known
    if status == 403 and not (found and credential):
        return BLOCKED
    if status == 403 and credential and not credential.token:
        return NO_TOKEN
    return BY_STATUS.get(status, UNEXPECTED)


def _captcha_url(response: Response) -> str | None:
    for error in rows(_body(response), "errors"):
        if url := https_url(error.get("captcha_url")):
            return with_query(url, {"backurl": "https://hh.ru/"})  # the page needs somewhere to return to
        if url := https_url(error.get("fallback_url")):
            return url
    return None


def _body(response: Response) -> Any:
    with suppress(RynokError):
        return response.json()
    return None
