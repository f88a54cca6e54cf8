"""The disk's data, in N, mm, tonnes and seconds. A *spin* is ω², to which every load is proportional."""

import math
from random import Random
from typing import Annotated, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from flawline.mechanics.family import Inputs, Solution, significant

FLAW_MARGIN = 1.05
VALID_MARGIN = 0.95
_MATERIALS = ((7850, 205, 0.3), (4430, 112, 0.33), (8190, 200, 0.29))
"""Density, modulus and Poisson's ratio of a steel, a titanium alloy and a nickel alloy."""


class Disk(Inputs, frozen=True):
    bore_radius_mm: PositiveFloat
    rim_radius_mm: PositiveFloat
    density_kg_per_m3: PositiveFloat
    youngs_modulus_gpa: PositiveFloat
    poisson_ratio: Annotated[float, Field(ge=0, le=0.5)]
    yield_stress_mpa: PositiveFloat
    blade_stress_mpa: NonNegativeFloat
    operating_speed_rpm: PositiveFloat
    overspeed_rpm: PositiveFloat

    @model_validator(mode="after")
    def _is_annular(self) -> Self:
        if self.bore_radius_mm >= self.rim_radius_mm:
            raise ValueError("the bore must be smaller than the rim")
        return self

    @property
    def density(self) -> float:
        return self.density_kg_per_m3 * 1e-12

    @property
    def modulus(self) -> float:
        return self.youngs_modulus_gpa * 1e3

    @property
    def blade_pull(self) -> float:
        """s: the rim stress per unit of spin."""
        return self.blade_stress_mpa / spin_of(self.operating_speed_rpm)


class FittedDisk(Disk, frozen=True):
    radial_interference_um: PositiveFloat


def spin_of(rpm: float) -> float:
    return (rpm * math.pi / 30) ** 2


def rpm_of(spin: float) -> float:
    return math.sqrt(spin) * 30 / math.pi


def burst(disk: Disk, burst_rpm: float) -> Solution:
    ratio = disk.overspeed_rpm / burst_rpm
    return Solution(None, {"burst_speed_rpm": burst_rpm, "overspeed_over_burst": ratio}, ratio >= FLAW_MARGIN)


def explain_burst(disk: Disk, burst_rpm: float) -> str:
    return (
        f"The disk is fully plastic and bursts at {burst_rpm:.0f} rpm, so it cannot run at {disk.overspeed_rpm:g} rpm."
    )


def draw_disk(random: Random) -> Disk:
    """A disk whose overspeed is still to be chosen. Bare, it would first yield some 20-45% above operating speed."""
    density, modulus, poisson = random.choice(_MATERIALS)
    rim, strength = 10 * random.randint(17, 30), 10 * random.randint(75, 100)
    operating = significant(rpm_of(strength / (0.85e-12 * density * rim**2)) / random.uniform(1.2, 1.45))
    return Disk(
        bore_radius_mm=round(rim * random.uniform(0.2, 0.52)),
        rim_radius_mm=rim,
        density_kg_per_m3=density,
        youngs_modulus_gpa=modulus,
        poisson_ratio=poisson,
        yield_stress_mpa=strength,
        blade_stress_mpa=random.randint(30, 100),
        operating_speed_rpm=operating,
        overspeed_rpm=operating,
    )


def describe_disk(disk: Disk) -> str:
    return (
        f"A thin annular disk of uniform thickness has a bore radius of {disk.bore_radius_mm:g} mm and a rim radius of "
        f"{disk.rim_radius_mm:g} mm. Its density is {disk.density_kg_per_m3:g} kg/m^3, "
        f"E = {disk.youngs_modulus_gpa:g} GPa and Poisson's ratio is {disk.poisson_ratio:g}.\n"
        f"The material is elastic-perfectly plastic, with no hardening. It obeys Tresca's criterion, with a yield "
        f"stress of {disk.yield_stress_mpa:g} MPa, and the associated flow rule. Assume plane stress, small strains "
        "and a uniform temperature. Tension is positive.\n"
        f"Blades pull on the rim with a uniform radial stress of {disk.blade_stress_mpa:g} MPa at the operating speed "
        f"of {disk.operating_speed_rpm:g} rpm. This stress is proportional to the square of the speed."
    )
