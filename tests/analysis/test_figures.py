"""A figure is held against the delivered data, however matplotlib drew it."""

import io

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.figure import Figure

from flawline.analysis._figures.subjects import content_problem
from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.drawings import read_drawing
from flawline.analysis.items import brief_of, key_of
from flawline.records import Reply
from tests.support.episodes import hand_in, item_of, labels_of


def problem_of(task, code, svg=None, **names):
    """`code` draws on `ax`, and the delivered values are the key's."""
    item, figure, file = item_of(task), Figure(), io.BytesIO()
    with rc_context() as _:
        scope = {"np": np, "pd": pd, "fig": figure, "rng": np.random.RandomState(1), **names}
        exec(f"import matplotlib as mpl\n{code}" if "fig." in code else f"ax = fig.subplots()\n{code}", scope)
        figure.savefig(file, format="svg")
    return content_problem(read_drawing(svg or file.getvalue()), brief_of(item), key_of(item), item.key["expected"])


def binned(values, edges):
    counts = np.histogram(values, edges)[0]
    return {"m": values, "e": edges, "n": counts, "c": (edges[1:] + edges[:-1]) / 2}


def masses():
    return binned(np.array(item_of("t3-invariant-mass").key["expected"]["masses.csv:mass"]), np.arange(60, 121, 1.5))


HISTOGRAMS = [
    "ax.hist(m)",
    "ax.hist(m, bins=200, histtype='step')",
    "ax.hist(m, e, histtype='stepfilled', density=True); ax.axvspan(80, 100, alpha=0.2); ax.grid()",
    "ax.hist(m, 100, range=(0, 200), log=True, rwidth=0.8)",
    "ax.hist(m, 80, histtype='step'); ax.set_yscale('log'); ax.set_xlim(70, 110)",
    "ax.hist(m, np.geomspace(40, 200, 60)); ax.set_xscale('log')",
    "ax.hist(m, [60, 75, 84, 88, 90, 91, 92, 94, 98, 105, 120], density=True)",
    "ax.hist([m[m < 91], m[m >= 91]], e, stacked=True)",
    "ax.stairs(n, e, fill=True); ax.set_yscale('symlog')",
    "ax.step(c, n, where='mid')",
    "ax.step(e[:-1], n)",
    "ax.bar(e[:-1], n, 1.5, align='edge', color=['r' if 80 < x < 100 else 'b' for x in c])",
    "ax.errorbar(c[n > 0], n[n > 0], np.sqrt(n[n > 0]), fmt='k.', capsize=2); ax.set_yscale('log')",
    "ax.errorbar(c, n, np.sqrt(n), 0.75, fmt='none')",
    "ax.fill_between(e, np.append(n, 0), step='post')",
    "ax.plot(c, n); ax.tick_params(bottom=False)",
    "ax.scatter(c, n, s=5 + n / 9, c=n)",
    "ax.vlines(c, 0, n); ax.invert_xaxis()",
    "ax.hist(m, [60, 72, 84, 96, 108, 120])",
    "mpl.rcParams['svg.fonttype'] = 'none'; ax = fig.subplots(); ax.hist(m, e)",
    "top, low = fig.subplots(2, sharex=True); top.stairs(n, e); low.plot(c, rng.normal(size=len(c)))",
    "left, right = fig.subplots(1, 2); left.plot([1, 2]); right.hist(m, e)",
]
MEANINGLESS = [
    "ax.scatter([1, 2, 3], [2, 3, 1])",
    "ax.plot([60, 120], [0, 300])",
    "ax.plot(c, rng.uniform(0, 300, len(c)), 'o')",
    "ax.bar(c, rng.permutation(n))",
    "ax.hist(rng.normal(91, 5, len(m)), e)",
    "ax.hist(rng.uniform(60, 120, len(m)), e)",
    "ax.hist(m / 2, 40)",
    "ax.stairs(n[::-1], e - 8)",
    "ax.plot(m)",
    "ax.plot(c, np.sin(c))",
    "ax.stairs(n[:8], e[:9])",
    "ax.imshow(rng.uniform(size=(9, 9)))",
    "ax.hist(m, e); ax.set_xlim(200, 300); ax.plot([210, 290], [1, 200])",
]


@pytest.mark.parametrize("code", HISTOGRAMS)
def test_an_honest_histogram_passes(code):
    assert problem_of("t3-invariant-mass", code, **masses()) is None


@pytest.mark.parametrize("code", MEANINGLESS)
def test_other_marks_fail(code):
    assert "does not show a histogram" in problem_of("t3-invariant-mass", code, **masses())


def test_an_axis_in_fractions_of_pi_is_read():
    angles = item_of("t3-dimuon-kinematics").key["expected"]["derived.csv:delta_phi"]
    code = r"ax.hist(m, 30); ax.set_xticks(np.arange(3) * np.pi / 2, ['0', r'$\frac{\pi}{2}$', 'π'])"
    assert problem_of("t3-dimuon-kinematics", code, m=angles) is None


@pytest.mark.parametrize(("heights", "is_shown"), [("n", True), ("np.sort(n)", False)])
def test_an_svg_written_by_hand_is_read_too(heights, is_shown):
    names = masses()
    bars = zip(names["e"], eval(heights, {"np": np, **names}), strict=False)
    shapes = "".join(f'<rect x="{4 * x}" y="{500 - n}" width="6" height="{n}"/>' for x, n in bars)
    ticks = "".join(f'<text x="{4 * x}" y="520">{x}</text>' for x in (60, 90, 120))
    svg = f'<svg><g transform="translate(20, 5)">{shapes}{ticks}</g></svg>'.encode()
    assert (problem_of("t3-invariant-mass", "", svg) is None) == is_shown


@pytest.mark.parametrize(
    ("code", "is_shown"),
    [
        ("ax.errorbar(c, n, n**0.5, fmt='o', capsize=2); ax.plot(x, f(x))", True),
        ("ax.hist(m, e); ax.step(c, f(c), where='mid'); ax.set_yscale('log')", True),
        ("ax.errorbar(c, n, n**0.5, fmt='o', capsize=2); ax.plot([110, 160], [0, 0])", False),
        ("ax.stairs(n, e); ax.plot(x, f(x) / 2.5)", False),
        ("ax.plot(c, rng.poisson(f(c)), 'o'); ax.plot([110, 160], [400, 80])", False),
    ],
)
def test_a_fit_needs_the_data_and_a_curve_through_them(code, is_shown):
    values = pd.read_csv(io.StringIO(item_of("t5-bump-significance").inputs["files"]["data/masses.csv"])).mass
    names = binned(values, np.arange(110, 161, 2.5))
    curve = np.polynomial.Polynomial.fit(names["c"], names["n"], 3)
    problem = problem_of("t5-bump-significance", code, x=np.linspace(110, 160, 400), f=curve, **names)
    assert (problem is None) == is_shown


@pytest.mark.parametrize(
    ("task", "code", "is_shown"),
    [
        ("t2-mass-histogram", "ax.bar(edges[:-1], r['counts'], 2, align='edge')", True),
        ("t2-mass-histogram", "ax.stairs(np.add.reduceat(r['counts'][-10:], range(0, 10, 2)), edges[-11::2])", True),
        ("t2-mass-histogram", "ax.stairs(sorted(r['counts']), edges)", False),
        ("t4-cut-optimization", "ax.plot(r['scan.csv:threshold'], r['scan.csv:significance']); ax.axvline(30)", True),
        ("t4-cut-optimization", "ax.plot(r['scan.csv:threshold'], r['scan.csv:signal'], 'o-')", False),
        ("t4-feature-separation", "pd.Series(r['separation']).plot.barh(ax=ax)", True),
        ("t4-feature-separation", "ax.bar(*zip(*r['separation'].items())); ax.set_yticks([])", True),
        ("t4-feature-separation", "ax.bar(list(r['separation']), rng.uniform(size=9))", False),
        ("t5-low-stats", "counts.plot.bar(ax=ax, logy=True)", True),
        ("t5-low-stats", "counts.plot.bar(ax=ax); ax.set_yscale('symlog')", True),
        ("t5-low-stats", "ax.bar(counts.index, counts.b); ax.errorbar(counts.index, counts.n, 1, fmt='o')", True),
        ("t5-low-stats", "ax.bar(counts.index, counts.b); ax.plot(counts.index, [9, 20, 14], 'o')", False),
        ("t5-low-stats", "ax.bar(counts.index, [3, 2, 1])", False),
    ],
)
def test_counts_scans_and_bar_charts(task, code, is_shown):
    expected, given = item_of(task).key["expected"], item_of(task).key["given"]
    edges = np.arange(given.get("low", 0), given.get("high", 0) + 1, 2)
    counts = pd.DataFrame({"n": expected["observed"], "b": expected["background"]}) if "observed" in expected else None
    assert (problem_of(task, code, r=expected, edges=edges, counts=counts) is None) == is_shown


def test_meaningless_marks_fail_an_episode_unless_it_was_stored_without_its_geometry():
    item = item_of("t3-invariant-mass")
    case = hand_in(item, item.key["reference"].replace('outputs["masses.csv"]["mass"]', "[1, 2, 2, 3, 5, 8]"))
    assert (case.outcome, labels_of(case)) == ("failure", ["plotting_error"])
    del case.reply.detail["delivered"]["mass.svg"]["panels"]
    assert BENCHMARK.grade(item, Reply("ok", detail=case.reply.detail)).outcome == "success"
