"""The built-in splits: model-written papers, with errors planted by rule. Each paper belongs to one split."""

from functools import cache
from importlib.resources import files
from itertools import zip_longest

from flawline.errors import RefusedInput
from flawline.papers.latex.finding import Paper
from flawline.papers.latex.outline import Outline
from flawline.papers.planting import by_rule
from flawline.papers.planting.edits import Edit, item_of
from flawline.records import Dataset

SOURCE = "Demonstration set: model-written papers, with errors planted by rule"
PAPERS = {
    "smoke": ("running-mean",),
    "tune": ("gradient-descent", "finite-queue"),
    "eval": ("heat-equation", "gossip-averaging", "discounted-planning", "ridge-risk"),
}
ERRORS_PER_PAPER = {"smoke": 4, "tune": 6, "eval": 6}
EVAL_SIZE = len(PAPERS["eval"]) * ERRORS_PER_PAPER["eval"]
_BUILTIN_SEED = 0


def load_paper(name: str) -> Paper:
    return Paper(name, files("flawline.papers").joinpath("demonstration_papers", f"{name}.tex").read_text("utf-8"))


@cache
def _builtin_edits(split: str) -> list[tuple[Paper, Outline, list[Edit]]]:
    papers = [(paper := load_paper(name), Outline(paper.text)) for name in PAPERS[split]]
    count = ERRORS_PER_PAPER[split]
    return [(paper, outline, by_rule.choose_edits(paper, outline, _BUILTIN_SEED)[:count]) for paper, outline in papers]


def builtin_split(split: str) -> Dataset:
    items = [item_of(paper, outline, edit) for paper, outline, edits in _builtin_edits(split) for edit in edits]
    return Dataset(items, SOURCE, None, by_rule.VERSION)


def seeded_split(seed: int, size: int | None) -> Dataset:
    """Other errors in the papers of `eval`, in passages that it leaves alone."""
    choices = [
        [(paper, outline, edit) for edit in by_rule.choose_edits(paper, outline, seed, avoided=used)]
        for paper, outline, used in _builtin_edits("eval")
    ]
    pool = [choice for turn in zip_longest(*choices) for choice in turn if choice]
    size = EVAL_SIZE if size is None else size
    if not 1 <= size <= len(pool):
        raise RefusedInput(
            f"--size is {size}, and the demonstration papers take from 1 to {len(pool)} further errors. For more, "
            "plant errors in your own papers with --from."
        )
    return Dataset([item_of(*choice) for choice in pool[:size]], SOURCE, seed, by_rule.VERSION)
