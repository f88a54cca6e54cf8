"""The manuscript as one page that needs no server, with the remarks in its margin."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from flawline._manuscripts.calibration import Calibration
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Findings, Remark
from flawline._manuscripts.rules.layout import Layout
from flawline._manuscripts.typesetting import typeset
from flawline.papers.latex.outline import Span
from flawline.report.mathematics import with_mathematics
from flawline.report.wording import counted

_BREAK = re.compile(r"\n\s*\n")
_HEADING = re.compile(r"\s*(?:\\(?:chapter|(?:sub)*section)\*?\{((?:[^{}]|\{[^{}]*\})*)\}|#+ +(.+))\s*")


@dataclass(frozen=True)
class _Block:
    """A paragraph, with the remarks that start in it."""

    where: str
    heading: Markup
    pieces: list[tuple[Markup, bool]]
    """Each with whether a remark quotes it."""
    remarks: list[tuple[int, Remark]]


def headline(findings: Findings, gaps: Sequence[str]) -> str:
    count = len(findings.remarks)
    if gaps:
        return (
            f"The check is incomplete, with {counted(count, 'remark')} so far." if count else "The check is incomplete."
        )
    return f"{counted(count, 'remark')}." if count else "No remarks."


def _answer(findings: Findings, gaps: Sequence[str], has_models: bool) -> str:
    doubts = f"{counted(len(findings.remarks), 'passage')} may be in error." if findings.remarks else ""
    if gaps:
        return f"The check is incomplete. So far, {doubts}" if doubts else "The check is incomplete."
    return doubts or ("No error was found." if has_models else "The rules found no error.")


def page_of(
    manuscript: Manuscript, findings: Findings, calibration: Calibration | None, models: Sequence[str], variant: str
) -> str:
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    gaps = [*findings.gaps, *(calibration.gaps if calibration else ())]
    return environment.get_template("manuscript.html").render(
        manuscript=manuscript,
        findings=findings,
        calibration=calibration,
        models=models,
        variant=variant,
        gaps=gaps,
        headline=_answer(findings, gaps, bool(models)),
        blocks=_blocks(manuscript, findings.remarks),
        drawn=with_mathematics,
        counted=counted,
    )


def _blocks(manuscript: Manuscript, remarks: Sequence[Remark]) -> list[_Block]:
    text, layout = manuscript.text, Layout(manuscript)
    body = layout.outline.body
    starts = {0, *body, len(text), *(found.end() for found in _BREAK.finditer(text))}
    if manuscript.kind == "pdf":
        starts |= {layout.paragraph_at(feed.end()).start for feed in re.finditer("\n", text)}
    blocks = []
    for span in itertools.starmap(Span, itertools.pairwise(sorted(starts))):
        quoted = [_with_whole_formulae(layout, remark.span) for remark in remarks if remark.span.overlaps(span)]
        own = [(number, remark) for number, remark in enumerate(remarks, 1) if span.holds(remark.span.start)]
        if quoted or span.overlaps(body):
            blocks.append(_block(layout, span, quoted, own))
    return [
        block for block in blocks if block.heading or block.remarks or any(each.strip() for each, _ in block.pieces)
    ]


def _with_whole_formulae(layout: Layout, quoted: Span) -> Span:
    """Half a formula cannot be drawn."""
    spans = [quoted, *filter(quoted.overlaps, layout.formulae)]
    return Span(min(span.start for span in spans), max(span.end for span in spans))


def _block(layout: Layout, span: Span, quoted: Sequence[Span], remarks: list[tuple[int, Remark]]) -> _Block:
    heading = _HEADING.match(layout.text, *span)
    if heading and any(map(Span(*heading.span()).overlaps, quoted)):
        heading = None
    start = heading.end() if heading else span.start
    end = max(start, span.start + len(span.of(layout.text).rstrip()))
    edges = sorted({start, end, *(edge for each in quoted for edge in each if start < edge < end)})
    pieces = [
        (_as_html(layout, layout.text[first:last]), any(each.holds(first) for each in quoted))
        for first, last in itertools.pairwise(edges)
    ]
    title = _as_html(layout, heading[1] or heading[2] or "") if heading else Markup()
    return _Block(layout.manuscript.where(span.start), title, pieces, remarks)


def _as_html(layout: Layout, text: str) -> Markup:
    if layout.manuscript.kind == "latex":
        return typeset(text, layout.macros)
    return with_mathematics(text) if layout.manuscript.kind == "markdown" else escape(text)
