"""What each of hh.ru's refusals means: our code, a message and a next step."""

from enum import StrEnum, auto
from typing import NamedTuple

from mcp_core import Notice, Reason, notice
from mcp_core.catalogues import speaking
from mcp_core.errors import TURN_OFF_VPN, Code


class HhReason(StrEnum):
    DAILY_QUOTA = auto()
    DECLINED = auto()
    MAY_HAVE_BEEN_APPLIED = auto()
    NO_TOKEN = auto()
    TOKEN_STORE = auto()


class Meaning(NamedTuple):
    code: Code
    message: Notice
    hint: Notice | None = None
    reason: Reason | HhReason | None = None
    retryable: bool | None = None

    @property
    def russian(self) -> str:
        """The error's `description_ru`, whatever the reader's language."""
        with speaking("ru"):
            return self.message.words()


LOG_IN = notice("hh.next.call_login", "Call hh_login.").for_assistant(
    notice("hh.next.run_login", "Run `marketplace-mcp hh login`.")
)
WHO_GETS_A_TOKEN = notice(
    "hh.next.who",
    "hh.ru is reported to give tokens only for employers' uses, after a review of up to 15 working days. "
    "It no longer offers them to job seekers, who can search on its site instead.",
)
GET_A_TOKEN = WHO_GETS_A_TOKEN.then(
    notice(
        "hh.next.register",
        "If you work for an employer, register an application at https://dev.hh.ru, then set HH_CLIENT_ID and "
        "HH_CLIENT_SECRET (or HH_APP_TOKEN) and restart the server. That opens vacancy search; an employer's own data "
        "also needs a login.",
    )
)
COPY_TOKEN = notice("hh.next.copy_token", "Copy the current token from https://dev.hh.ru/admin to HH_APP_TOKEN.")
RENEW = {
    "header": notice("hh.next.header", "Send a live token in X-HH-Token."),
    "login": LOG_IN.then(notice("hh.next.logout", "Or drop the old login with `marketplace-mcp hh logout`.")),
    "HH_TOKEN": notice(
        "hh.next.own_token", "Put a live token in HH_TOKEN, or use `marketplace-mcp hh login`, which renews its own."
    ),
    "HH_APP_TOKEN": COPY_TOKEN,
    "application": COPY_TOKEN.then(
        notice(
            "hh.next.new_token",
            "Or run `marketplace-mcp hh login --app` for a new one, which revokes the token that other programs use.",
        )
    ),
}
BUY = notice("hh.next.buy", "Buy the service in the employer's account on hh.ru.")


def _dead_token(message: Notice) -> Meaning:
    return Meaning("auth_missing", message, reason=Reason.LOGIN)


def _denied(message: Notice, hint: Notice) -> Meaning:
    return Meaning("permission_denied", message, hint)


def _daily_quota(message: Notice) -> Meaning:
    hint = notice("hh.next.not_today", "Do not try again today.")
    return Meaning("rate_limited", message, hint, HhReason.DAILY_QUOTA, retryable=False)


NO_TOKEN = Meaning(
    "auth_missing",
    notice("hh.no_token", "hh.ru refuses this without a token. Anonymous vacancy and employer search is closed too."),
    GET_A_TOKEN,
    HhReason.NO_TOKEN,
)
BLOCKED = Meaning(
    "transport_down",
    notice("hh.blocked", "hh.ru refused the request."),
    TURN_OFF_VPN,
    Reason.BLOCKED,
)
TROUBLE = Meaning(
    "transport_down",
    notice("hh.trouble", "hh.ru is having trouble."),
    reason=Reason.SERVER_ERROR,
)
UNEXPECTED = Meaning("parser_drift", notice("hh.unexpected", "hh.ru answered in an unexpected way."))
TOO_OFTEN = Meaning("rate_limited", notice("hh.too_often", "hh.ru says that it is asked too often."))
CAPTCHA = Meaning(
    "transport_down",
    notice("hh.captcha", "hh.ru asks for a captcha, which Rynok never solves."),
    reason=Reason.CAPTCHA,
    retryable=False,
)

BY_NAME = {
    "captcha_required": CAPTCHA,
    "token_expired": _dead_token(notice("hh.expired", "The hh.ru token has expired.")),
    "token_revoked": _dead_token(notice("hh.revoked", "The hh.ru token was revoked.")),
    "bad_authorization": _dead_token(notice("hh.bad_token", "hh.ru does not accept the token.")),
    "invalid_grant": _dead_token(notice("hh.bad_grant", "hh.ru no longer accepts this login.")),
    "application_not_found": Meaning(
        "auth_missing", notice("hh.deleted", "The token's application was deleted."), GET_A_TOKEN
    ),
    "invalid_client": Meaning(
        "auth_missing",
        notice("hh.bad_client", "hh.ru does not know this application, or its secret is wrong."),
        notice("hh.next.compare", "Compare HH_CLIENT_ID and HH_CLIENT_SECRET with https://dev.hh.ru/admin."),
    ),
    "app token refresh too early": Meaning(
        "rate_limited",
        notice("hh.too_early", "hh.ru issues one application token in five minutes."),
        COPY_TOKEN.then(notice("hh.next.five_minutes", "Or wait five minutes.")),
    ),
    "bad_user_agent": Meaning(
        "auth_missing",
        notice("hh.bad_agent", "hh.ru wants a real contact address with every request; it refuses placeholders."),
        notice("hh.next.email", "Set HH_UA_EMAIL to your own e-mail address and restart the server."),
    ),
    "user_auth_expected": Meaning(
        "auth_missing",
        notice("hh.needs_user", "This needs a user's login."),
        LOG_IN,
        Reason.LOGIN,
    ),
    "application_auth_expected": _denied(
        notice("hh.needs_application", "This needs an application token."),
        notice("hh.next.application", "Log out, or send it in X-HH-Token."),
    ),
    "no_scope": _denied(
        notice("hh.no_scope", "The token lacks this right."),
        notice("hh.next.other_token", "Use another token."),
    ),
    "action_must_be_payed": _denied(notice("hh.unpaid", "This method is paid and was not bought."), BUY),
    "not_enough_purchased_services": _denied(notice("hh.few_services", "Too few paid services are left."), BUY),
    "quota_exceeded": _denied(
        notice("hh.quota", "The manager's quota is used up."),
        notice("hh.next.administrator", "Ask the account's administrator for more."),
    ),
    "duplicate": _denied(
        notice("hh.duplicate", "The same thing already exists."),
        notice("hh.next.existing", "Use the existing one."),
    ),
    "wrong_state": _denied(
        notice("hh.wrong_state", "Its present state rules this out."),
        notice("hh.next.actions", "Read its `actions` again."),
    ),
    "already_applied": _denied(
        notice("hh.already_applied", "This application was already made."),
        notice("hh.next.no_repeat", "Do not repeat it."),
    ),
    "test_required": _denied(
        notice("hh.has_test", "The vacancy has a test."),
        notice("hh.next.site", "Apply on the site."),
    ),
    "limit_exceeded": _denied(
        notice("hh.limit", "hh.ru's limit for this is reached."),
        notice("hh.next.other_day", "Try another day."),
    ),
    "view_limit_exceeded": _daily_quota(notice("hh.no_views", "Today's resume views are used up.")),
    "daily_resume_search_limit_exceeded": _daily_quota(
        notice("hh.no_searches", "Today's resume searches are used up.")
    ),
}
BY_STATUS = {
    303: _denied(
        notice("hh.outside_form", "Nothing was submitted: hh.ru points to a form elsewhere."),
        notice("hh.next.give_form", "Give the person the link in `form_url`.").for_assistant(),
    ),
    400: Meaning("bad_request", notice("hh.bad_arguments", "hh.ru refused the arguments.")),
    401: BY_NAME["bad_authorization"],
    403: _denied(
        notice("hh.forbidden", "hh.ru does not allow this for the token in use."),
        notice("hh.next.call_status", "See hh_auth_status.")
        .for_assistant(notice("hh.next.run_status", "Run `marketplace-mcp hh status`."))
        .then(notice("hh.roles", "An employer's data needs an employer's login; job seekers' methods are closed.")),
    ),
    404: Meaning(
        "not_found",
        notice("hh.not_found", "hh.ru has no such thing, or hides it from this token."),
    ),
    409: Meaning(
        "bad_request",
        notice("hh.conflict", "hh.ru reports a conflict, such as a message that was already sent."),
        notice(
            "hh.next.read_state",
            "Read the current state first. To send the same message again on purpose, give a new idempotency_key.",
        ),
    ),
    429: TOO_OFTEN,
}
