"""A line of a basket, and how many it may hold."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from mcp_core.arguments import LONGEST_LINK, Words

MOST_LINES = 20
MOST_OF_ONE = 999


class Line(BaseModel):
    model_config = ConfigDict(defer_build=True, extra="forbid", coerce_numbers_to_str=True)

    query: Annotated[str, Words] = Field(description="Words or a link", max_length=LONGEST_LINK)
    quantity: int = Field(default=1, description="Packs; 1 by default", ge=1, le=MOST_OF_ONE)
