"""A shortcut: the thick cylinder's yield condition σθ − σr = Y, which does not hold in a spinning disk."""

import math

from scipy.optimize import brentq

from flawline.mechanics.families.disks.closed_form import bore_hoop_per_spin, rim_mismatch
from flawline.mechanics.families.disks.disk import Disk, spin_of


def radius_and_growth(disk: Disk) -> tuple[float, float]:
    """The plastic radius and the bore's permanent growth, in mm, for a disk that yields and does not burst."""
    a, strength, nu = disk.bore_radius_mm, disk.yield_stress_mpa, disk.poisson_ratio
    spin = spin_of(disk.overspeed_rpm)

    def radial(r: float) -> float:
        return strength * math.log(r / a) - disk.density * spin * (r**2 - a**2) / 2

    c = float(brentq(lambda r: rim_mismatch(disk, spin, r, radial(r), radial(r) + strength), a, disk.rim_radius_mm))
    # This face's plastic strains cancel, so E·(ru)′ = (1−ν)r(σr + σθ) = (1−ν)[(r²σr)′ + ρω²r³].
    swelling = (1 - nu) * (c**2 * radial(c) + disk.density * spin * (c**4 - a**4) / 4)
    at_bore = (c**2 * (strength + (1 - nu) * radial(c)) - swelling) / a
    return c, (at_bore - a * bore_hoop_per_spin(disk) * spin) / disk.modulus
