"""The manuscript as one page that needs no server, with the remarks in its margin."""

import itertools
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup

from flawline._manuscripts.calibration import Calibration
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Findings, Remark
from flawline._manuscripts.rules.layout import Layout
from flawline.papers.latex.outline import Span
from flawline.report.mathematics import with_mathematics
from flawline.report.wording import counted

_BREAK = re.compile(r"\n\s*\n")
_HEADING = re.compile(r"(?:\\(?:chapter|(?:sub)*section)\*?\{((?:[^{}]|\{[^{}]*\})*)\}|#+ +(.+))\s*")
_ONLY_LAYOUT = re.compile(r"(?:\s|\\(?:label\{[^{}]*\}|maketitle|newpage|clearpage|appendix))*")


@dataclass(frozen=True)
class _Block:
    """A paragraph. One without remarks has its formulae drawn, and one with them is as it was typed."""

    where: str
    heading: str
    pieces: list[tuple[str | Markup, bool]]
    """Each with whether a remark quotes it."""
    remarks: list[tuple[int, Remark]]


def headline(findings: Findings, gaps: Sequence[str]) -> str:
    count = len(findings.remarks)
    if gaps:
        return (
            f"The check is incomplete, with {counted(count, 'remark')} so far." if count else "The check is incomplete."
        )
    return f"{counted(count, 'remark')}." if count else "No remarks."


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
        headline=headline(findings, gaps),
        blocks=_blocks(manuscript, findings.remarks),
        drawn=with_mathematics,
    )


def _blocks(manuscript: Manuscript, remarks: Sequence[Remark]) -> list[_Block]:
    text, layout = manuscript.text, Layout(manuscript)
    starts = {0, layout.outline.body.start, *(found.end() for found in _BREAK.finditer(text))}
    if manuscript.kind == "pdf":
        starts |= {layout.paragraph_at(feed.end()).start for feed in re.finditer("\n", text)}
    edges = sorted({*starts, len(text)})
    by_block: dict[int, list[tuple[int, Remark]]] = {}
    for number, remark in enumerate(remarks, 1):
        by_block.setdefault(bisect_right(edges, remark.span.start) - 1, []).append((number, remark))
    blocks = []
    for index, span in enumerate(itertools.starmap(Span, itertools.pairwise(edges))):
        quoted = [remark.span for remark in remarks if remark.span.overlaps(span)]
        if quoted:
            blocks.append(
                _Block(manuscript.where(span.start), "", _marked(text, span, quoted), by_block.get(index, []))
            )
        elif span.overlaps(layout.outline.body) and not _ONLY_LAYOUT.fullmatch(text, *span):
            written = span.of(text).strip()
            heading = _HEADING.match(written)
            rest = with_mathematics(written[heading.end() if heading else 0 :])
            blocks.append(
                _Block(
                    manuscript.where(span.start), heading[1] or heading[2] or "" if heading else "", [(rest, False)], []
                )
            )
    return blocks


def _marked(text: str, block: Span, quoted: Sequence[Span]) -> list[tuple[str | Markup, bool]]:
    end = block.start + len(block.of(text).rstrip())
    edges = sorted({block.start, end, *(edge for span in quoted for edge in span if block.start < edge < end)})
    return [(text[start:stop], any(span.holds(start) for span in quoted)) for start, stop in itertools.pairwise(edges)]
