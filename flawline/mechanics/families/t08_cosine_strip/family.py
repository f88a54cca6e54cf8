"""T08's problems: how they are drawn and worded, their shortcuts and their flaw."""

from random import Random

from flawline.mechanics.families.t08_cosine_strip import buckling_modes, finite_elements
from flawline.mechanics.families.t08_cosine_strip.buckling_modes import SNAP_RISE, first_instability
from flawline.mechanics.families.t08_cosine_strip.strip import MODES, Strip
from flawline.mechanics.family import Answers, Asked, Certificate, Family, Misreading, Solution, TwinInputs, significant


class CosineStrip(Family[Strip]):
    name = "T08"
    title = "Clamped cosine strip"
    inputs = Strip
    defect_type = "false_premise"
    flaw_words = ("snap", "limit point", "monotonic", "too shallow", "stable")
    quantities = (
        Asked(
            "instability_mode",
            "whether stability is first lost at a peak of the force, in a symmetric shape, or by bifurcation into an "
            "asymmetric one",
            choices=MODES,
        ),
        Asked("critical_force_n", "the force at that instant", "N"),
        Asked("critical_deflection_mm", "the downward deflection of the midpoint at that instant", "mm"),
        Asked("axial_force_n", "the axial force at that instant (compression positive)", "N"),
        Asked("clamp_moment_nmm", "the magnitude of the bending moment at a clamp at that instant", "N·mm"),
    )

    def draw(self, random: Random) -> Strip:
        ratio = random.uniform(1.35, 1.75) if random.random() < 0.5 else random.uniform(1.97, 3.8)
        span = float(random.randint(70, 190))
        # A rise under 2% of the span keeps shallow-arch theory within the tolerance of the exact one.
        thickness = round(span * random.uniform(0.009, 0.017) / ratio, 2)
        return Strip(
            span_mm=span,
            rise_mm=round(thickness * ratio, 2),
            thickness_mm=thickness,
            width_mm=significant(thickness * random.uniform(5, 10), 2),
            youngs_modulus_gpa=random.choice((2.4, 3.1, 70, 114, 200)),
        )

    def method_a(self, given: Strip) -> Solution:
        return buckling_modes.solve(given)

    def method_b(self, given: Strip) -> Solution:
        return finite_elements.solve(given)

    def shortcuts(self, given: Strip) -> dict[str, Answers]:
        return {
            "one_mode": first_instability(given, modes=1),
            "symmetric_only": first_instability(given, may_bifurcate=False),
        }

    def misreadings(self, given: Strip) -> dict[str, Misreading[Strip]]:
        plate = given.but(youngs_modulus_gpa=given.youngs_modulus_gpa / (1 - 0.3**2))
        return {
            "plate modulus": Misreading(plate, "no plate correction"),
            "h is half the rise": Misreading(given.but(rise_mm=2 * given.rise_mm), "y0 = (h/2)"),
        }

    def twins(self, given: Strip, random: Random) -> TwinInputs[Strip]:
        rise = round(given.thickness_mm * SNAP_RISE * random.uniform(0.7, 0.84), 2)
        return TwinInputs(given, given.but(rise_mm=rise), "rise_mm")

    def describe(self, given: Strip) -> str:
        return (
            f"A thin curved strip spans L = {given.span_mm:g} mm between two clamps that neither move nor rotate. Its "
            "stress-free centre line is y0 = (h/2)(1 − cos(2πx/L)), with y upward.\n"
            f"The rise is h = {given.rise_mm:.2f} mm.\n"
            f"The section is a rectangle, {given.thickness_mm:.2f} mm thick in the plane of bending and "
            f"{given.width_mm:g} mm wide. E = {given.youngs_modulus_gpa:g} GPa, with no plate correction.\n"
            "Use linear-elastic shallow-arch theory: the centre line can shorten, and the axial force is uniform along "
            "the span. The strip has no imperfection and moves only in its plane. Neglect its weight.\n"
            "A downward force at the midpoint rises slowly from zero. The midpoint is free to rotate. At a certain "
            "force the strip loses stability and jumps downward."
        )

    def explain_flaw(self, given: Strip, certificate: Certificate) -> str:
        return (
            f"The rise is {given.rise_ratio:.3g} times the thickness, and the strip can lose stability only above "
            f"{SNAP_RISE:.4g} times. It deflects smoothly and never jumps."
        )
