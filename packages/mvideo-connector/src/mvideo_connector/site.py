"""Where M.Video lives, how it refuses, and how its links and cities are written."""

from mcp_core import Home, Notice, Response, Road, Shop, Sign, Source, notice
from mcp_core.cities import same_city
from mcp_core.exchange import BROWSER_HEADERS
from mcp_core.links import find_id

SITE = "https://www.mvideo.ru"
DOMAINS = ("mvideo.ru",)
IMAGE_HOST = "img.mvideo.ru"
PRODUCT_ID = r"\d{5,13}"
PRODUCT_PATH = rf"/products/(?:[^/]*-)?({PRODUCT_ID})(?:/[a-z-]+)?/?$"

DEFAULT_CITY = "Москва"
CITY_COOKIES = ("MVID_CITY_ID", "MVID_REGION_ID", "MVID_REGION_SHOP", "MVID_TIMEZONE_OFFSET")
CITIES = {DEFAULT_CITY: ("CityCZ_975", "1", "S002", "3"), "Санкт-Петербург": ("CityCZ_1638", "6", "S904", "3")}

THIRD_PARTY = notice("mvideo.third_party", "«(МП)» in the title probably marks another seller's listing.")


def judge(response: Response) -> Sign | None:
    """The API refuses with a redirect or a page. A server error's page is no refusal."""
    refuses = response.location or (response.is_html and response.status < 500)
    return Sign.BLOCKED if response.path.startswith("/bff/") and refuses else None


SOURCE = Source(
    name="mvideo",
    title="M.Video",
    hosts={"www.mvideo.ru": (Road.IMPERSONATE, Road.BROWSER)},
    domains=DOMAINS,
    gap=5,  # the only gap that is known to pass
    headers=BROWSER_HEADERS,
    judge=judge,
    home=Home(f"{SITE}/"),
    shop=Shop(
        DOMAINS,
        russian_title="М.Видео",
        aliases=("эмвидео",),
        image_hosts=(IMAGE_HOST,),
        rows_are_final=True,
    ),
)


def product_id(product: str) -> str:
    return find_id(product, DOMAINS, bare=PRODUCT_ID, path=PRODUCT_PATH)


def product_url(number: str) -> str:
    return f"{SITE}/products/{number}"


def place(city: str | None) -> tuple[str, dict[str, str]]:
    """The city to ask for, and its cookies. No answer names the city that the site used."""
    name = next((known for known in CITIES if same_city(known, city or "")), DEFAULT_CITY)
    return name, dict(zip(CITY_COOKIES, CITIES[name], strict=True))


def seller_note(title: str | None) -> Notice | None:
    return THIRD_PARTY if title and title.startswith("(МП)") else None
