"""F06: a restrained strip with an edge crack is cooled until it fractures or its ligament yields."""

import math
from random import Random

from scipy.integrate import quad

from flawline.mechanics.family import Inputs, Solution
from flawline.mechanics.worked.family import OtherReading, Premise, WorkedFamily, positive
from flawline.mechanics.worked.steps import RATIO, Least, Require, Slip, Step


class CrackedStrip(Inputs, frozen=True):
    width_mm: float = positive("W")
    crack_length_mm: float = positive("a")
    youngs_modulus_mpa: float = positive("E")
    expansion_um_per_m_k: float = positive("alpha")
    yield_stress_mpa: float = positive("Sy")
    toughness_mpa_sqrt_m: float = positive("Kc")
    cooling_k: float = positive("dT")


class CooledCrack(WorkedFamily[CrackedStrip]):
    name = "F06"
    title = "Cooled strip with an edge crack"
    inputs = CrackedStrip
    defect_type = "false_premise"
    flaw_words = ("toughness", "fracture", "propagat", "grow", "yield")
    # Both geometry factors are fits, each good to about half a percent. The statement gives method A's.
    agreement = 0.012
    text = (
        "A very long thin strip of width W = {W} mm has one edge crack of length a = {a} mm. Its ends are pinned to "
        "supports that do not move, so it cannot shorten; it is free to contract sideways. It starts free of stress. "
        "Neglect the crack's effect on its stiffness.\n"
        "E = {E} MPa, the expansion coefficient is alpha = {alpha} µm/(m·K), the yield stress is Sy = {Sy} MPa and "
        "the fracture toughness is Kc = {Kc} MPa·m^0.5. None depends on temperature.\n"
        "Use linear-elastic fracture mechanics on the gross stress, with no plastic-zone correction and the geometry "
        "factor 1.12 − 0.231x + 10.55x^2 − 21.72x^3 + 30.39x^4, where x = a/W. The net section yields when its mean "
        "stress reaches Sy.\n"
        "The strip is cooled uniformly by dT = {dT} K. The crack does not grow, and the net section does not yield."
    )
    lines = (
        Step("x", "the relative crack length", "a/W"),
        Require("0.5001 - x", "the geometry factors hold for cracks up to half the width"),
        Step(
            "F",
            "the geometry factor",
            "1.12 - 0.231*x + 10.55*x^2 - 21.72*x^3 + 30.39*x^4",
            slips=(
                Slip("short_crack_factor", "shortcut", "1.12"),
                Slip("cubic_term_added", "sign", "1.12 - 0.231*x + 10.55*x^2 + 21.72*x^3 + 30.39*x^4"),
            ),
        ),
        Step(
            "c",
            "the gross stress per kelvin",
            "1e-6*E*alpha",
            "MPa/K",
            slips=(Slip("biaxial_restraint", "formula", "1e-6*E*alpha/(1 - 0.3)"),),
        ),
        Step("s", "the gross stress at the stated cooling", "c*dT", "MPa", "gross_stress_mpa"),
        Step(
            "K",
            "the stress intensity factor at the stated cooling",
            "F*s*sqrt(pi*a/1000)",
            "MPa·m^0.5",
            "stress_intensity_mpa_sqrt_m",
            (
                Slip("half_crack_length", "formula", "F*s*sqrt(pi*a/2000)"),
                Slip("millimetres_as_metres", "unit", "F*s*sqrt(pi*a)"),
            ),
        ),
        Step(
            "dTf", "the cooling at which it would fracture if it could not yield", "dT*Kc/K", "K", "fracture_cooling_k"
        ),
        Step(
            "dTy",
            "the cooling at which the net section would yield if it could not fracture",
            "Sy*(1 - x)/c",
            "K",
            "yield_cooling_k",
            (Slip("gross_section", "shortcut", "Sy/c"),),
        ),
        Least("governing", "which comes first as cooling goes on", {"fracture": "dTf", "net_section_yield": "dTy"}),
        Step(RATIO, "the stated cooling over the governing one", "dT/min(dTf, dTy)"),
    )
    premise = Premise(
        "cooling_k",
        "ratio*min(dTf, dTy)",
        "The crack grows at a cooling of {dTf} K or the net section yields at {dTy} K, whichever is less, so the "
        "strip cannot be unharmed at {dT} K.",
        flawed=(1.18, 1.3),
    )
    other_readings = (OtherReading("half of a centre crack", "one edge crack of length", {"crack_length_mm": 0.5}),)

    def draw_data(self, random: Random) -> CrackedStrip:
        width = 10 * random.randint(4, 12)
        modulus, expansion = random.choice(((205_000, 12), (193_000, 16), (71_000, 23)))
        strength = round(modulus * random.uniform(1.4e-3, 2.8e-3), -1)
        return CrackedStrip(
            width_mm=width,
            crack_length_mm=round(width * random.uniform(0.15, 0.42)),
            youngs_modulus_mpa=modulus,
            expansion_um_per_m_k=expansion,
            yield_stress_mpa=strength,
            toughness_mpa_sqrt_m=round(strength * math.sqrt(width / 1e3) * random.uniform(0.55, 1.35)),
            cooling_k=1,
        )

    def method_b(self, given: CrackedStrip) -> Solution:
        """Bueckner's weight function for an edge crack in a strip, integrated over the crack's faces."""
        crack, depth = given.crack_length_mm / 1e3, given.crack_length_mm / given.width_mm
        linear = 0.6147 + 17.1884 * depth**2 + 8.7822 * depth**6
        quadratic = 0.2502 + 3.2889 * depth**2 + 70.0444 * depth**6
        stress = given.expansion_um_per_m_k * given.cooling_k / 1e6 * given.youngs_modulus_mpa

        def regular_part(from_tip: float) -> float:
            return (
                stress * math.sqrt(2 / math.pi) * (1 + linear * from_tip / crack + quadratic * (from_tip / crack) ** 2)
            )

        intensity = quad(regular_part, 0, crack, weight="alg", wvar=(-0.5, 0))[0]
        net_stress = stress * given.width_mm / (given.width_mm - given.crack_length_mm)
        to_fracture, to_yield = intensity / given.toughness_mpa_sqrt_m, net_stress / given.yield_stress_mpa
        answers = {
            "gross_stress_mpa": stress,
            "stress_intensity_mpa_sqrt_m": intensity,
            "fracture_cooling_k": given.cooling_k / to_fracture,
            "yield_cooling_k": given.cooling_k / to_yield,
            "governing": "fracture" if to_fracture > to_yield else "net_section_yield",
        }
        return self.conclude(max(to_fracture, to_yield), answers)
