"""Invented models of robot vacuums, which several shops sell under their own titles and spec names."""

from dataclasses import dataclass, replace
from typing import Any

from mcp_core.demo.goods import Good

MODELS = {  # suction in pascals, minutes on one charge, wet cleaning, navigation
    "Domio R5": (4000, 150, "да", "лидар"),
    "Domio R7 Pro": (7000, 200, "да", "лидар"),
    "Lumo S20": (5000, 180, "да", "лидар"),
    "Lumo E10": (2500, 100, "нет", "гироскоп"),
    "Vortek X3": (3000, 120, "да", "гироскоп"),
    "Vortek M1": (1800, 80, "нет", "датчики"),
}


@dataclass(frozen=True)
class Vacuums:
    """How one shop words them."""

    title: str
    specs: tuple[str, str, str, str]  # each as "name: {}", in the order of `MODELS`

    def good(self, number: int, model: str, colour: str, *figures: Any, **more: Any) -> Good:
        """The figures are those of a `Good`, from its price on."""
        brand, name = model.split(" ", 1)
        specs = dict(line.format(value).split(": ") for line, value in zip(self.specs, MODELS[model], strict=True))
        title = self.title.format(brand=brand, name=name, colour=colour)
        return replace(Good(number, brand, title, *figures, **more), colour=colour, specs=specs)
