"""T02's problems: how they are drawn and worded, their shortcuts and their flaw."""

from random import Random

from flawline.mechanics.families.t02_two_span_beam import force_method, stiffness_method
from flawline.mechanics.families.t02_two_span_beam.beam import SECTIONS, Beam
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

_RESIDUAL = "residual_moment_b_knm"


class TwoSpanBeam(Family[Beam]):
    name = "T02"
    title = "Two-span beam with settlement"
    inputs = Beam
    defect_type = "physically_impossible"
    flaw_words = ("collapse", "mechanism", "exceed", "capacity")
    quantities = (
        Asked("first_hinge_factor", "the factor λ at which the first hinge forms, as both loads rise together"),
        Asked("first_hinge_location", "where that hinge forms", choices=SECTIONS),
        Asked("collapse_factor", "the plastic collapse factor, as both loads rise together"),
        Asked(
            "shakedown_factor",
            "the greatest λ at which the beam shakes down, if each load varies repeatedly and independently of the "
            "other between zero and λ times its reference value",
        ),
        Asked(_RESIDUAL, "the total moment at B after the load test, settlement included (sagging positive)", "kN·m"),
    )

    def draw(self, random: Random) -> Beam:
        spans = [round(random.uniform(4, 8), 1) for _ in range(2)]
        moduli = [significant(random.uniform(0.7e6, 2.4e6)) for _ in range(2)]
        # Rolled I-sections have I ≈ 1.7·Wpl^(4/3) or so.
        inertias = [significant(modulus ** (4 / 3) * random.uniform(1.5, 1.75)) for modulus in moduli]
        strength = random.choice((235, 275, 355))
        loads = [
            significant(strength * modulus * 1e-6 / span * random.uniform(2.6, 4.6), 2)
            for modulus, span in zip(moduli, spans, strict=True)
        ]
        beam = Beam(
            end_a=random.choice(("pinned", "fixed")),
            end_c=random.choice(("pinned", "fixed")),
            span1_m=spans[0],
            span2_m=spans[1],
            load1_position_m=round(spans[0] * random.uniform(0.3, 0.7), 1),
            load2_position_m=round(spans[1] * random.uniform(0.3, 0.7), 1),
            load1_kn=loads[0],
            load2_kn=loads[1],
            youngs_modulus_gpa=210,
            inertia1_mm4=inertias[0],
            inertia2_mm4=inertias[1],
            plastic_modulus1_mm3=moduli[0],
            plastic_modulus2_mm3=moduli[1],
            yield_stress_mpa=strength,
            settlement_mm=random.randint(10, 32),
            peak_load_factor=0,
        )
        unloaded = self._answers(beam)
        least, most = 1.06 * float(unloaded["first_hinge_factor"]), 0.94 * float(unloaded["collapse_factor"])
        if least > most:
            raise OutOfScope("the first hinge forms too near collapse")
        return beam.but(peak_load_factor=round(random.uniform(least, most), 2))

    def method_a(self, given: Beam) -> Solution:
        return force_method.solve(given)

    def method_b(self, given: Beam) -> Solution:
        return stiffness_method.solve(given)

    def shortcuts(self, given: Beam) -> dict[str, Answers]:
        return {
            "ignore_settlement": self._answers(given.but(settlement_mm=0.0)),
            "shakedown_equals_collapse": {"shakedown_factor": self._answers(given)["collapse_factor"]},
        }

    def misreadings(self, given: Beam) -> dict[str, Misreading[Beam]]:
        from_c = given.but(load2_position_m=given.span2_m - given.load2_position_m)
        return {
            "second load measured from C": Misreading(from_c, "m from B"),
            "B rises": Misreading(given.but(settlement_mm=-given.settlement_mm), "mm downward"),
        }

    def twins(self, given: Beam, random: Random) -> TwinInputs[Beam]:
        answers = self._answers(given)
        collapse = float(answers["collapse_factor"])
        flawed = given.but(peak_load_factor=round(collapse * random.uniform(1.12, 1.2), 2))
        capped = self._answers(given.but(peak_load_factor=collapse * (1 - 1e-7)))
        return TwinInputs(given, flawed, "peak_load_factor", repaired=({_RESIDUAL: capped[_RESIDUAL]},))

    def tolerance_floors(self, given: Beam) -> dict[str, float]:
        return {_RESIDUAL: significant(0.005 * given.plastic_moments.min())}

    def describe(self, given: Beam) -> str:
        return (
            f"A straight steel beam ABC is continuous over two spans, AB = {given.span1_m:g} m and "
            f"BC = {given.span2_m:g} m. End A is {given.end_a} and end C is {given.end_c}. The support at B stops "
            "vertical movement in both directions and leaves the beam free to rotate.\n"
            f"Span AB has I = {given.inertia1_mm4 / 1e6:g}×10^6 mm^4 and a plastic modulus of "
            f"{given.plastic_modulus1_mm3 / 1e3:g}×10^3 mm^3. Span BC has I = {given.inertia2_mm4 / 1e6:g}×10^6 mm^4 "
            f"and a plastic modulus of {given.plastic_modulus2_mm3 / 1e3:g}×10^3 mm^3. "
            f"E = {given.youngs_modulus_gpa:g} GPa and the yield stress is {given.yield_stress_mpa:g} MPa.\n"
            "The beam is elastic except at point hinges, which are perfectly plastic with no hardening. At B the "
            "weaker section governs. Deflections are small. Neglect self-weight, shear, axial force and instability.\n"
            f"The beam is built free of stress. Before any load acts, B settles {given.settlement_mm:g} mm downward "
            "and stays there.\n"
            f"Two downward point loads act, each multiplied by a factor λ. Their reference values are "
            f"{given.load1_kn:g} kN on AB, {given.load1_position_m:g} m from A (load 1), and {given.load2_kn:g} kN on "
            f"BC, {given.load2_position_m:g} m from B (load 2).\n"
            f"In a load test, both loads are raised slowly together from zero to λ = {given.peak_load_factor:.2f}, "
            "held there in equilibrium, and then removed together."
        )

    def explain_flaw(self, given: Beam, certificate: Certificate) -> str:
        return (
            f"The beam collapses at λ = {certificate['collapse_factor']:.4g}, so it cannot be held at "
            f"λ = {given.peak_load_factor:g} and then unloaded."
        )

    def _answers(self, beam: Beam) -> Answers:
        return force_method.solve(beam).answers or {}
