"""Where AliExpress lives, and how it refuses."""

from mcp_core import Home, Response, Road, Shop, Sign, Source, notice

SITE = "https://aliexpress.ru"
DOMAINS = ("aliexpress.ru",)
IMAGE_HOSTS = ("st.aestatic.net", "ae-pic-a1.aliexpress-media.com")
CHECK_MARKS = ("_____tmd_____", "/punish", "x5secdata", "rgv587_flag", "FAIL_SYS_USER_VALIDATE")
THROTTLE_MARK = "RGV587_ERROR::SM"
START_OF_BODY = 1000


def judge(response: Response) -> Sign | None:
    """A search is not sent back for a script check, since its page can be read instead."""
    if response.host == "login.aliexpress.ru":
        return Sign.LOGIN
    start = "" if _has_data(response) else response.body[:START_OF_BODY].decode(errors="replace")
    address = " ".join([response.path, *response.params])
    if any(mark in address or mark in start for mark in CHECK_MARKS) or response.title.startswith("Пройдите проверку"):
        return Sign.CAPTCHA
    if THROTTLE_MARK in start:
        return Sign.RATE_LIMITED
    is_page_for_data = response.path.startswith("/aer-jsonapi/") and response.status == 200 and response.is_html
    return Sign.CHECK if is_page_for_data else None


def _has_data(response: Response) -> bool:
    """Sellers' and buyers' words must not pass for a refusal."""
    return any(key in response.body for key in (b'"productsV2"', b'"skuInfo"', b'"reviewer"'))


SOURCE = Source(
    name="aliexpress",
    title="AliExpress",
    hosts={"aliexpress.ru": (Road.BROWSER,)},
    domains=(*DOMAINS, "aestatic.net", "aliexpress-media.com"),
    gap=3,
    jitter=0.2,
    judge=judge,
    home=Home(f"{SITE}/", wait=20),
    shop=Shop(
        DOMAINS,
        aliases=("алиэкспресс", "алиэкспрес", "али", "ali"),
        only_when_named=notice(
            "aliexpress.variants_and_delivery", "One listing may mix different goods, and prices leave out delivery."
        ),
        mixed_variants=True,
        image_hosts=IMAGE_HOSTS,
    ),
)
