"""T11: a free disk is spun past first yield, brought to rest, and run at its operating speed."""

from random import Random

from flawline.mechanics.families.disks import _shot_tests, closed_form, cylinder_face
from flawline.mechanics.families.disks.disk import (
    VALID_MARGIN,
    Disk,
    burst,
    describe_disk,
    draw_disk,
    explain_burst,
    rpm_of,
    spin_of,
)
from flawline.mechanics.family import (
    Answers,
    Asked,
    Certificate,
    Family,
    Misreading,
    OutOfScope,
    Solution,
    TwinInputs,
    significant,
)

_RADIUS, _GROWTH = "plastic_radius_mm", "permanent_bore_growth_um"
_RESIDUAL, _OPERATING = "residual_bore_hoop_stress_mpa", "operating_bore_hoop_stress_mpa"


class SpinTest(Family[Disk]):
    name = "T11"
    title = "Disk spin test"
    inputs = Disk
    defect_type = "physically_impossible"
    flaw_words = ("burst", "fully plastic", "limit speed", "collapse")
    quantities = (
        Asked("first_yield_speed_rpm", "the speed at which the disk first yields during the test", "rpm"),
        Asked(_RADIUS, "the outer radius of the plastic zone at the overspeed", "mm"),
        Asked(_RESIDUAL, "the hoop stress at the bore, at rest after the test", "MPa"),
        Asked(_GROWTH, "the permanent growth of the bore's radius, at rest after the test", "µm"),
        Asked(_OPERATING, "the total hoop stress at the bore at operating speed, after the test", "MPa"),
    )

    def draw(self, random: Random) -> Disk:
        return with_overspeed(draw_disk(random), random)

    def method_a(self, given: Disk) -> Solution:
        burst_rpm = rpm_of(closed_form.burst_spin(given))
        if given.overspeed_rpm >= burst_rpm:
            return burst(given, burst_rpm)
        after = closed_form.overspeed(given)
        residual = float(after.residual[1, 0])
        operating = residual + closed_form.bore_hoop_per_spin(given) * spin_of(given.operating_speed_rpm)
        first_yield = closed_form.first_yield_spin(given)
        return _solution(given, burst_rpm, first_yield, after.plastic_radius, residual, after.growth, operating)

    def method_b(self, given: Disk) -> Solution:
        return _shot_tests.spin_test(given)

    def shortcuts(self, given: Disk) -> dict[str, Answers]:
        hoop_per_spin = closed_form.bore_hoop_per_spin(given)
        residual = given.yield_stress_mpa - hoop_per_spin * spin_of(given.overspeed_rpm)
        radius, growth = cylinder_face.radius_and_growth(given)
        return {
            "omit_blades": self.method_a(given.but(blade_stress_mpa=0.0)).answers or {},
            "stay_elastic": {
                _RESIDUAL: 0.0,
                _GROWTH: 0.0,
                _OPERATING: hoop_per_spin * spin_of(given.operating_speed_rpm),
            },
            "hooke_in_plastic_zone": {_GROWTH: 1e3 * given.bore_radius_mm * residual / given.modulus},
            "cylinder_yield_face": {_RADIUS: radius, _GROWTH: 1e3 * growth},
        }

    def misreadings(self, given: Disk) -> dict[str, Misreading[Disk]]:
        blades = given.blade_stress_mpa * (given.operating_speed_rpm / given.overspeed_rpm) ** 2
        return {"blade stress given at overspeed": Misreading(given.but(blade_stress_mpa=blades), "at the operating")}

    def twins(self, given: Disk, random: Random) -> TwinInputs[Disk]:
        burst_rpm = rpm_of(closed_form.burst_spin(given))
        flawed = given.but(overspeed_rpm=significant(burst_rpm * random.uniform(1.055, 1.09)))
        # Both readings put the plastic radius at the rim; the residual stress tells them apart.
        unloaded = given.yield_stress_mpa - closed_form.bore_hoop_per_spin(given) * spin_of(flawed.overspeed_rpm)
        capped = given.yield_stress_mpa - closed_form.bore_hoop_per_spin(given) * spin_of(burst_rpm)
        return TwinInputs(given, flawed, "overspeed_rpm", ({_RESIDUAL: capped},), ({_RESIDUAL: unloaded},))

    def tolerance_floors(self, given: Disk) -> dict[str, float]:
        return dict.fromkeys((_RESIDUAL, _OPERATING), significant(0.005 * given.yield_stress_mpa))

    def describe(self, given: Disk) -> str:
        return (
            f"{describe_disk(given)}\nThe bore is free of load, and the disk starts free of stress.\n"
            f"In a spin test the disk is taken slowly from rest to an overspeed of {given.overspeed_rpm:g} rpm, runs "
            "steadily there, and is brought back to rest. It then goes into service at its operating speed."
        )

    def explain_flaw(self, given: Disk, certificate: Certificate) -> str:
        return explain_burst(given, certificate["burst_speed_rpm"])


def with_overspeed(disk: Disk, random: Random) -> Disk:
    """The disk with an overspeed well between first yield and burst."""
    first_yield, burst_rpm = rpm_of(closed_form.first_yield_spin(disk)), rpm_of(closed_form.burst_spin(disk))
    if first_yield < 1.05 * disk.operating_speed_rpm or 1.08 * first_yield > 0.945 * burst_rpm:
        raise OutOfScope("operation, first yield and burst lie too close together")
    return disk.but(overspeed_rpm=significant(random.uniform(1.08 * first_yield, 0.945 * burst_rpm)))


def _solution(
    disk: Disk, burst_rpm: float, first_yield: float, radius: float, residual: float, growth: float, operating: float
) -> Solution:
    if operating > disk.yield_stress_mpa * (1 + 1e-9):
        raise OutOfScope("the disk yields further at its operating speed")
    return Solution(
        {
            "first_yield_speed_rpm": rpm_of(first_yield),
            _RADIUS: radius,
            _RESIDUAL: residual,
            _GROWTH: 1e3 * growth,
            _OPERATING: operating,
        },
        {"burst_speed_rpm": burst_rpm, "overspeed_over_burst": disk.overspeed_rpm / burst_rpm},
        is_clear=1.05 * rpm_of(first_yield) <= disk.overspeed_rpm <= VALID_MARGIN * burst_rpm,
    )
