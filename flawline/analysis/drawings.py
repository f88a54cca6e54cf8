"""Checking a figure from the text of its SVG."""

import re
import unicodedata
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from flawline.analysis._figures.shapes import tag_of
from flawline.analysis._figures.tracing import trace_panels
from flawline.analysis.episode import Drawing
from flawline.analysis.items import FigureSpec

_SHAPES = ("path", "use", "rect", "circle", "ellipse", "line", "polyline", "polygon", "image")
_NOT_DATA = ("matplotlib.axis", "legend_", "text_")
_LEAST_PLAIN_SHAPES = 4
_MOST_TEXTS, _LONGEST_TEXT = 500, 200
_DEEPEST = 30
_GREEK = str.maketrans({"δ": "delta", "φ": "phi"})


def read_drawing(svg: bytes) -> Drawing:
    if b"<!ENTITY" in svg:
        return Drawing(problem="declares XML entities, which are not read")
    try:
        parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
        root = ElementTree.fromstring(svg, parser)
        if tag_of(root) != "svg":
            return Drawing(problem="is not SVG")
        if _is_too_deep(root):
            return Drawing(problem=f"is nested over {_DEEPEST} levels deep")
        if not any(element.get("id", "").startswith("figure_") for element in root.iter()):
            shapes = sum(tag_of(element) in _SHAPES for element in root.iter())
            marks = shapes if shapes >= _LEAST_PLAIN_SHAPES else 0
            return Drawing(texts=_texts(root), marks=marks, panels=trace_panels(root))
        legend = tuple(text for element in _outermost(root, "legend_") for text in _texts(element))[:_MOST_TEXTS]
        marks = _marks(root, is_clipped=False)
        return Drawing(texts=_texts(root), legend=legend, marks=marks, panels=trace_panels(root))
    except (ElementTree.ParseError, RecursionError, ValueError, LookupError) as error:
        return Drawing(problem=f"is not SVG ({error})")


def figure_problem(drawing: Drawing, wanted: FigureSpec) -> str | None:
    if drawing.problem or not drawing.marks:
        return f"{wanted.file} {drawing.problem or 'shows no data'}."
    legend = drawing.texts if drawing.legend is None else drawing.legend
    lacking = [f"the axis title {title!r}" for title in wanted.axis_titles if not _has(drawing.texts, title)]
    lacking += [f"the legend entry {entry!r}" for entry in wanted.legend if not _has(legend, entry)]
    return f"{wanted.file} lacks {' and '.join(lacking)}." if lacking else None


def _is_too_deep(root: Element) -> bool:
    level = [root]
    for _ in range(_DEEPEST):
        level = [inner for element in level for inner in element]
    return bool(level)


def _outermost(element: Element, id_prefix: str) -> Iterator[Element]:
    if element.get("id", "").startswith(id_prefix):
        yield element
    else:
        for inner in element:
            yield from _outermost(inner, id_prefix)


def _texts(root: Element) -> tuple[str, ...]:
    texts: list[str] = []
    _add_texts(root, texts, is_in_text=False)
    return tuple(dict.fromkeys(text.strip()[:_LONGEST_TEXT] for text in texts))[:_MOST_TEXTS]


def _add_texts(element: Element, texts: list[str], is_in_text: bool) -> None:
    """By default matplotlib draws letters as paths, and puts what they spell in a comment beside them."""
    tag = tag_of(element)
    if tag == "text":
        texts.append("".join(element.itertext()))
    elif tag == "comment" and is_in_text:
        texts.append(element.text or "")
    else:
        is_in_text = is_in_text or element.get("id", "").startswith("text_")
        for inner in element:
            _add_texts(inner, texts, is_in_text)


def _marks(element: Element, is_clipped: bool) -> int:
    """matplotlib clips data to the axes, and nothing else but the grid."""
    if element.get("id", "").startswith(_NOT_DATA):
        return 0
    is_clipped = is_clipped or "clip-path" in element.attrib
    is_mark = tag_of(element) == "image" or (is_clipped and tag_of(element) in _SHAPES and _has_extent(element))
    return is_mark + sum(_marks(inner, is_clipped) for inner in element)


def _has_extent(shape: Element) -> bool:
    """An empty series leaves a path with no points, and an empty histogram bars of no height."""
    if tag_of(shape) != "path":
        return True
    heights = set(re.findall(r"[ML] \S+ (\S+)", shape.get("d", "")))
    return len(heights) > 1 or "C" in shape.get("d", "")


def _has(texts: tuple[str, ...], wanted: str) -> bool:
    return any(_letters(wanted) in _letters(text) for text in texts)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).lower().translate(_GREEK))
