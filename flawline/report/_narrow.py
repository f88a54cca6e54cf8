"""Lays a finished matplotlib figure out again for a phone, with text of the same size."""

import textwrap
from itertools import pairwise
from typing import Any

WIDTH = 3.9
"""In inches. On a phone's 320 pixels, text of 9 points is then about 10 pixels high."""
_LINE = 0.16
_ROW_LABEL_CHARS, _LINE_CHARS, _TITLE_CHARS, _COLUMN_LABEL_CHARS = 20, 44, 30, 26


def make_narrow(figure: Any) -> None:
    height = figure.get_figheight()
    for axes in figure.axes:
        height += _wrap_rows(axes, figure.get_figheight())
        axes.set_title(_wrapped(axes.get_title(), _TITLE_CHARS))
        for label in (axes.xaxis.label, axes.yaxis.label):
            label.set_text(_wrapped(label.get_text(), _TITLE_CHARS))
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in figure.axes))]
    height += _stack_legends(figure, legends)
    figure.set_size_inches(WIDTH, height)
    if any(axes.axison for axes in figure.axes):
        figure.get_layout_engine().execute(figure)
    figure.set_size_inches(WIDTH, height + sum(_stand_columns_up(axes) for axes in figure.axes if axes.axison))


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


def _wrap_rows(axes: Any, height: float) -> float:
    """Returns the height that the added lines need, as the two below do."""
    labels = [label.get_text() for label in axes.get_yticklabels()]
    wrapped = [_wrapped(label, _ROW_LABEL_CHARS) for label in labels]
    if wrapped == labels:
        return 0.0
    limits = axes.get_ylim()
    axes.set_yticks(axes.get_yticks(), wrapped)
    axes.set_ylim(limits)
    lines = max(label.count("\n") + 1 for label in wrapped)
    return max(len(labels) * (lines * _LINE + 0.06) + 0.9 - height, 0.0)


def _stack_legends(figure: Any, legends: list[Any]) -> float:
    """They become one, above the axes, in as many columns as fit."""
    handles = [handle for legend in legends for handle in legend.legend_handles]
    names = [_wrapped(text.get_text(), _LINE_CHARS) for legend in legends for text in legend.get_texts()]
    if not names:
        return 0.0
    for legend in legends:
        legend.remove()
    columns = max(_LINE_CHARS // (max(map(len, names)) + 4), 1)
    figure.legend(handles, names, loc="outside upper left", ncols=columns, handlelength=1.4, columnspacing=1)
    return 1.2 * _LINE * sum(name.count("\n") + 1 for name in names) / columns


def _stand_columns_up(axes: Any) -> float:
    """Labels along the foot are turned upright if they would run into each other."""
    labels = axes.get_xticklabels()
    boxes = [label.get_window_extent() for label in labels if label.get_text()]
    if not any(left.x1 + 2 > right.x0 for left, right in pairwise(boxes)):
        return 0.0
    texts = [" ".join(label.get_text().split()) for label in labels]
    has_room = axes.bbox.width / axes.figure.dpi / len(texts) > 3 * _LINE
    texts = [_wrapped(text, _COLUMN_LABEL_CHARS) for text in texts] if has_room else texts
    limits = axes.get_xlim()
    axes.set_xticks(axes.get_xticks(), texts, rotation=90, ha="right", va="center", rotation_mode="anchor")
    axes.set_xlim(limits)
    tallest = max(label.get_window_extent().height for label in axes.get_xticklabels())
    return float(max(tallest - max(box.height for box in boxes), 0) / axes.figure.dpi)
