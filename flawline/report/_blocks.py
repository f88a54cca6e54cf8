"""The blocks in which a benchmark adds analyses of its own. All text is plain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from flawline.records import Case
from flawline.report._evaluation import Evaluation


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str


@dataclass(frozen=True)
class Verbatim:
    """Code, a command or a quoted passage."""

    kind: ClassVar[str] = "verbatim"
    caption: str
    text: str


class Linked(str):
    """A cell that leads to the items behind it, given as cases or by the ids of items or their groups."""

    evaluation: Evaluation
    trials: frozenset[str]

    def __new__(cls, text: object, evaluation: Evaluation, behind: Iterable[Case | str]) -> "Linked":
        cell = super().__new__(cls, text)
        cell.evaluation = evaluation
        cell.trials = frozenset(each if isinstance(each, str) else each.item.id for each in behind)
        return cell


@dataclass(frozen=True)
class Table:
    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Figure:
    """`svg` is markup, and must come from `flawline.report.charts.to_figure`, which escapes the text in it."""

    kind: ClassVar[str] = "figure"
    caption: str
    svg: str


@dataclass(frozen=True)
class Contrast:
    """Two texts side by side, with the words in which they differ marked if `marks_changes`."""

    kind: ClassVar[str] = "contrast"
    captions: tuple[str, str]
    texts: tuple[str, str]
    marks_changes: bool = False


Block = Paragraph | Verbatim | Table | Figure | Contrast


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    is_public: bool = False
    """Set it if the blocks hold no item's id, text or key, and no reply. `report --public` leaves out the others,
    and every `Verbatim` and `Contrast`."""
