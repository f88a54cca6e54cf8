"""Replies stored in the release's layout, under `evaluation_errors/`."""

from collections import defaultdict

from flawline.errors import RefusedInput
from flawline.papers.asking.variants import FLAWS, protocol_of
from flawline.papers.release.archive import open_archive
from flawline.papers.release.subsets import find_subsets
from flawline.records import Completion, Import, ImportedCollection


def read_release_replies(location: str) -> Import:
    """They were asked for under the original protocol, and are graded by its limits."""
    by_model: dict[str, dict[str, Completion]] = defaultdict(dict)
    with open_archive(location) as archive:
        subsets = find_subsets(archive)
        for subset in subsets:
            for model, item_id, member in subset.replies():
                by_model[model][item_id] = Completion("ok", member.text())
    if not by_model:
        raise RefusedInput(
            f"{location}: there is no reply here. Each is evaluation_errors/PAPER_CLAIM_MODEL.txt, beside an index "
            "that lists the paper with that claim."
        )
    settings = {"reply_detail": protocol_of(FLAWS)}
    collections = [ImportedCollection(model, FLAWS.name, "1", by_model[model], settings) for model in sorted(by_model)]
    return Import(collections, any(name.startswith("altered_papers/") for each in subsets for name in each.files))
