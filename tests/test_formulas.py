"""Answers that are formulas. The equivalences are those of school algebra and of textbooks."""

import json

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from flawline.reading._formulas.equivalence import are_equivalent, checked_key, formula_in
from flawline.reading._formulas.tokens import Unreadable
from flawline.twins.answers import read_answer
from flawline.twins.problems import Problem, Quantity

PENDULUM, BEAM = "2*pi*sqrt(L/g)", "P*L^3/(3*E*I)"


def is_right(reply, key, variables=None):
    key, variables = checked_key(key, variables)
    formula = formula_in(reply, variables)
    return formula is not None and are_equivalent(formula, key, variables)


@pytest.mark.parametrize(
    ("key", "reply"),
    [
        (PENDULUM, "T = 2π√(L/g)"),
        (PENDULUM, r"$T = 2\pi\sqrt{\dfrac{L}{g}}$"),
        (PENDULUM, r"\boxed{2\pi \left(\frac{g}{L}\right)^{-1/2}}"),
        (PENDULUM, "2*math.pi*(L/g)**0.5"),
        (PENDULUM, "6.283*sqrt(L/g)"),
        (PENDULUM, "2π√(L/g) ≈ 6.28√(L/g)"),
        (PENDULUM, "T ≈ 2π√(L/g)"),
        (BEAM, "PL^3/3EI"),
        (BEAM, "PL³/(3EI)"),
        (BEAM, r"\frac13 \frac{PL^{3}}{EI}"),
        ("m*v0^2/2", "1/2 m v_0^2"),
        ("m*v0^2/2", "½mv₀²"),
        ("sqrt(k/m)/(2*pi)", "1/2pi sqrt(k/m)"),
        ("v^2*sin(2*theta)/g", r"\frac{2v^2\sin\theta\cos\theta}{g}"),
        ("cos(2*x)", r"1 - 2\sin^2 x"),
        ("cos(theta)", "sqrt(1-sin(θ)^2)"),
        ("atan(mu_s)", r"\tan^{-1}\mu_{\text{s}}"),
        ("exp(-x)", "cosh(x) - sinh(x)"),
        ("exp(-5000/T)", "1/e^(5000/T)"),
        ("V*e^(-t/(R*C))", "V e^{-t/RC}"),
        ("log(a)/log(10)", r"\log_{10} a"),
        ("ln(x)/ln(b) + log(x)/log(20)", r"\log_b x + \log_{20}(x)"),
        ("x^(1/3)", r"\sqrt[3]{x}"),
        ("abs(a-b)", r"\left|b-a\right|"),
        ("a/sqrt(1-v^2/c^2)", "a*c/sqrt(c^2-v^2)"),
        ("F*sqrt(3)/2", "F cos(30°)"),
        ("20.19*E/L^2", "4.4934^2*E/L^2"),
        ("sqrt(2)/2", "1/sqrt(2)"),
        ("0", "sin(pi/2) - 1"),
        ("rho*nu*tau", "\rho \nu \tau"),
    ],
)
def test_an_equivalent_formula_is_right(key, reply):
    assert is_right(reply, key)


@pytest.mark.parametrize(
    ("key", "reply"),
    [
        ("a-b", "a+b"),
        ("a-b", "b-a"),
        ("a-b", "abs(a-b)"),
        ("3-x", "abs(x-3)"),
        ("M/m", "m/M"),
        ("cos(x)", "sqrt(1-sin(x)^2)"),
        ("sin(theta)", "theta"),
        ("x+1000000", "2*x+1000000"),
        ("1e-30*x", "2e-30*x"),
        ("m*v^2", "m*v2"),
        ("x", "1.01*x"),
        ("x", "(1.001 - 1.0010)*1e9"),
        (PENDULUM, "6.3*sqrt(L/g)"),
        (PENDULUM, "6.25*sqrt(L/g)"),
        (PENDULUM, "2*pi*sqrt(l/g)"),
        (PENDULUM, "±2*pi*sqrt(L/g)"),
        (PENDULUM, "sqrt(L/g) or 2*pi*sqrt(L/g)"),
        (PENDULUM, "T = sqrt(L/g) or T = 2*pi*sqrt(L/g)"),
        (PENDULUM, "T = sqrt(L/g), T = 2*pi*sqrt(L/g)"),
        (PENDULUM, "T <= 2*pi*sqrt(L/g)"),
        (PENDULUM, "T != 2*pi*sqrt(L/g)"),
        (PENDULUM, "sqrt(-L)"),
        (PENDULUM, "9^9^9^9"),
        (PENDULUM, "(" * 240 + "L" + ")" * 240),
        (PENDULUM, "sqrt " * 99 + "L"),
        (PENDULUM, "__import__('os').getcwd()"),
        (BEAM, "P*L^3/3*E*I"),
    ],
)
def test_another_formula_is_wrong(key, reply):
    assert not is_right(reply, key)


def test_listed_variables_may_have_long_names():
    assert is_right("P*L^3/(3*E*I)", "P*L^3/(3*EI)", ["P", "L", "EI"])
    assert not is_right("P*L^3/(3*E)", "P*L^3/(3*EI)", ["P", "L", "EI"])
    assert is_right(r"\alpha\,\Delta T", "alpha*Delta_T", ["alpha", "Delta_T"])
    assert is_right("e^2/mass", "e*e/mass", ["e", "mass"])


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("mgh", "one variable or several"),
        ("P*L^3/3E", "under the slash"),
        ("e^2/r", "Euler"),
        ("1-1/e", "Euler"),
        ("sqrt(x", "not closed"),
        ("sqrt(-x)", "never real"),
        ("x +", "ends too early"),
    ],
)
def test_a_key_that_is_not_clear_is_refused(key, message):
    with pytest.raises(Unreadable, match=message):
        checked_key(key, None)


def test_a_formula_that_cannot_be_read_was_still_offered():
    problem = Problem(statement="?", quantities=(Quantity(name="q", variables=("N", "A")),))

    def reading(value):
        return read_answer(json.dumps({"status": "solved", "answers": {"q": value}}), problem).readings["q"]

    assert (reading("N/A").value, reading("N/B").value, reading("N/B").is_withheld) == ("N/A", None, False)
    assert reading(None).is_withheld and reading("cannot be determined").is_withheld


_SYMBOLS = sympy.symbols("a m_1 theta", positive=True)
_EXPRESSIONS = st.recursive(
    st.sampled_from([*_SYMBOLS, sympy.Integer(2), sympy.Rational(3, 7), sympy.pi]),
    lambda inner: st.one_of(
        st.builds(lambda x, y: x + y, inner, inner),
        st.builds(lambda x, y: x * y, inner, inner),
        st.builds(lambda x, y: x / y, inner, inner),
        st.builds(lambda x, f: f(x), inner, st.sampled_from([sympy.sqrt, sympy.atan, lambda x: x**2])),
    ),
    max_leaves=6,
)


@given(_EXPRESSIONS)
def test_what_sympy_rearranges_and_prints_is_equivalent(expression):
    variables = [symbol.name for symbol in _SYMBOLS]
    assert is_right(sympy.latex(sympy.expand(expression)), str(expression), variables)
    assert not is_right(sympy.latex(expression * sympy.Rational(101, 100)), str(expression), variables)


@given(st.lists(st.sampled_from([*"xy2.^/*+-()[]{}|_=≈° ", "\\frac", "sqrt", "sin", "e", "θ"]), max_size=15))
def test_no_text_breaks_the_reader(parts):
    assert not is_right("".join(parts), "x^y + 17*y")
