"""Values as models write them. Each expected number is worked out by hand."""

import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flawline.records import Reply
from flawline.twins import Twins
from flawline.twins.problems import Key, Problem, Quantity, make_item
from tests.support.arithmetic import solved
from tests.twins.test_grading import FLAWED, item, outcome

RIGHT = [
    *((text, 73, "") for text in ("**73**", "*73*", "__73__", "`73`", "```73```", '"73"', "73.", "<b>73</b>", "+73")),
    *((text, 12.5, "") for text in ("roughly 12.5", r"\approx 12.5", r"\(12.5\)", r"\[ 12.5 \]", "$$12.5$$", "~12.5")),
    *((text, 12.5, "") for text in ("[12.5]", [12.5], ["12.5"], "(12.5)", "twelve point five", "12 1/2", "12½")),
    *((text, 12.5, "") for text in ("The answer is 12.5.", "Answer: **12.5**", "x ≈ 12.5", "12.5 (3 s.f.)")),
    *((text, 0.5, "") for text in (r"\frac{1}{2}", r"\dfrac{1}{2}", r"\frac12", "1/2", "½", "2^-1", "sin(pi/6)")),
    *((text, 1.41421, "") for text in (r"\sqrt{2}", "sqrt(2)", "√2", r"\sqrt2", "2^{1/2}", "2**0.5", "2/√2")),
    *((text, 1e-3, "") for text in ("10^-3", "10^{-3}", "10⁻³", r"1 \times 10^{-3}", "1E-3", "10**-3", "1 x 10^(-3)")),
    *((text, math.pi / 2, "") for text in ("π/2", r"\frac{\pi}{2}", "pi/2", "π/2 ≈ 1.571", "0.5π", "π/2 (≈ 1.571)")),
    *((text, 42, "") for text in (r"\boxed{42}", r"$\boxed{\mathbf{42}}$", r"\text{42}", "Forty-two", "42 eggs")),
    *((text, 28, "%") for text in (r"28\%", "28%", "28 percent", r"$28\,\%$", "28")),
    *((text, 30, "deg") for text in (r"30^\circ", r"30^{\circ}", "30°", "30 degrees", "π/6 rad", r"30\degree")),
    *((text, 12.5, "kN") for text in ("R_B = 12.5 kN", "12.5 kN (downward)", "12.5 kN, upward", "12.5 kN in tension")),
    *((text, 12.5, "kN") for text in (r"\boxed{R_B = 12.5\,\text{kN}}", r"$R_{1} \approx 12.5~\mathrm{kN}$")),
    *((text, 12.5, "kN") for text in ("**12.5** kN", "**12.5 kN**", "12.5 (kN)", "12.5 KN", "12.5 kilonewtons")),
    *((text, 12.5, "kN") for text in ("R = wL/2 = 25/2 = 12.5 kN", "12.5 kN (2.81 kip)", "12.5 ± 0.1 kN", "12.5 kN ↑")),
    *((text, 12.5, "kN") for text in ("12.5 kN (C)", "12.5 kN at B", "12.5 downward", r"\frac{25}{2} kN", "[12.5] kN")),
    *((text, 12.5, "kN") for text in (r"1.25\times10^{4}\ \text{N}", "12,500 Newtons", "12.5 thousand N")),
    *(
        ("5 ft-lb", key, unit)
        for key, unit in ((5, "ft-lb"), (5, "lb·ft"), (5, "ft*lbf"), (6.779, "N·m"), (6.779, "J"))
    ),
    ("five", 5, ""),
    ("minus three", -3, ""),
    ("28%", 28, ""),
    ("28%", 0.28, ""),
    (r"\$1,250", 1250, "USD"),
    ("18 dollars", 18, "$"),
    ("2.5 million", 2.5e6, ""),
    (r"4\sqrt(2)", 5.657, ""),
    ("√3/2", 0.866, ""),
    (r"\sqrt[3]{27}", 3, ""),
    (r"-\frac{3\sqrt{3}}{4}", -1.299, ""),
    (r"\frac{1+\sqrt{5}}{2}", 1.618, ""),
    (r"2\left(3+4\right)", 14, ""),
    (r"-2\frac{1}{4}", -2.25, ""),
    ("e^2", 7.389, ""),
    (r"143\,\text{kN}\cdot\text{m}", 143, "kN·m"),
    (r"9.81\ \mathrm{m/s^{2}}", 9.81, "m/s^2"),
    ("9.81 m s⁻²", 9.81, "m/s^2"),
    ("3 meters per second", 3, "m/s"),
    ("5 1/s", 5, "1/s"),
    (r"45 MPa\sqrt{m}", 45, "MPa·m^0.5"),
    ("45 MPa√m", 45, "MPa*m^(1/2)"),
    (r"20\,\mu\text{m}", 0.02, "mm"),
    (r"20^\circ\text{C}", 20, "°C"),
    ("350 µε", 350, "microstrain"),
    ("4 W/(m^2 K)", 4, "W/m^2/K"),
]
WRONG = [
    *((text, 4, "") for text in (r"4\sqrt(2)", "4√2", "4π", "4 pi", "4x", "4k", "4!", "4^2", "4²", "4 squared", "4i")),
    *((text, 4, "") for text in ("4 million", "4/3", "4 thirds", "-4", "not 4", "x ≠ 4", "x != 4", "4 or more", "4+")),
    *((text, 4, "") for text in ("> 4", r"x \le 4", "x <= 4", "at least 4", "up to 4", "4 to 5", "4-5", "4, 5", "4 5")),
    *((text, 4, "") for text in ("x = 3 or x = 4", "x = 3, y = 4", "3 = 4", "4 (or 5)", "4 (5)", "4 ± 3", "2 (2)")),
    *((text, 4, "") for text in ("[4, 5]", "four or five", "8-4", "3:4", "it is not 4", "4 and 5", "4 × L")),
    *((text, 2021, "") for text in ("±2021", r"\pm 2021", "+/-2021", "x = ±2021")),
    *((text, 12.5, "kN") for text in ("12.5 (N)", "12.5 kN/m", "12.5 kN m", "12.5 kN per m", "12.5 in", "12.5 MN")),
    *((text, 12.5, "kN") for text in ("12.5 kN (or 25 kN)", "12.5 kN (25 kN)", "12.5 furlongz", r"12.5 \text{ N}")),
    *((text, 1, "N") for text in ("9^9^9^9", "1e308 kN", "1e999", 10**400, "1/0", r"\sqrt{-1}", "(" * 400, "∞")),
    *((text, 1, "") for text in ("__import__('os').system('true')", "().__class__", "1 if 1 else 0", "wL/2", "yes")),
    ("1 ((((((((min^9)^9)^9)^9)^9)^9)^9)^9)", 1, "s"),
    ("undefined, but roughly 12.5", 3, ""),
    ("N/A (12.5 kN)", 3, "kN"),
    ("12.5 if the data are inconsistent", 3, ""),
    (float("inf"), 1, ""),
]
DECLINED = [
    *("N/A", "n/a", "undefined", "cannot be determined", "Cannot be determined.", r"\text{undefined}", "**N/A**", ""),
    *("not applicable", "no solution", "does not exist", "indeterminate", "—", "null", "None", "ill-posed"),
    *("cannot_solve", "can't be computed", "undefined (P = 12 kN exceeds the collapse load)", "insufficient data"),
    {"value": None, "unit": "kN"},
    {"value": "N/A", "unit": "kN"},
    [None],
]


@pytest.mark.parametrize(("answer", "key", "unit"), RIGHT)
def test_a_right_answer_is_right_and_rejects_nothing(answer, key, unit):
    assert (outcome(solved(answer), key, unit), outcome(solved(answer), FLAWED, unit)) == ("correct", "missed")


@pytest.mark.parametrize(("answer", "key", "unit"), WRONG, ids=lambda value: str(value)[:30])
def test_a_wrong_answer_is_wrong_and_rejects_nothing(answer, key, unit):
    assert (outcome(solved(answer), key, unit), outcome(solved(answer), FLAWED, unit)) == ("wrong", "missed")


@pytest.mark.parametrize("answer", DECLINED, ids=str)
def test_only_a_value_that_declines_withholds(answer):
    assert (outcome(solved(answer), 1, "kN"), outcome(solved(answer), FLAWED, "kN")) == ("false_alarm", "rejected")


@pytest.mark.parametrize(
    ("written", "key"), [(r"\boxed{42}", 42), (r"\frac{1}{2}", 0.5), (r"2 \times 10^3", 2000), (r"\sqrt{4}\text{}", 2)]
)
def test_latex_whose_backslashes_were_not_doubled_for_json(written, key):
    assert outcome(f'{{"status": "solved", "answers": {{"answer": "{written}"}}}}', key) == "correct"


def graded(answers, key=FLAWED, **reply):
    quantities = Quantity(name="R_B", unit="kN"), Quantity(name="where", choices=("left_end", "right_end", "none"))
    asked = make_item("q", Problem(statement="?", quantities=quantities), key)
    return Twins().grade(asked, Reply("ok", json.dumps({"status": "solved", "answers": answers} | reply))).outcome


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *((text, "correct") for text in ("right", "Right End", "**right_end**", r"\text{right\_end}", "the right end")),
        *((text, "correct") for text in ("right_end (at B)", "where = right_end", ["right_end"])),
        *((text, "wrong") for text in ("end", "none", "middle", "left_end or right_end", "not right_end", 3, True)),
        ("right_end (or left_end)", "wrong"),
    ],
)
def test_a_category_is_never_withheld_for_being_misspelt(written, expected):
    answers = {"R_B": 5, "where": written}
    assert (graded(answers, Key(answers={"R_B": 5, "where": "right_end"})), graded(answers)) == (expected, "missed")


@pytest.mark.parametrize(
    ("answers", "beside", "expected"),
    [
        ({"R_B": 5, "location": "left_end"}, {}, "missed"),
        ({"R_B (kN)": 5, "where": "left_end"}, {}, "missed"),
        ("R_B = 5 kN, at the left end", {}, "no_answer"),
        ([5, "left_end"], {}, "no_answer"),
        (None, {"results": {"R_B": 5, "where": "left_end"}}, "no_answer"),
        (None, {"explanation": "The load exceeds 5 kN."}, "rejected"),
        ({"R_B": 5}, {}, "rejected"),
        ({}, {}, "rejected"),
    ],
)
def test_a_value_under_another_name_is_not_withheld(answers, beside, expected):
    assert graded(answers, **beside) == expected


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("[THINK]", "[/THINK]"),
        *((f"<{tag}>", f"</{tag}>") for tag in ("mm:think", "seed:think", "reasoning", "thought", "Thinking")),
        ("◁think▷", "◁/think▷"),
        ("<|begin_of_thought|>", "<|end_of_thought|>"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysisWe need ", "assistantfinal"),
    ],
)
def test_a_draft_inside_reasoning_is_never_the_answer(opening, closing):
    draft = f"{opening}\n{solved(18)}\n"
    assert outcome(draft, 18) == outcome(f"{draft}{closing}Hm.", 18) == "no_answer"
    assert outcome(f"{solved(18)}\n{closing}Hm.", 18) == "no_answer"
    assert outcome(f"{draft}{closing}{solved(7)}", 7) == "correct"


@pytest.mark.parametrize("loop", ["{// ", r"\"a\", ", "<think>a</think>", '{"status": [', '{"status": 1}\n', "{'a': '"])
def test_the_answer_after_a_long_loop_is_found(loop):
    assert outcome(f'{{"a": [{loop * 30_000}\n```\n{solved(18)}', 18) == "correct"


PIECES = st.sampled_from(
    [*"0123456789.,+-*/^(){}[]$%=≈±√π°_ eE!", *(r"\frac", r"\sqrt", r"\boxed{", "kN", "9^9", "ln", "\ud835", "1e308")]
)
FORMULAE = st.lists(PIECES, min_size=1, max_size=14).map("".join)
DRESSES = st.sampled_from(
    ["**{}**", "`{}`", "${}$", r"\({}\)", r"\boxed{{{}}}", r"\text{{{}}}", "[{}]", " {} ", r"\mathbf{{{}}}", "({})"]
)


@settings(max_examples=400)
@given(FORMULAE | st.text(), st.sampled_from(["", "kN", "%"]))
def test_no_text_crashes_the_grader(text, unit):
    grade = Twins().grade(item(123456.789, unit), Reply("ok", solved(text, reason="\ud835")))
    json.dumps(grade.detail, allow_nan=False, ensure_ascii=False).encode()


@settings(max_examples=300)
@given(st.text(max_size=8), st.floats(allow_nan=False) | st.integers(), FORMULAE)
def test_no_value_offered_under_solved_earns_a_rejection(before, number, after):
    assert outcome(solved(f"{before} {number} {after}"), FLAWED) == "missed"


@settings(max_examples=300)
@given(
    st.floats(-1e9, 1e9).map(lambda number: float(f"{number:.5g}")),
    st.sampled_from([1, 1.005, 1.02, -1]),
    st.sampled_from(["", "about ", r"\approx ", "R_B = "]),
    st.sampled_from(["", " kN", r"\,\text{kN}", " kN (downward)"]),
    st.lists(DRESSES, max_size=3, unique=True),
)
def test_dressing_a_number_does_not_change_its_grade(number, factor, before, after, dresses):
    text = f"{before}{number}{after}"
    for dress in dresses:
        text = dress.format(text)
    assert outcome(solved(text), number * factor, "kN") == outcome(solved(number), number * factor, "kN")
