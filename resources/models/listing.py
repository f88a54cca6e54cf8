"""What LiteLLM's table says of a model: its prices and its limits."""

import re
from dataclasses import dataclass

from flawline.records import Json
from schemas.settings.config import Price

_RATE = re.compile(
    r"(?P<side>input|output)_cost_per_(?:reasoning_)?token(?:_above_(?P<above>\d+)k_tokens)?(?:_(?P<tier>[a-z]+))?"
)


@dataclass(frozen=True)
class Listing:
    """`row` is empty for a model that is not listed."""

    row: Json

    @property
    def has_prices(self) -> bool:
        return "input_cost_per_token" in self.row and "output_cost_per_token" in self.row

    @property
    def output_cap(self) -> int | None:
        cap = self.row.get("max_output_tokens")
        return cap if isinstance(cap, int) else None

    def highest_price(self, tier: object, most_input_tokens: int) -> Price:
        """In the service tier asked for, where it is listed, and for a prompt of up to this size."""
        tier = tier if f"input_cost_per_token_{tier}" in self.row else None
        highest = {"input": 0.0, "output": 0.0}
        for name, rate in self.row.items():
            match = _RATE.fullmatch(name)
            if match and match["tier"] == tier and most_input_tokens >= 1000 * int(match["above"] or 0):
                highest[match["side"]] = max(highest[match["side"]], 1e6 * (rate or 0))
        return Price(input=highest["input"], output=highest["output"])
