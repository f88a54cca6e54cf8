"""Whether matching is what limits the score: agreement with the judge, the similarities, and the threshold."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from flawline.papers.analyses.cells import name_of, score_cell, scored, share_cell
from flawline.papers.grading import graded_excerpts
from flawline.papers.matching import THRESHOLD
from flawline.papers.scoring import AGREEMENT, _agreement_of, hits_of
from flawline.records import Case
from flawline.report.charts import GOOD_COLOURS, GREY, PALE, chart, to_figure
from flawline.report.content import Block, Evaluation, Figure, Linked, Numeric, Paragraph, Section, Table

_THRESHOLDS = (0.7, THRESHOLD, 0.4, 0.3, 0.2, 0.15)
_BINS = 20
# 1 - 17/20 is a little over 0.15, and 1 - 8/10 a little under 0.2.
_ROUNDING = 1e-9


def agreement(models: Sequence[Evaluation]) -> Section:
    blocks: list[Block] = []
    for each in models:
        score = each.scores.get(AGREEMENT)
        if score is None or score.value is None:
            remedy = "" if each.judge else " Name a judge as papers under [judges] in flawline.toml."
            blocks.append(Paragraph(f"{name_of(each)}: {score_cell(score)}.{remedy}"))
            continue
        cases = defaultdict(list)
        for case in scored(each):
            if _agreement_of(case) is not None:
                hits = hits_of(case)
                cases[hits.at("similarity"), hits.at("judge")].append(case)
        rows = [
            (
                f"Similarity: {name}",
                *(Linked(len(part), each, part) for part in (cases[is_hit, True], cases[is_hit, False])),
            )
            for name, is_hit in (("hit", True), ("miss", False))
        ]
        judge = f"{each.judge}, judging itself" if each.is_self_judged else each.judge
        blocks.append(Table(f"{name_of(each)}, judged by {judge}", (each.title, "Judge: hit", "Judge: miss"), rows))
        blocks.append(
            Paragraph(f"They agree on {score_cell(score)}. The judge adds {len(cases[False, True])} to the hits.")
        )
    return Section("Similarity and the judge", blocks, is_public=True)


def histograms(models: Sequence[Evaluation]) -> Section:
    figures = []
    for each in models:
        excerpts = [(excerpt.similarity, case) for case in scored(each) for excerpt in graded_excerpts(case)]
        if excerpts:
            figure = _histogram(name_of(each), [similarity for similarity, _ in excerpts])
            figures.append(replace(figure, name=f"similarity {each.model}", behind=_bins(each, excerpts)))
    return Section(
        "Similarity distribution", figures or [Paragraph("No reply holds an excerpt.")], is_public=True, is_folded=True
    )


def _bin_of(similarity: float) -> int:
    return min(int(similarity * _BINS + _ROUNDING), _BINS - 1)


def _bins(each: Evaluation, excerpts: Sequence[tuple[float, Case]]) -> Table:
    bins = defaultdict(list)
    for similarity, case in excerpts:
        bins[_bin_of(similarity)].append(case.item.id)
    rows = []
    for index, papers in sorted(bins.items()):
        edges = (Numeric(f"{edge / _BINS:.2f}", value=edge / _BINS) for edge in (index, index + 1))
        rows.append((*edges, Numeric(len(papers)), Linked(len(set(papers)), each, papers)))
    return Table("A paper may have excerpts in several rows", ("Similarity from", "To", "Excerpts", "Papers"), rows)


def _histogram(name: str, values: Sequence[float]) -> Figure:
    counts = Counter(map(_bin_of, values))
    near = sum(value + _ROUNDING >= 0.2 and value < THRESHOLD for value in values)
    with chart(2.4) as axes:
        colours = [GOOD_COLOURS[0] if index / _BINS >= THRESHOLD else GREY for index in counts]
        lefts = [index / _BINS for index in counts]
        bars = axes.bar(lefts, list(counts.values()), 1 / _BINS, align="edge", color=colours, edgecolor="white")
        axes.bar_label(bars, fontsize=8)
        axes.axvline(THRESHOLD, color="black", linestyle="--", linewidth=1)
        axes.set(xlim=(0, 1), xlabel="Similarity to the nearest truth", ylabel="Excerpts")
        axes.margins(y=0.15)
        axes.yaxis.get_major_locator().set_params(integer=True)
        axes.grid(axis="y", color=PALE)
        caption = f"{name}: {len(values)} excerpts, of which {near} are near misses, from 0.2 to {THRESHOLD}."
        return to_figure(axes, f"{caption} The dashed line is the threshold.")


def thresholds(evaluations: Sequence[Evaluation]) -> Section:
    blocks: list[Block] = [
        Paragraph("Hits by similarity at k = 10. What a baseline gains from a lower threshold is chance.")
    ]
    for caption, field in (("Strict scoring", "strict_similarity"), ("Published scoring", "similarity")):
        rows = []
        for each in evaluations:
            cases = scored(each)
            best = [max((getattr(e, field) for e in graded_excerpts(case)), default=0.0) for case in cases]
            hits = {threshold: [value + _ROUNDING >= threshold for value in best] for threshold in _THRESHOLDS}
            cells = [
                share_cell(each, cases, found) if threshold == THRESHOLD else _gain(each, cases, found, hits[THRESHOLD])
                for threshold, found in hits.items()
            ]
            rows.append((name_of(each), *cells))
        columns = [f"{threshold}{' (used)' * (threshold == THRESHOLD)}" for threshold in _THRESHOLDS]
        blocks.append(Table(caption, (f"Run ({caption.lower()})", *columns), rows, name=f"thresholds {caption}"))
    return Section("Threshold sensitivity", blocks, is_public=True, is_folded=True)


def _gain(each: Evaluation, cases: Sequence[Case], hits: Sequence[bool], usual: Sequence[bool]) -> Linked:
    change = sum(hits) - sum(usual)
    return Linked(Numeric(f"{sum(hits)} ({change:+})", hits=sum(hits), change=change), each, compress(cases, hits))
