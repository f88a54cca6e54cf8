"""Loads what drawing a report needs, for a command that has time to spare before it draws one."""

from importlib import import_module

from flawline.report.charts import chart, to_figure
from flawline.report.rendering import _environment


def warm_up() -> None:
    import_module("flawline.report.site")
    environment = _environment()
    for name in environment.list_templates(extensions=["html"]):
        environment.get_template(name)
    # The first figure loads the fonts and the backend.
    with chart(height=1) as axes:
        to_figure(axes, "")
