"""The runs themselves: their settings, their cost, and their order in time."""

import json
import shlex
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from flawline.digests import digest
from flawline.papers.analyses.cells import NONE, metric_cell, name_of, scored
from flawline.papers.demonstration import EVAL_SIZE
from flawline.papers.matching import THRESHOLD
from flawline.papers.scoring import metric_name
from flawline.records import NOT_JUDGED, Json
from flawline.report.content import Block, Evaluation, Numeric, Paragraph, Section, Table, Verbatim
from flawline.report.wording import dollars


def configuration(models: Sequence[Evaluation]) -> Section:
    blocks: list[Block] = []
    for each in models:
        model, variant = each.settings.get("model", {}), each.settings.get("variant", {})
        media = Counter(case.reply.detail.get("medium") for case in scored(each))
        rows = {
            "Model": model.get("id") or shlex.join(model.get("command", ())) or each.model,
            "Parameters": _listed(_params(each.settings)) or ("none set" if variant else ""),
            "Strategy": variant.get("base") or f"{each.variant}, collected elsewhere",
            "Settings": _listed(variant.get("settings", {})),
            "Other models": ", ".join(each.settings.get("other_models", ())),
            "Paper sent as": ", ".join(f"{medium} ({count})" for medium, count in media.items() if medium),
            "Prompt version": _prompt_version(each.settings),
            "System text": variant.get("system") or "",
            "Counts as a hit": f"a similarity of {THRESHOLD} or more",
            "Judge": (each.judge or "none") + " (judging itself)" * each.is_self_judged,
        }
        blocks.append(Table(name_of(each), ("Setting", each.title), [row for row in rows.items() if row[1]]))
        blocks.append(Verbatim("Reproduce", _command(each)))
    return Section("Exact configuration", blocks, is_folded=True)


def _params(settings: Json) -> Json:
    params: Json = settings.get("model", {}).get("params", {}) | settings.get("variant", {}).get("params", {})
    return params


def _listed(values: Json) -> str:
    return ", ".join(f"{name} = {json.dumps(value)}" for name, value in values.items() if value is not None)


def _prompt_version(settings: Json) -> str:
    variant = settings.get("variant", {})
    return digest([variant["templates"], variant.get("system")])[:8] if "templates" in variant else ""


def _command(each: Evaluation) -> str:
    words = ["flawline", "run", "papers", "--model", each.model, "--split", each.split, "--variant", each.variant]
    words += ["--round", each.round] if each.round != "1" else []
    return shlex.join([*words, "--limit", str(len(each.cases))] if each.is_partial else words)


def costs(models: Sequence[Evaluation]) -> Section:
    target, size = _projection(models[0])
    rows = []
    for each in models:
        judging = list(each.judging_costs.values())
        amounts = {"Identification": each.cost_usd, "Judging": None if None in judging else sum(filter(None, judging))}
        amounts["Total"] = None if None in amounts.values() else sum(filter(None, amounts.values()))
        papers = sum(case.reply.status not in ("error", "too_long", "not_asked") for case in each.cases)
        for part, amount in amounts.items():
            each_paper = None if amount is None or not papers else amount / papers
            projected = None if each_paper is None else each_paper * size
            rows.append((name_of(each), part, *map(_money, (amount, each_paper, projected))))
    table = Table("In US dollars", ("Run", "Part", "Spent", "Per paper", f"Projected to {target}"), rows)
    note = Paragraph("The projection takes the papers to be as long, and the replies as costly, as these.")
    return Section("Cost", [table, note], is_public=True)


def _money(amount: float | None) -> str:
    return dollars(None) if amount is None else Numeric(dollars(amount), value=amount)


def _projection(evaluation: Evaluation) -> tuple[str, int]:
    """NAME-tune is projected to NAME-eval. A split with no such partner is projected to a round number."""
    split = "eval" if evaluation.split in ("smoke", "tune") else evaluation.split
    split = f"{split.removesuffix('-tune')}-eval" if split.endswith("-tune") else split
    size = ({"eval": EVAL_SIZE} | dict(evaluation.split_sizes)).get(split)
    if size is None or (split == evaluation.split and not evaluation.is_partial):
        return "100 papers", 100
    return f"{split} ({size} papers)", size


def logbook(models: Sequence[Evaluation]) -> Section:
    rows = []
    for each in models:
        counts = [case.grade.detail["candidates"] for case in scored(each) if "candidates" in case.grade.detail]
        results = (
            metric_cell(each, metric_name("strict", "similarity", 10)),
            metric_cell(each, metric_name("strict", "combined", 10)) if each.judge else NOT_JUDGED,
            Numeric(f"{fmean(counts):.1f}", value=fmean(counts)) if counts else NONE,
        )
        for entry in each.logbook:
            settings = _listed(_params(entry.settings) | entry.settings.get("variant", {}).get("settings", {}))
            started, version = entry.started_at[:19].replace("T", " "), _prompt_version(entry.settings) or NONE
            found = ("replaced by a later run", NONE, NONE) if entry.is_superseded else results
            rows.append((started, name_of(each), Numeric(entry.items), *found, version, settings))
    columns = ("Started (UTC)", "Run", "Papers", "Similarity", "Combined", "Excerpts a paper", "Prompt", "Settings")
    return Section(
        "Logbook of runs", [Table("Oldest first; strict scoring at k = 10", columns, sorted(rows))], is_folded=True
    )
