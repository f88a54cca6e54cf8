"""F11: an inextensible cable hangs between supports at different heights."""

import math
from random import Random

import numpy as np
from scipy.optimize import root

from flawline.mechanics.family import Inputs, OutOfScope, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, between, positive, signed
from flawline.mechanics.worked.steps import RATIO, Require, Slip, Step

_LINKS = 6000


class Cable(Inputs, frozen=True):
    span_m: float = positive("S")
    rise_m: float = signed("h", ge=0)
    weight_n_per_m: float = positive("w")
    length_m: float = positive("L")


class HangingCable(WorkedFamily[Cable]):
    name = "F11"
    title = "Hanging cable"
    inputs = Cable
    defect_type = "physically_impossible"
    flaw_words = ("chord", "too short", "shorter", "straight", "distance")
    text = (
        "A perfectly flexible, inextensible cable hangs at rest under its own weight between two fixed supports. They "
        "are S = {S} m apart horizontally, and the right one is h = {h} m higher than the left.\n"
        "The cable weighs w = {w} N per metre of its length.\n"
        "Its length between the supports is L = {L} m."
    )
    lines = (
        Step("chord", "the distance between the supports", "sqrt(S^2 + h^2)", "m"),
        Step(RATIO, "that distance over the cable's length", "chord/L"),
        Step(
            "r",
            "the length of the equivalent level cable over the span",
            "sqrt(L^2 - h^2)/S",
            slips=(Slip("level_supports", "shortcut", "L/S"), Slip("height_added", "sign", "sqrt(L^2 + h^2)/S")),
        ),
        Step(
            "z",
            "half the span over the catenary's parameter",
            "sinh(z)/z - r",
            slips=(Slip("parabola", "shortcut", "1 + z^2/6 - r"),),
            between=("1e-9", "24"),
        ),
        Step("c", "the catenary's parameter", "S/(2*z)", "m", slips=(Slip("whole_span", "formula", "S/z"),)),
        Step("H", "the horizontal component of the tension", "w*c", "N", "horizontal_tension_n"),
        Step(
            "x0",
            "the horizontal distance from the left support to the lowest point",
            "S/2 - c*atanh(h/L)",
            "m",
            "lowest_point_m",
            (
                Slip("lowest_at_midspan", "shortcut", "S/2"),
                Slip("shifted_to_higher_support", "sign", "S/2 + c*atanh(h/L)"),
            ),
        ),
        Require("x0", "the cable rises all the way from its lower support"),
        Step("d", "the depth of the lowest point below the left support", "c*(cosh(x0/c) - 1)", "m", "dip_m"),
        Step(
            "T",
            "the greatest tension",
            "H + w*(d + h)",
            "N",
            "greatest_tension_n",
            (Slip("lower_support", "formula", "H + w*d"),),
        ),
    )
    premise = Premise(
        "length_m",
        "chord/ratio",
        "The supports are {chord} m apart in a straight line, so an inextensible cable of {L} m cannot reach between "
        "them.",
        valid=(0.76, 0.94),
        flawed=(1.055, 1.075),
        margin=1.05,
    )
    other_readings = (OtherReading("mass per metre", "N per metre", {"weight_n_per_m": 9.81}),)

    def draw_data(self, random: Random) -> Cable:
        span = random.randint(20, 78)
        return Cable(
            span_m=span,
            rise_m=round(span * random.uniform(0.42, 0.75)),
            weight_n_per_m=between(random, 8, 60, 2),
            length_m=1,
        )

    def method_b(self, given: Cable) -> Solution:
        """A chain of rigid links, each along the force at its middle, is shot from the left support to the right."""
        link, target = given.length_m / _LINKS, np.array([given.span_m, given.rise_m])
        weights = given.weight_n_per_m * link * (np.arange(_LINKS) + 0.5)

        def chain(horizontal: float, vertical: np.ndarray) -> np.ndarray:
            forces = np.array([np.full(_LINKS, horizontal), vertical])
            return np.cumsum(link * forces / np.hypot(*forces), axis=1)

        taut = chain(given.span_m, np.full(_LINKS, given.rise_m))
        ratio = given.span_m / taut[0, -1]
        if ratio > 1:
            return self.conclude(ratio)
        whole = given.weight_n_per_m * given.length_m
        found = root(
            lambda x: chain(whole * math.exp(x[0]), weights - whole * x[1])[:, -1] - target, [-0.7, 0.3], tol=1e-11
        )
        if not np.abs(found.fun).max() < 1e-8 * given.length_m:
            raise OutOfScope("the chain did not reach the far support")
        horizontal, left = whole * math.exp(found.x[0]), whole * found.x[1]
        nodes = chain(horizontal, weights - left)
        lowest = [np.interp(left / whole * _LINKS, np.arange(1, _LINKS + 1), along) for along in nodes]
        answers = {
            "horizontal_tension_n": horizontal,
            "lowest_point_m": lowest[0],
            "dip_m": -lowest[1],
            "greatest_tension_n": math.hypot(horizontal, whole - left),
        }
        return self.conclude(ratio, answers)
