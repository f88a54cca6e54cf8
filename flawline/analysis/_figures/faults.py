"""All that can be wrong with a figure."""

from flawline.analysis.drawings import figure_problem
from flawline.analysis.episode import Drawing
from flawline.analysis.items import Brief, Key, Values


def fault_of_figure(drawing: Drawing, brief: Brief, key: Key, found: Values) -> str | None:
    # Imported here, since it brings numpy and pandas.
    from flawline.analysis._figures.subjects import content_problem

    if brief.figure is None:
        return None
    return figure_problem(drawing, brief.figure) or content_problem(drawing, brief, key, found)
