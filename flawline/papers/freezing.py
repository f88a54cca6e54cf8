"""Items from what `--from` names: the FLAWS release, or the user's own papers with errors planted in them."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from flawline.benchmark import Session
from flawline.errors import RefusedInput, name_some
from flawline.papers.division import papers_of_part
from flawline.papers.latex.finding import Paper, find_papers
from flawline.papers.planting import by_rule
from flawline.papers.planting.by_model import ModelPlanter
from flawline.papers.release.archive import open_archive
from flawline.papers.release.hub import hub_name
from flawline.papers.release.pdfs import source_of
from flawline.papers.release.subsets import find_subsets
from flawline.records import Dataset, Item, Json

ERRORS_PER_PAPER = 4
_READER = "reader 2"
"""Recorded with each split. Raise it when the same sources come to give other items."""
_RELEASE_SIGNS = ("inserted_error", "evaluation_errors")


def is_release(path: Path) -> bool:
    """A folder of papers may hold zips too, so zips make a folder a release only if it has no LaTeX."""
    if hub_name(str(path)) or not path.exists() or (path.is_file() and path.suffix.lower() == ".zip"):
        return True
    has_signs = any(next(path.glob(f"{'*/' * depth}{sign}"), None) for depth in range(4) for sign in _RELEASE_SIGNS)
    return has_signs or (any(path.rglob("*.zip")) and not any(path.rglob("*.tex")))


def read_release(path: Path, options: Json) -> Dataset:
    if "model" in options or "per_paper" in options:
        raise RefusedInput("--model and --per-paper plant errors, and the FLAWS release has its own.")
    if "seed" in options and "tune" not in options:
        raise RefusedInput("With the FLAWS release, --seed draws the papers for --tune, and needs it.")
    wanted = options.get("subset")
    with open_archive(str(path), wanted) as archive:
        if not (subsets := find_subsets(archive, wanted)):
            raise RefusedInput(
                f"{path}: this is not the FLAWS release, whose subsets have an index and a folder inserted_error. "
                "If it is a zip of your own papers, unpack it."
            )
        papers = set(papers_of_part({paper for subset in subsets for paper in subset.claims}, options))
        read = {each.item_id(paper): each.item(paper) for each in subsets for paper in each.claims if paper in papers}
    source = f"{source_of(archive.location)}, {' and '.join(subset.name for subset in subsets)}"
    if blank := [item_id for item_id, item in read.items() if item is None]:
        source += f". Left out, having no truth: {name_some(blank, 20)}"
    if len(blank) == len(read):
        raise RefusedInput(f"{path}: no file under inserted_error or location_error holds a passage of its error.")
    return Dataset([item for item in read.values() if item], source, options.get("seed"), _READER)


def plant_with_rules(path: Path, options: Json) -> Dataset:
    papers, notes = _own_papers(path, options)
    count, seed = options.get("per_paper", ERRORS_PER_PAPER), options.get("seed", 0)
    planted = [by_rule.plant_by_rule(paper, count, seed) for paper in papers]
    cure = "A rule changes only a formula, number or assumption that the paper has twice. Plant with --model."
    items, source = _gathered(path, papers, planted, "by rule", notes, cure)
    return Dataset(items, source, seed, f"{by_rule.VERSION}, {_READER}")


async def plant_with_model(path: Path, options: Json, session_for: Callable[[Item], Session]) -> Dataset:
    papers, notes = _own_papers(path, options)
    planters = [
        ModelPlanter(paper, session_for(Item(paper.id, "model", paper.id, paper.id, {}, {})), options["model"])
        for paper in papers
    ]
    # After one paper fails the others go on: their calls are being paid for, and must reach the ledger.
    count = options.get("per_paper", ERRORS_PER_PAPER)
    outcomes = await asyncio.gather(*(planter.plant(count) for planter in planters), return_exceptions=True)
    planted = []
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
        planted.append(outcome)
    dropped = sum((planter.dropped for planter in planters), Counter[str]())
    reasons = ", ".join(f"{number} {reason}" for reason, number in sorted(dropped.items()))
    notes += [f"Errors dropped: {reasons}"] if dropped else []
    cure = f"Errors dropped: {reasons}." if dropped else f"{options['model']} listed no claims."
    items, source = _gathered(path, papers, planted, f"by {options['model']}", notes, cure)
    return Dataset(items, source, options.get("seed"), _READER)


def _own_papers(path: Path, options: Json) -> tuple[list[Paper], list[str]]:
    if "subset" in options:
        raise RefusedInput(f"--subset picks from the FLAWS release, and {path} is not that.")
    papers, notes = find_papers(path)
    wanted = papers_of_part([paper.id for paper in papers], options)
    return [paper for paper in papers if paper.id in wanted], notes


def _gathered(
    path: Path, papers: Sequence[Paper], planted: Sequence[list[Item]], how: str, notes: list[str], cure: str
) -> tuple[list[Item], str]:
    barren = [paper.id for paper, items in zip(papers, planted, strict=True) if not items]
    if len(barren) == len(papers):
        raise RefusedInput(f"{path}: no error could be planted {how} in {name_some(barren)}. {cure}")
    notes = [*notes, f"No error could be planted in {name_some(barren, 20)}"] if barren else notes
    source = f"Errors planted {how} in {len(papers) - len(barren)} of the papers in {path.resolve().name}"
    return [item for items in planted for item in items], ". ".join([source, *notes])
