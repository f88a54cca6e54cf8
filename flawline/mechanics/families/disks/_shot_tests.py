"""Method B's solutions of T11 and T12. A speed is found as a multiple of the operating speed."""

import math

from flawline.mechanics.families.disks import shooting
from flawline.mechanics.families.disks.disk import FLAW_MARGIN, Disk, FittedDisk
from flawline.mechanics.family import Answers, OutOfScope, Solution


def _operating_spin(disk: Disk) -> float:
    return (disk.operating_speed_rpm / 60 * math.tau) ** 2


def _speed(disk: Disk, spin: float) -> float:
    return disk.operating_speed_rpm * math.sqrt(spin / _operating_spin(disk))


def _burst(disk: Disk) -> Solution | None:
    limit = _speed(disk, shooting.burst_spin(disk))
    if disk.overspeed_rpm < limit:
        return None
    certificate = {"burst_speed_rpm": limit, "overspeed_over_burst": disk.overspeed_rpm / limit}
    return Solution(None, certificate, is_clear=disk.overspeed_rpm >= FLAW_MARGIN * limit)


def spin_test(given: Disk) -> Solution:
    if burst := _burst(given):
        return burst
    disk = shooting.ShotDisk(given)
    answers: Answers = {"first_yield_speed_rpm": _speed(given, disk.first_yield_spin())}
    disk.overspeed()
    (growth, at_rest), (_, in_service) = disk.bore(0.0), disk.bore(_operating_spin(given))
    if in_service / given.yield_stress_mpa > 1 + 1e-9:
        raise OutOfScope("the bore is not elastic in service")
    answers |= {"plastic_radius_mm": disk.plastic_radius, "permanent_bore_growth_um": 1000 * growth}
    return Solution(answers | {"residual_bore_hoop_stress_mpa": at_rest, "operating_bore_hoop_stress_mpa": in_service})


def shrink_fit(given: FittedDisk, flaw_margin: float) -> Solution:
    if burst := _burst(given):
        return burst
    disk = shooting.ShotDisk(given)
    first_yield, (pressure, opening) = disk.first_yield_spin(), _fit(given, disk)
    if first_yield <= opening:
        raise OutOfScope("the fit is still closed at first yield")
    disk.overspeed()
    loosening = 1000 * disk.bore(0.0)[0] / given.radial_interference_um
    pressure_left, opening_left = _fit(given, disk)
    certificate = {"growth_over_interference": loosening}
    if pressure_left <= 0:
        return Solution(None, certificate, is_clear=loosening >= flaw_margin)
    answers: Answers = {
        "initial_fit_pressure_mpa": pressure,
        "separation_speed_rpm": _speed(given, opening),
        "first_yield_speed_rpm": _speed(given, first_yield),
        "plastic_radius_mm": disk.plastic_radius,
        "residual_fit_pressure_mpa": pressure_left,
        "service_separation_speed_rpm": _speed(given, opening_left),
    }
    return Solution(answers, certificate)


def _fit(given: FittedDisk, disk: shooting.ShotDisk) -> tuple[float, float]:
    """The contact pressure at rest, and the spin at which it vanishes.

    The gap u_disk − u_shaft − δ is linear in the pressure and the spin, and zero where they touch.
    """

    def gap(spin: float, pressure: float) -> float:
        shaft = shooting.shaft_displacement(given, spin, pressure)
        return disk.bore(spin, pressure)[0] - shaft - given.radial_interference_um / 1000

    spin, pressure, overlap = _operating_spin(given), given.yield_stress_mpa, -gap(0.0, 0.0)
    return pressure * overlap / (gap(0.0, pressure) + overlap), spin * overlap / (gap(spin, 0.0) + overlap)
