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
)
# Ordinary words too, so they count only as a whole title or line.
WALL_HEADINGS = (
    r"just a moment|attention required(?:\W+cloudflare)?|access denied|(?:403 )?forbidden|ddos-guard|robot check"
    r"|security check|are you a (?:robot|human)|pardon our interruption|too many requests|captcha|antibot.*"
    r"|один момент|доступ (?:ограничен|запрещ[её]н)|вы не робот|проверка безопасности|почти готово"
)
PLACEHOLDERS = (
    r"\A\W*(?:loading|please wait|загрузка|подождите)\W*\Z"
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
    words = visible(markdown)
    headings = (title or "", *markdown.strip().splitlines()[:1])
    return bool(re.search(WALL_PHRASES, f"{title} {words}".lower())) or any(
        re.fullmatch(WALL_HEADINGS, heading.lower().strip(" #*.…!?")) for heading in headings
    )


def is_placeholder(markdown: str) -> bool:
    """Nothing at all, or what a page shows until its scripts have run."""
    if length(markdown) >= LONGEST_PLACEHOLDER:
        return False
    words = visible(markdown).lower()
    return not re.search(r"\w", words) or bool(re.search(PLACEHOLDERS, words))


def encodable(text: str) -> str:
    """A lone surrogate, from a PDF's font map or a provider's JSON, could not be sent on."""
    return text.encode(errors="replace").decode()
