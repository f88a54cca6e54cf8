"""The blocks in which a benchmark adds analyses of its own. All text is plain."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar


@dataclass(frozen=True)
class Paragraph:
    kind: ClassVar[str] = "paragraph"
    text: str
    is_lead: bool = field(default=False, kw_only=True)
    """Whether it states the point of the blocks that follow it, and so stands out."""
    is_literal: bool = field(default=False, kw_only=True)
    """Whether it quotes code, in which a dollar sign opens no formula."""


@dataclass(frozen=True)
class Verbatim:
    """Code, a command or a quoted passage."""

    kind: ClassVar[str] = "verbatim"
    caption: str
    text: str
    is_folded: bool = field(default=False, kw_only=True)
    """Whether a page shows only its caption until that is selected."""


@dataclass(frozen=True)
class Table:
    """A cell is plain text, or a `Numeric`, `Linked` or `Pooled`."""

    kind: ClassVar[str] = "table"
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    name: str = field(default="", kw_only=True)
    """A few words for its CSV's name, in place of its section's title."""


@dataclass(frozen=True)
class Figure:
    """`svg` is markup, and must come from `flawline.report.charts.to_figure`, which escapes the text in it."""

    kind: ClassVar[str] = "figure"
    caption: str
    svg: str
    name: str = field(default="", kw_only=True)
    """A few words for its SVG's name, in place of its section's title."""
    behind: Table | None = field(default=None, kw_only=True)
    """Its numbers, which lead to their items. They are folded away under it."""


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
    is_folded: bool = field(default=False, kw_only=True)
    """Set it for matter of reference, of which a page shows only the title until that is selected."""
