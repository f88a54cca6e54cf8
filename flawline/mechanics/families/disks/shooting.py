"""Method B: equilibrium and compatibility integrated as a system in (u, σr), shooting on the bore's displacement.

It converts the data's units itself, so that no function is shared with method A.
"""

import math
from collections.abc import Callable
from typing import Any

from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from flawline.mechanics.families.disks.disk import Disk
from flawline.mechanics.family import OutOfScope

HoopStress = Callable[[float, float, float], float]
"""σθ from r, u and σr."""


def _modulus(disk: Disk) -> float:
    return 1000 * disk.youngs_modulus_gpa


def _spin(rpm: float) -> float:
    return (math.tau * rpm / 60) ** 2


def _rim_stress(disk: Disk, spin: float) -> float:
    return disk.blade_stress_mpa * spin / _spin(disk.operating_speed_rpm)


def _integrate(
    disk: Disk, spin: float, hoop: HoopStress, radii: tuple[float, float], state: Any, **options: Any
) -> Any:
    modulus, density = _modulus(disk), disk.density_kg_per_m3 / 1e12

    def slopes(r: float, state: tuple[float, float]) -> tuple[float, float]:
        u, radial = state
        stress = hoop(r, u, radial)
        return (radial - disk.poisson_ratio * stress) / modulus, (stress - radial) / r - density * spin * r

    result = solve_ivp(slopes, radii, state, method="DOP853", rtol=1e-11, atol=(1e-14, 1e-10), **options)
    if not result.success:
        raise OutOfScope(f"the integration failed: {result.message}")
    return result


def _elastic(disk: Disk) -> HoopStress:
    return lambda r, u, radial: _modulus(disk) * u / r + disk.poisson_ratio * radial


def _zero_of_linear(function: Callable[[float], float], probe: float) -> float:
    start = function(0.0)
    return float(-start * probe / (function(probe) - start))


def burst_spin(disk: Disk) -> float:
    """The spin at which a disk that has yielded throughout just carries its blades."""

    def spare_rim_stress(spin: float) -> float:
        radii = disk.bore_radius_mm, disk.rim_radius_mm
        result = _integrate(disk, spin, lambda *_: disk.yield_stress_mpa, radii, (0.0, 0.0))
        return float(result.y[1, -1] - _rim_stress(disk, spin))

    return _zero_of_linear(spare_rim_stress, _spin(disk.operating_speed_rpm))


def shaft_displacement(disk: Disk, spin: float, pressure: float) -> float:
    """Of the surface of a solid shaft that fills the bore. At its centre σr = σθ."""
    centre = 1e-4 * disk.bore_radius_mm

    def surface(stress: float) -> Any:
        start = centre * stress * (1 - disk.poisson_ratio) / _modulus(disk), stress
        return _integrate(disk, spin, _elastic(disk), (centre, disk.bore_radius_mm), start).y[:, -1]

    return float(surface(_zero_of_linear(lambda stress: surface(stress)[1] + pressure, disk.yield_stress_mpa))[0])


class ShotDisk:
    """A disk that responds elastically around a frozen plastic hoop strain, which is zero until `overspeed`."""

    def __init__(self, disk: Disk) -> None:
        self.disk, self.plastic_radius = disk, disk.bore_radius_mm
        self._plastic_strain: Callable[[float], float] = lambda r: 0.0

    def bore(self, spin: float, pressure: float = 0.0) -> tuple[float, float]:
        """The bore's displacement and hoop stress."""
        disk, a, elastic = self.disk, self.disk.bore_radius_mm, _elastic(self.disk)

        def frozen(r: float, u: float, radial: float) -> float:
            return elastic(r, u, radial) - _modulus(disk) * self._plastic_strain(r)

        def rim_error(u: float) -> float:
            state = _integrate(disk, spin, frozen, (a, self.plastic_radius), (u, -pressure)).y[:, -1]
            return self._rim_error(spin, self.plastic_radius, state)

        u = _zero_of_linear(rim_error, a * disk.yield_stress_mpa / _modulus(disk))
        return u, frozen(a, u, -pressure)

    def first_yield_spin(self) -> float:
        """Call it before `overspeed`."""
        spin = _spin(self.disk.operating_speed_rpm)
        return spin * self.disk.yield_stress_mpa / self.bore(spin)[1]

    def overspeed(self) -> None:
        """For a disk that does not burst."""
        disk, spin, elastic = self.disk, _spin(self.disk.overspeed_rpm), _elastic(self.disk)
        a, strength = disk.bore_radius_mm, disk.yield_stress_mpa
        if self.bore(spin)[1] <= strength:
            return

        def excess(r: float, state: Any) -> float:
            return elastic(r, *state) - strength

        excess.terminal = True  # type: ignore[attr-defined]

        def plastic_zone(u: float) -> Any:
            radii = a, disk.rim_radius_mm
            return _integrate(disk, spin, lambda *_: strength, radii, (u, 0.0), events=excess, dense_output=True)

        def rim_error(u: float) -> float:
            zone = plastic_zone(u)
            return self._rim_error(spin, zone.t[-1], zone.y[:, -1])

        at_yield = a * strength / _modulus(disk)
        zone = plastic_zone(brentq(rim_error, at_yield * (1 + 1e-9), 3 * at_yield * disk.rim_radius_mm / a, xtol=1e-13))
        self.plastic_radius = float(zone.t[-1])
        self._plastic_strain = lambda r: excess(r, zone.sol(r)) / _modulus(disk)

    def _rim_error(self, spin: float, start: float, state: Any) -> float:
        outer = _integrate(self.disk, spin, _elastic(self.disk), (start, self.disk.rim_radius_mm), state)
        return float(outer.y[1, -1] - _rim_stress(self.disk, spin))
