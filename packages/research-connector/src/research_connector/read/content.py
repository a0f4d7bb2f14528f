"""Tells content from what stands in its place. Every reader's output passes through here."""

import re

LONGEST_WALL = 1500  # in a longer text these phrases are the subject, not a refusal
LONGEST_PLACEHOLDER = 300
LONGEST_COUNTED = 50_000
WALL_PHRASES = (
    r"performing security verification|verify(?:ing)? (?:that )?you are (?:a )?(?:human|not a (?:ro)?bot)"
    r"|checking (?:your browser|if the site connection)|enable javascript and cookies|you have been blocked"
    r"|unusual traffic from your|(?:confirm|make sure) (?:that )?you(?: are|'re) not a robot|incapsula incident id"
    r"|you don't have permission to access|press (?:&|and) hold to confirm|complete the security check"
    r"|(?:подтвердите|убедиться|докажите),? что (?:вы не (?:ро)?бот|вы человек|запросы отправляли вы)"
    r"|проверка (?:вашего )?браузера|проверяем (?:ваш )?браузер|доступ (?:к \w+ )?(?:временно )?ограничен: проблема"
    r"|доступ к (?:информационному ресурсу|запрашиваемому ресурсу|сайту) (?:временно )?(?:ограничен|запрещ[её]н)"
    r"|requested url was rejected|your support id is|request could not be satisfied|too many requests from your"
    r"|your (?:ip(?: address)?|request)\b.{0,45}? (?:has been|was|is) (?:temporarily )?(?:blocked|banned)"
    r"|access from your (?:ip|area|country|region|network)\b.{0,45}?(?:blocked|denied|limited|restricted)"
    r"|доступ (?:\w+ ){0,2}(?:с|из|для) ваше\w+ (?:ip|адреса|сети|страны|региона).{0,45}?(?:ограничен|запрещ|заблокир)"
    r"|ваш (?:ip(?:.адрес)?(?: \S*\d\S*)?|запрос) (?:был )?(?:временно )?заблокирован"
    r"|(?:много запросов|подозрительн\w+ (?:активность|трафик|запросы)) (?:с|из) ваше"
)
# Ordinary words too, so they count only as a whole title or line.
REFUSALS = (
    r"(?:(?:error|ошибка)? ?403\W+)?(?:access (?:is )?(?:denied|blocked|restricted)|request (?:rejected|blocked)"
    r"|доступ (?:временно )?(?:ограничен|запрещ[её]н|заблокирован)|запрос заблокирован)"
    r"|attention required\W+cloudflare|ddos-guard|robot check|are you a (?:robot|human)|pardon our interruption"
    r"|вы не робот"
)
WALL_HEADINGS = (
    rf"{REFUSALS}|just a moment|attention required|(?:403 )?forbidden|security check|too many requests|captcha"
    r"|antibot.*|(?:enter|type) the characters (?:you see|shown|from).{0,25}|один момент|проверка безопасности"
    r"|почти готово|слишком много запросов|введите (?:символы|код|текст) с (?:картинки|изображения)"
)
ABOUT_THE_VISITOR = (
    r"(?:your|ваш\w*) ip\b|\bip(?:.address|.адрес)?: ?\d|(?:ray|request|incident) id|(?:от|вы)ключите vpn"
)
FEWEST_SECTIONS = 3  # with this many headings, a page is a list of topics, and a refusal may be one of them
LONGEST_BUTTON = 30
COOKIE_NOTICE = r"(?:\b(?:we|site|website) uses?|использу(?:ем|ет))\W+(?:\w+\W+){0,2}(?:cookie|куки)"
LOADING = r"loading|please ?wait|загрузка|подождите"
PLACEHOLDERS = (
    rf"\A\W*(?:{LOADING})\W*\Z"
    r"|(?:enable|turn on|requires?|without|включите|включить|разрешите)\W+(?:\w+\W+){0,3}javascript"
    r"|javascript (?:is )?(?:required|disabled|must be enabled|отключ|выключ)"
)


def visible(markdown: str) -> str:
    """The words that a reader sees, without images and link targets."""
    return " ".join(re.sub(r"!\[[^\[\]]*\](?:\([^()\s]*\))?|(?<=\])\([^()\s]*\)", "", markdown).split())


def length(markdown: str) -> int:
    """Of the visible words. Only the start is counted, since this runs on the server's event loop."""
    return len(visible(markdown[:LONGEST_COUNTED]))


def is_wall(title: str | None, markdown: str) -> bool:
    if length(markdown) >= LONGEST_WALL:
        return False
    words = f"{title} {visible(markdown)}".lower()
    lines = [line for line in markdown[:LONGEST_COUNTED].splitlines() if visible(line)]
    headings = [line for line in lines if line.startswith("#")]
    return (
        bool(re.search(WALL_PHRASES, words))
        or _any_is(WALL_HEADINGS, [title or "", *lines[:1], *headings[:1]])
        or (len(headings) < FEWEST_SECTIONS and _any_is(REFUSALS, headings))
        or (bool(re.search(ABOUT_THE_VISITOR, words)) and _any_is(WALL_HEADINGS, lines))
    )


def _any_is(pattern: str, lines: list[str]) -> bool:
    return any(re.fullmatch(pattern, visible(line).lower().strip(" #*.…!?:")) for line in lines)


def is_placeholder(markdown: str) -> bool:
    """Nothing at all, or what a page shows until its scripts have run."""
    if length(markdown) >= LONGEST_PLACEHOLDER:
        return length(markdown) < LONGEST_WALL and _is_cookie_notice(markdown)
    words = visible(markdown).lower()
    return not re.search(r"\w", words) or bool(re.search(PLACEHOLDERS, words))


def _is_cookie_notice(markdown: str) -> bool:
    """Only the notice and its buttons. A page about cookies has a heading."""
    paragraphs = [words.lower() for line in markdown.splitlines() if len(words := visible(line)) > LONGEST_BUTTON]
    is_headed = re.search(r"^#", markdown, re.MULTILINE)
    return bool(paragraphs) and not is_headed and all(re.search(COOKIE_NOTICE, words) for words in paragraphs)


def encodable(text: str) -> str:
    """A lone surrogate, from a provider's JSON, could not be sent on."""
    return text.encode(errors="replace").decode()
