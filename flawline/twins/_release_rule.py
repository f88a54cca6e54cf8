"""How Yang and Wang's release reads a value, which is kept for its own replies so that its published grades stand.

There, a quantity is withheld if it is missing, null, not a number, or not one of the choices.
"""

import re

from flawline.reading.numbers import split_number
from flawline.records import Json

GRADED_AS_RELEASED: Json = {"graded_as_released": True}
"""In the detail of a reply that was imported from the release."""
_OFFERS_A_NUMBER = re.compile(r"\s*(?:\S{1,12}\s*[=≈]|[<>≤≥±(\[]|\\\w+\{|between|either|around)\s*[-−]?\.?\d")


def is_released(detail: Json) -> bool:
    return GRADED_AS_RELEASED.items() <= detail.items()


def withholds_number(text: str) -> bool:
    return split_number(text) is None and not _OFFERS_A_NUMBER.match(text)
