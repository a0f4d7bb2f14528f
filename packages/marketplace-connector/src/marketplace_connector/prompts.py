"""Prompts for the common jobs."""

from collections.abc import Set

from mcp_core.notices import phrase
from mcp_core.serving import Prompt

IN_THEIR_LANGUAGE = " " + phrase("Answer in the language of the request.")

# A prompt is offered only beside the tool that it starts from. Its blanks are filled when it is asked for.
PROMPTS = {
    "compare_prices": Prompt(
        "cheapest",
        phrase("Where is this product cheapest?"),
        {"product": phrase("The product's name, or a link to it")},
        phrase(
            "Find where this is cheapest, with compare_prices: {product}\n"
            "If there are `unsure` offers, first decide each one's question and repeat the call with `accept` and "
            "`reject`; show me any that you cannot decide. "
            "Name the winner with its price and link, and the best price that needs a card or wallet. Say which "
            "sources did not answer, and pass on the warnings. If nothing matches, say so and show the nearest "
            "variants.",
            product="{product}",
        )
        + IN_THEIR_LANGUAGE,
    ),
    "compare_models": Prompt(
        "best_model",
        phrase("Which model should I buy?"),
        {"need": phrase("The kind of thing, and your budget")},
        phrase(
            "Help me choose, with compare_models: {need}\n"
            "Name the two or three best models with their rating, number of reviews and lowest price, and say what "
            "tells them apart. Read the bad reviews of the first, and confirm its price with compare_prices.",
            need="{need}",
        )
        + IN_THEIR_LANGUAGE,
    ),
    "price_history": Prompt(
        "worth_buying",
        phrase("Is this a good buy, and is its discount real?"),
        {"link": phrase("A link to the product")},
        phrase(
            "Judge this offer: {link}\n"
            "Read its price_history, its reviews, and compare_prices with the link. Say whether today's price is low, "
            "whether the struck-out price was ever charged, what buyers complain of, and whether it costs less "
            "elsewhere.",
            link="{link}",
        )
        + IN_THEIR_LANGUAGE,
    ),
    "hh_salary_stats": Prompt(
        "salary",
        phrase("What does this job pay?"),
        {"role": phrase("The job"), "city": phrase("Where")},
        phrase(
            "Find what «{role}» pays in {city}, with hh_salary_stats. Give the median and quartiles by experience, say "
            "whether they are before or after tax, and how many vacancies they rest on.",
            role="{role}",
            city="{city}",
        )
        + IN_THEIR_LANGUAGE,
    ),
    "web_search": Prompt(
        "research",
        phrase("Answer a question from sources on the web"),
        {"question": phrase("What to find out")},
        phrase(
            "Answer from the web: {question}\n"
            "Use web_search, read the best results, cite each claim, and say where sources disagree.",
            question="{question}",
        )
        + IN_THEIR_LANGUAGE,
    ),
}


def prompts_for(tools: Set[str]) -> list[Prompt]:
    return [prompt for tool, prompt in PROMPTS.items() if tool in tools]
