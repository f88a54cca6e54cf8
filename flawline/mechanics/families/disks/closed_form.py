"""Method A: Lamé's rotating-disk solution outside the plastic radius c, and σθ = Y inside it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from flawline.mechanics.families.disks.disk import Disk, spin_of
from flawline.mechanics.family import OutOfScope


def bore_hoop_per_spin(disk: Disk) -> float:
    """H = ρ[(3+ν)b² + (1−ν)a²]/4 + 2sb²/(b²−a²)."""
    a, b, nu = disk.bore_radius_mm, disk.rim_radius_mm, disk.poisson_ratio
    return disk.density * ((3 + nu) * b**2 + (1 - nu) * a**2) / 4 + 2 * disk.blade_pull * b**2 / (b**2 - a**2)


def first_yield_spin(disk: Disk) -> float:
    return disk.yield_stress_mpa / bore_hoop_per_spin(disk)


def burst_spin(disk: Disk) -> float:
    """Y(b−a) / [ρ(b³−a³)/3 + sb]."""
    a, b = disk.bore_radius_mm, disk.rim_radius_mm
    return disk.yield_stress_mpa * (b - a) / (disk.density * (b**3 - a**3) / 3 + disk.blade_pull * b)


def elastic_ring(disk: Disk, spin: float, start: float, radial: float, hoop: float, r: np.ndarray) -> np.ndarray:
    """σr and σθ at r, in an elastic ring that has the given stresses at the radius `start`."""
    radial_term, hoop_term = (disk.density * spin * k / 8 for k in (3 + disk.poisson_ratio, 1 + 3 * disk.poisson_ratio))
    mean = (radial + hoop + (radial_term + hoop_term) * start**2) / 2
    deviation = (hoop - mean + hoop_term * start**2) * (start / r) ** 2
    return np.array([mean - deviation - radial_term * r**2, mean + deviation - hoop_term * r**2])


def rim_mismatch(disk: Disk, spin: float, start: float, radial: float, hoop: float) -> float:
    return float(
        elastic_ring(disk, spin, start, radial, hoop, np.array(disk.rim_radius_mm))[0] - disk.blade_pull * spin
    )


@dataclass(frozen=True)
class AfterOverspeed:
    """`growth` is the bore's, in mm. `residual` holds σr and σθ at the radii `r`, from bore to rim."""

    plastic_radius: float
    growth: float
    r: np.ndarray
    residual: np.ndarray


def overspeed(disk: Disk) -> AfterOverspeed:
    """For a disk that does not burst."""
    a, b, strength = disk.bore_radius_mm, disk.rim_radius_mm, disk.yield_stress_mpa
    spin, r = spin_of(disk.overspeed_rpm), np.linspace(a, b, 60)
    inertia, elastic_hoop = disk.density * spin / 3, bore_hoop_per_spin(disk) * spin
    if elastic_hoop <= strength:
        return AfterOverspeed(a, 0.0, r, np.zeros((2, len(r))))

    def plastic_radial(radius: float) -> float:
        return (strength * (radius - a) - inertia * (radius**3 - a**3)) / radius

    c = float(brentq(lambda radius: rim_mismatch(disk, spin, radius, plastic_radial(radius), strength), a, b))
    inner = np.array([[plastic_radial(radius), strength] for radius in r]).T
    loaded = np.where(r <= c, inner, elastic_ring(disk, spin, c, plastic_radial(c), strength, r))
    if np.any(np.diff([0 * r, *loaded, strength + 0 * r], axis=0) < -1e-9 * strength):
        raise OutOfScope("the stresses leave the Tresca face 0 ≤ σr ≤ σθ ≤ Y")
    residual = loaded - elastic_ring(disk, spin, a, 0.0, elastic_hoop, r)
    require_elastic(disk, residual)

    # The radial plastic strain is zero, so u′ = (σr − νY)/E is integrated inward from c.
    log, nu = math.log(c / a), disk.poisson_ratio
    radial_integral = strength * (c - a - a * log) - inertia * ((c**3 - a**3) / 3 - a**3 * log)
    at_bore = c * (strength - nu * plastic_radial(c)) - radial_integral + nu * strength * (c - a)
    return AfterOverspeed(c, (at_bore - a * elastic_hoop) / disk.modulus, r, residual)


def require_elastic(disk: Disk, stresses: np.ndarray) -> None:
    if np.abs([*stresses, stresses[0] - stresses[1]]).max() > disk.yield_stress_mpa:
        raise OutOfScope("the disk yields at rest")
