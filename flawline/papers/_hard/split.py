"""Reads `papers/NAME/paper.tex`, which is sound, and `errors.toml`, whose edits make one item an error."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files

from flawline.papers._sound import sound_item
from flawline.papers.items import Key, make_item
from flawline.papers.latex.outline import Span
from flawline.records import Dataset, Item

SOURCE = "Hard set: model-written papers, each sound and with model-written errors of thought"
VERSION = "1"
_PLANTER = "written with the paper"
_FOLDER = files("flawline.papers._hard").joinpath("papers")


@dataclass(frozen=True)
class PlantedError:
    id: str
    category: str
    claim: str
    explanation: str
    edits: list[tuple[str, str]]
    """Each original passage, which stands once in the paper, and what replaces it."""
    consequences: list[str]
    """Unaltered passages that the error makes wrong."""


@dataclass(frozen=True)
class HardPaper:
    name: str
    field: str
    text: str
    errors: list[PlantedError]

    def item(self, error: PlantedError) -> Item:
        """The truths are the altered passages, which are whole sentences."""
        altered = self.text
        for original, modified in error.edits:
            span = self._only_place(original, altered, error)
            altered = altered[: span.start] + modified + altered[span.end :]
        key = Key(
            self.name,
            [self._only_place(modified, altered, error).of(altered).strip() for _, modified in error.edits],
            f"{' '.join(error.explanation.split())} Claim: {' '.join(error.claim.split())}",
            error.category,
            _PLANTER,
            originals=[original.strip() for original, _ in error.edits],
            consequences=[self._only_place(step, altered, error).of(altered).strip() for step in error.consequences],
        )
        return make_item(f"{self.name}:{error.id}", "model", altered, key)

    def _only_place(self, passage: str, text: str, error: PlantedError) -> Span:
        if text.count(passage) != 1:
            raise ValueError(f"{self.name}, {error.id}: {passage[:60]!r} stands {text.count(passage)} times, not once.")
        return Span(text.index(passage), text.index(passage) + len(passage))


def paper_names() -> list[str]:
    return sorted(folder.name for folder in _FOLDER.iterdir() if folder.joinpath("paper.tex").is_file())


def load_paper(name: str) -> HardPaper:
    listed = tomllib.loads(_FOLDER.joinpath(name, "errors.toml").read_text("utf-8"))
    errors = [
        PlantedError(
            entry["id"],
            entry["category"],
            entry["claim"],
            entry["explanation"],
            [(edit["original"], edit["modified"]) for edit in entry["edit"]],
            entry["consequences"],
        )
        for entry in listed["error"]
    ]
    return HardPaper(name, listed["field"], _FOLDER.joinpath(name, "paper.tex").read_text("utf-8"), errors)


def hard_split() -> Dataset:
    """Each paper's sound form has another place among its items, so that any first few items hold both kinds."""
    items = []
    for number, paper in enumerate(map(load_paper, paper_names())):
        own = [paper.item(error) for error in paper.errors]
        own.insert((number + 1) % (len(own) + 1), sound_item(paper.name, paper.text))
        items += own
    return Dataset(items, SOURCE, None, VERSION)
