"""Reports made straight from records, with the example benchmark, and what the tests look for in them."""

import importlib.util
import re
from base64 import b64decode
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest

from assets.publishing.contents import refresh_warehouse
from assets.publishing.deferred import DeferredMapping, DeferredSequence
from assets.publishing.site import write_report
from flawline.digests import digest
from flawline.records import NOT_SCORED, Case, Grade, Reply
from flawline.report.addresses import run_name
from flawline.report.board import Board
from flawline.report.content import Call, Evaluation, LogbookEntry, SplitReport
from flawline.report.pages import Analyses, Pages
from flawline.report.site import Site
from flawline.report.tally import tally_of
from resources.storage.site_folder import SiteFolder

EXAMPLE = Path(__file__).parents[2] / "examples" / "slips"
_spec = importlib.util.spec_from_file_location("slips_for_reports", EXAMPLE / "flawline_slips.py")
slips = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(slips)
SLIPS, HASH = slips.Slips(), "d" * 64


def run_of(model, marks, *, round="1", variant="plain", day=1, text="I checked.", cost=0.01, **changes):
    """`marks` has a character for each item: + found, - overlooked, ? not scored."""
    cases = []
    for number, mark in enumerate(marks):
        item = slips.make_item(f"s77-{number}")
        reply = Reply("ok", f"{text} Line: {item.key['line'] if mark == '+' else 0}")
        grade = Grade(NOT_SCORED) if mark == "?" else SLIPS.grade(item, reply)
        case = Case(item, Reply("error", error="Overloaded") if mark == "?" else reply, grade, outcome=grade.outcome)
        cases.append(replace(case, labels=tuple(SLIPS.label(case))))
    run = Evaluation(
        *("eval", model, variant, round, model.startswith("baseline/"), False, None, False),
        scores={score.metric: score for score in SLIPS.score(cases, {})},
        stale={},
        cases=cases,
        calls={c.item.id: Call(f"Asked: {c.item.inputs['working']}", None, 1, cost, *[None] * 5) for c in cases},
        judging_costs={},
        checks={},
        logbook=[LogbookEntry(f"2026-03-{day:02}T00:00:00+00:00", len(cases), {"model": {"id": "private/id"}}, False)],
        version=digest([marks, text, repr(changes)]),
    )
    return replace(run, **changes)


def right(count, of=40):
    return "+" * count + "-" * (of - count)


def night_named(day):
    return f"nightly-2026-02-{day:02}"


def nights_of(model, *nights, **more):
    """Each night is its marks, or the number right of 40."""
    marks = [each if isinstance(each, str) else right(each) for each in nights]
    return [run_of(model, each, round=night_named(day), **more) for day, each in enumerate(marks, start=1)]


def unreadable(run):
    def fail():
        pytest.fail(f"{run.title} was read again")

    scores = {name: replace(score, trials=DeferredMapping(fail)) for name, score in run.scores.items()}
    return replace(run, cases=DeferredSequence(fail), calls=DeferredMapping(fail), scores=scores)


def split_of(*runs, name="eval", hash=HASH):
    size = max(run.logbook[0].items for run in runs)
    return SplitReport(
        SLIPS, name, hash, "generated from seed 77", size, {}, [replace(run, split=name) for run in runs]
    )


def board_of(*runs, audits=(), is_public=False):
    split = split_of(*runs)
    return Board(
        split, {run_name(split, run): tally_of(SLIPS, run) for run in split.evaluations}, audits, is_public=is_public
    )


def draw(folder, *splits, audits=(), is_public=False, analyses=None):
    """Returns the site's folder."""
    site = SiteFolder(folder / "site", folder / "cache")
    with site.replacing():
        Site(site, Pages(is_public, analyses or Analyses()), "code").draw(splits, audits, "2026-03-31T00:00")
    return folder / "site"


def report_of(workdir, is_public=False):
    """The real report, without Dagster."""
    refresh_warehouse(workdir.project)
    return write_report(workdir.project, is_public)


def downloads_in(html, kind):
    return [b64decode(unescape(found)).decode("utf-8-sig") for found in re.findall(f'"data:{kind};base64,(.*?)"', html)]


def everything_in(site):
    """All the text that a site holds, its downloads included."""
    texts = [path.read_text() for path in site.rglob("*") if path.is_file()]
    return "\n".join([*texts, *(inner for text in texts for inner in downloads_in(text, "[a-z/+]+"))])
