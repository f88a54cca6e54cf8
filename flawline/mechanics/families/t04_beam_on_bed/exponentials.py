"""Method A: the infinite-beam solution plus four decaying exponentials, on a contact zone found by bracketing."""

import cmath
from collections.abc import Callable

import numpy as np
from scipy.optimize import brentq, minimize_scalar

from flawline.mechanics.families.t04_beam_on_bed.beam import BeddedBeam, answers_of, solution_of
from flawline.mechanics.family import Answers, OutOfScope, Solution


class _Zone:
    """The deflection of the beam between `left` and `right`, bonded to the bed and free of load at both edges."""

    def __init__(self, beam: BeddedBeam, left: float, right: float) -> None:
        self.beam, self.left, self.right = beam, left, right
        self._root = beam.wavenumber * complex(-1, 1)
        self._loads = [(at, force * beam.wavenumber / (2 * beam.bed_stiffness)) for at, force in beam.loads]
        conditions = [(edge, order) for edge in (left, right) for order in (2, 3)]
        self._weights = np.linalg.solve(
            [self._exponentials(*condition) for condition in conditions],
            [-self._infinite_beam(*condition) for condition in conditions],
        )

    def w(self, x: float, order: int = 0) -> float:
        """The deflection, or its derivative of that order."""
        return self._infinite_beam(x, order) + float(self._weights @ self._exponentials(x, order))

    def _infinite_beam(self, x: float, order: int) -> float:
        """ΣPβ/2k · e^(−βd)(cos βd + sin βd), d being the distance from each load."""
        return sum(
            amplitude
            * ((1 - 1j) * (self._root if x > at else -self._root) ** order * cmath.exp(self._root * abs(x - at))).real
            for at, amplitude in self._loads
        )

    def _exponentials(self, x: float, order: int) -> list[float]:
        from_left = self._root**order * cmath.exp(self._root * (x - self.left))
        from_right = (-self._root) ** order * cmath.exp(self._root * (self.right - x))
        return [from_left.real, from_left.imag, from_right.real, from_right.imag]

    def ends(self) -> tuple[float, float]:
        """Lifted overhangs stay straight."""
        return (
            self.w(self.left) - self.left * self.w(self.left, 1),
            self.w(self.right) + (self.beam.length_m - self.right) * self.w(self.right, 1),
        )

    def samples(self) -> tuple[np.ndarray, np.ndarray]:
        places = np.linspace(self.left, self.right, 81)
        return places, np.array([self.w(x) for x in places])

    def deepest(self) -> float:
        places, deflections = self.samples()
        peak = int(np.argmax(deflections))
        bounds = places[max(peak - 1, 0)], places[min(peak + 1, len(places) - 1)]
        return float(max(deflections[peak], -minimize_scalar(lambda x: -self.w(x), bounds=bounds).fun))

    def greatest_sagging(self) -> float:
        return max(-self.beam.stiffness * self.w(at, 2) for at, _ in self.beam.loads)


def _contact_zone(beam: BeddedBeam) -> _Zone:
    (first_load, _), (last_load, _) = beam.loads
    step = 0.25 / beam.wavenumber

    def zone_from(left: float) -> _Zone:
        right = _edge(lambda x: _Zone(beam, left, x).w(x), last_load, beam.length_m, step)
        return _Zone(beam, left, right)

    return zone_from(_edge(lambda x: zone_from(x).w(x), first_load, 0.0, step))


def deflected_shape(beam: BeddedBeam) -> tuple[np.ndarray, np.ndarray]:
    """Places along the whole beam, and the deflection at each."""
    zone = _contact_zone(beam)
    (places, deflections), (left, right) = zone.samples(), zone.ends()
    return np.array([0, *places, beam.length_m]), np.array([left, *deflections, right])


def solve(beam: BeddedBeam) -> Solution:
    zone = _contact_zone(beam)
    deepest = zone.deepest()
    if zone.samples()[1].min() < -1e-8 * deepest:
        raise OutOfScope("the beam lifts between the loads or under one, so that contact is not one zone around both")
    return solution_of(beam, zone.ends(), zone.right - zone.left, deepest, zone.greatest_sagging())


def bonded(beam: BeddedBeam) -> Answers:
    """The textbook solution, for a bed that also pulls."""
    zone = _Zone(beam, 0.0, beam.length_m)
    return answers_of(beam, zone.ends(), beam.length_m, zone.deepest(), zone.greatest_sagging())


def _edge(deflection_at_edge: Callable[[float], float], load: float, end: float, step: float) -> float:
    """The first place, going from a load to the beam's end, where a zone that stops there has w = 0."""
    places = np.linspace(load + (end - load) * 1e-2, end, int(abs(end - load) / step) + 2)
    for index, x in enumerate(places):
        if deflection_at_edge(x) <= 0:
            return float(brentq(deflection_at_edge, places[index - 1], x, xtol=1e-12) if index else x)
    return end
