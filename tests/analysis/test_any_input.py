"""No summary, result, table, script or figure crashes the grader. perf/analysis_hostile.py times large ones."""

import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flawline.analysis.benchmark import BENCHMARK
from flawline.analysis.drawings import read_drawing
from flawline.digests import canonical_json
from flawline.records import Case, Reply
from tests.support.episodes import hand_in, item_of

TASKS = ["t2-mass-histogram", "t4-cut-optimization", "t5-low-stats", "t5-bump-fit"]
QUICK = settings(max_examples=25, derandomize=True, deadline=None, database=None)
NUMBERS = ["0", "-1", "2.5", "91", "1e308", "1e-320", "1e999", "9" * 400, "0." + "0" * 400 + "1", "nan", "٣", "²"]
WORDS = ["σ", " sigma", "%", "Z = ", " ", ",", "\n", "e", "× 10^", "we claim a discovery", "not", "\\ud835", "(", "\0"]
TEXT = st.text() | st.lists(st.sampled_from(NUMBERS + WORDS), max_size=30).map("".join)
LEAF = st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from([0, 1e308, -1e308, 5e-324, "\ud835"])
NAMES = st.sampled_from(["low", "high", "tail", "\ud835"])
VALUE = st.recursive(LEAF, lambda inner: st.lists(inner, max_size=12) | st.dictionaries(NAMES, inner), max_leaves=15)
NUMBER = st.sampled_from(NUMBERS) | st.integers(0, 400).map(str)
SHAPE = st.one_of(
    st.lists(NUMBER | st.sampled_from("MLHVCzml"), max_size=40).map(lambda parts: f'<path d="M {" ".join(parts)}"/>'),
    st.tuples(*[NUMBER] * 4).map(lambda at: '<rect x="{}" y="{}" width="{}" height="{}"/>'.format(*at)),
    st.tuples(*[NUMBER] * 3).map(lambda at: '<text x="{}" y="0" transform="scale({})">{}</text>'.format(*at)),
    st.tuples(NUMBER, NUMBER).map(lambda at: '<use href="#a" id="a" x="{}" y="{}"/>'.format(*at)),
)


@cache
def right_episode(task):
    return hand_in(item_of(task), item_of(task).key["reference"]).reply.detail


def assert_graded(task, files, summary=""):
    detail = right_episode(task) | {"summary": summary, "delivered": right_episode(task)["delivered"] | files}
    item, reply = item_of(task), Reply("ok", detail=json.loads(canonical_json(detail)))
    grade = BENCHMARK.grade(item, reply)
    assert grade.outcome == ("failure" if grade.detail["labels"] else "success")
    json.dumps(grade.detail, ensure_ascii=False, allow_nan=False).encode()
    BENCHMARK.view(Case(item, reply, grade))


@pytest.mark.parametrize("task", TASKS)
@QUICK
@given(data=st.data(), summary=TEXT)
def test_any_result_with_any_summary(task, data, summary):
    result = json.loads(right_episode(task)["delivered"]["result.json"])
    result |= data.draw(st.dictionaries(st.sampled_from(sorted(result)), VALUE))
    assert_graded(task, {"result.json": json.dumps(result)}, f"{summary} We claim a discovery at 4 sigma.")


@QUICK
@given(name=st.sampled_from(["result.json", "scan.csv", "solution.py"]), text=TEXT, cells=st.lists(NUMBER))
def test_any_text_as_a_file(name, text, cells):
    table = "threshold,significance\n" + "".join(f"{cell},{cell}\n" for cell in cells)
    assert_graded("t4-cut-optimization", {"scan.csv": table} | {name: text}, text)


@pytest.mark.parametrize("task", TASKS)
@QUICK
@given(shapes=st.lists(SHAPE, min_size=4, max_size=20), junk=st.binary(max_size=30))
def test_any_figure(task, shapes, junk):
    figure = item_of(task).inputs["figure"]
    titles = "".join(f"<text>{title}</text>" for title in (*figure["axis_titles"], *figure["legend"]))
    for svg in f"<svg>{titles}{''.join(shapes)}</svg>".encode(), junk:
        assert_graded(task, {figure["file"]: read_drawing(svg).model_dump(mode="json")})
