"""An item's PDF, which stays in the release. Items do not say where that is, so their hash is the same anywhere."""

import re
import threading
from collections.abc import Sequence
from functools import lru_cache

from flawline.errors import RefusedInput
from flawline.papers.release.archive import Member, open_archive
from flawline.papers.release.subsets import find_subsets
from flawline.records import Json

_SOURCE = re.compile(r"FLAWS release at “(.+?)”", re.DOTALL)
_ONE_AT_A_TIME = threading.Lock()


def source_of(location: str) -> str:
    return f"FLAWS release at “{location}”"


def read_pdf(reference: Json, sources: Sequence[str]) -> bytes:
    """From the first release, of those that splits were frozen from, that still has it."""
    locations = dict.fromkeys(found[1] for source in sources if (found := _SOURCE.match(source)))
    problems = []
    for location in locations:
        try:
            with _ONE_AT_A_TIME:
                member = _files(location, reference["subset"]).get(reference["file"])
            if member and member.size == reference["bytes"]:
                return member.read()
        except RefusedInput as error:
            problems.append(f" {error}")
    raise RefusedInput(
        f"The PDF {reference['subset']}/{reference['file']} is no longer in {' or '.join(locations) or 'any release'}."
        f"{''.join(problems)} If the release has moved, freeze it from its new place under any new name. To send the "
        "LaTeX, define a variant with pdf = false."
    )


@lru_cache(maxsize=4)
def _files(location: str, subset: str) -> dict[str, Member]:
    """The archive stays open: listing a large zip again for each paper would take longer than the calls."""
    subsets = find_subsets(open_archive(location, subset), subset)
    return subsets[0].files if subsets else {}
