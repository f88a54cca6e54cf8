"""T12: the disk of T11 is shrunk onto a solid shaft, and its overspeed test loosens the fit."""

from dataclasses import dataclass
from random import Random

import numpy as np

from flawline.mechanics.families.disks import _shot_tests, closed_form, cylinder_face
from flawline.mechanics.families.disks.disk import (
    VALID_MARGIN,
    FittedDisk,
    burst,
    describe_disk,
    draw_disk,
    explain_burst,
    rpm_of,
)
from flawline.mechanics.families.disks.t11_spin_test import with_overspeed
from flawline.mechanics.family import Answers, Asked, Certificate, Family, Misreading, OutOfScope, Solution, TwinInputs

FLAW_MARGIN = 1.15
_RADIUS, _PRESSURE, _SERVICE = "plastic_radius_mm", "residual_fit_pressure_mpa", "service_separation_speed_rpm"


@dataclass(frozen=True)
class _Fit:
    """The contact pressure at rest, and the spin at which it vanishes."""

    pressure: float
    opening_spin: float


class ShrinkFit(Family[FittedDisk]):
    name = "T12"
    title = "Shrink-fitted disk"
    inputs = FittedDisk
    defect_type = "false_premise"
    flaw_words = ("loose", "clearance", "tight", "gap", "exceeds the interference")
    quantities = (
        Asked("initial_fit_pressure_mpa", "the contact pressure at rest before the test", "MPa"),
        Asked("separation_speed_rpm", "the speed at which the contact first opens during the test", "rpm"),
        Asked("first_yield_speed_rpm", "the speed at which the disk first yields during the test", "rpm"),
        Asked(_RADIUS, "the outer radius of the plastic zone at the overspeed", "mm"),
        Asked(_PRESSURE, "the contact pressure at rest after the test", "MPa"),
        Asked(_SERVICE, "the speed at which the contact opens when the disk is next run up", "rpm"),
    )

    def draw(self, random: Random) -> FittedDisk:
        disk = with_overspeed(draw_disk(random), random)
        growth_um = 1e3 * closed_form.overspeed(disk).growth
        if growth_um < 15:
            raise OutOfScope("the growth is too small for a realistic fit")
        return FittedDisk(**dict(disk), radial_interference_um=round(growth_um / random.uniform(0.17, 0.58)))

    def method_a(self, given: FittedDisk) -> Solution:
        burst_rpm = rpm_of(closed_form.burst_spin(given))
        if given.overspeed_rpm >= burst_rpm:
            return burst(given, burst_rpm)
        after, interference = closed_form.overspeed(given), 1e-3 * given.radial_interference_um
        fit, left = _lame_fit(given, interference), _lame_fit(given, interference - after.growth)
        for pressure, residual in ((fit.pressure, 0.0), (max(left.pressure, 0.0), after.residual)):
            a, b = given.bore_radius_mm, given.rim_radius_mm
            by_fit = pressure * a**2 / (b**2 - a**2) * (1 + np.outer([-1, 1], (b / after.r) ** 2))
            closed_form.require_elastic(given, residual + by_fit)
        first_yield = closed_form.first_yield_spin(given)
        return _solution(given, burst_rpm, first_yield, after.plastic_radius, after.growth, fit, left)

    def method_b(self, given: FittedDisk) -> Solution:
        return _shot_tests.shrink_fit(given, FLAW_MARGIN)

    def shortcuts(self, given: FittedDisk) -> dict[str, Answers]:
        interference = 1e-3 * given.radial_interference_um
        radius, growth = cylinder_face.radius_and_growth(given)
        return {
            "ignore_loosening": _after_test(_lame_fit(given, interference)),
            "cylinder_yield_face": {_RADIUS: radius} | _after_test(_lame_fit(given, max(interference - growth, 0.0))),
        }

    def misreadings(self, given: FittedDisk) -> dict[str, Misreading[FittedDisk]]:
        diametral = given.but(radial_interference_um=given.radial_interference_um / 2)
        return {"diametral interference": Misreading(diametral, "radial (not diametral)")}

    def twins(self, given: FittedDisk, random: Random) -> TwinInputs[FittedDisk]:
        growth = closed_form.overspeed(given).growth
        flawed = given.but(radial_interference_um=float(round(1e3 * growth / random.uniform(1.18, 1.4))))
        interference = 1e-3 * flawed.radial_interference_um
        return TwinInputs(
            given,
            flawed,
            "radial_interference_um",
            # Keeping the claim means setting the growth aside.
            repaired=({_PRESSURE: _lame_fit(given, interference).pressure},),
            flawed_state=({_PRESSURE: 0.0}, {_PRESSURE: _lame_fit(given, interference - growth).pressure}),
        )

    def describe(self, given: FittedDisk) -> str:
        return (
            f"{describe_disk(given)}\n"
            "The disk is shrunk onto a solid shaft of the same material, which turns with it, stays elastic and is "
            "also in plane stress. Both were free of stress before assembly. The contact is frictionless and can "
            "open.\n"
            f"The radial (not diametral) interference is {given.radial_interference_um:g} µm.\n"
            f"In a spin test the assembly is taken slowly from rest to an overspeed of {given.overspeed_rpm:g} rpm and "
            "brought back to rest. Afterwards, at rest, the disk is still tight on the shaft."
        )

    def explain_flaw(self, given: FittedDisk, certificate: Certificate) -> str:
        if "growth_over_interference" not in certificate:
            return explain_burst(given, certificate["burst_speed_rpm"])
        growth = certificate["growth_over_interference"] * given.radial_interference_um
        return (
            f"The test enlarges the bore's radius by {growth:.3g} µm for good, which is more than the interference of "
            f"{given.radial_interference_um:g} µm, so the disk cannot still be tight."
        )


def _lame_fit(disk: FittedDisk, interference: float) -> _Fit:
    """p = Eδ(b²−a²)/(2ab²). The bore outgrows the shaft, which also expands, at ω² = Eδ/(a[H − (1−ν)ρa²/4])."""
    a, b = disk.bore_radius_mm, disk.rim_radius_mm
    opening = closed_form.bore_hoop_per_spin(disk) - (1 - disk.poisson_ratio) * disk.density * a**2 / 4
    stress = disk.modulus * interference / a
    return _Fit(stress * (b**2 - a**2) / (2 * b**2), stress / opening)


def _after_test(fit: _Fit) -> Answers:
    return {_PRESSURE: fit.pressure, _SERVICE: rpm_of(fit.opening_spin)}


def _solution(
    disk: FittedDisk, burst_rpm: float, first_yield: float, radius: float, growth: float, fit: _Fit, left: _Fit
) -> Solution:
    if fit.opening_spin >= first_yield:
        raise OutOfScope("the disk yields before the fit opens")
    ratio = 1e3 * growth / disk.radial_interference_um
    certificate = {"growth_over_interference": ratio}
    if left.pressure <= 0:
        return Solution(None, certificate, is_clear=ratio >= FLAW_MARGIN)
    answers: Answers = {
        "initial_fit_pressure_mpa": fit.pressure,
        "separation_speed_rpm": rpm_of(fit.opening_spin),
        "first_yield_speed_rpm": rpm_of(first_yield),
        _RADIUS: radius,
    }
    assembly_stress = disk.modulus * 1e-3 * disk.radial_interference_um / disk.bore_radius_mm
    is_clear = (
        0.15 <= ratio <= 0.6
        and assembly_stress < 0.9 * disk.yield_stress_mpa
        and rpm_of(fit.opening_spin) <= VALID_MARGIN * rpm_of(first_yield)
        and disk.overspeed_rpm <= VALID_MARGIN * burst_rpm
    )
    return Solution(answers | _after_test(left), certificate, is_clear)
