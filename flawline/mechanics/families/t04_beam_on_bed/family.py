"""T04's problems: how they are drawn and worded, their shortcuts and their flaw."""

from random import Random

from flawline.mechanics.families.t04_beam_on_bed import exponentials, transfer_matrices
from flawline.mechanics.families.t04_beam_on_bed.beam import LIFT_OFF, BeddedBeam, answers_of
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

_UPLIFT = "max_end_uplift_mm"


class BeamOnBed(Family[BeddedBeam]):
    name = "T04"
    title = "Beam on a compression-only bed"
    inputs = BeddedBeam
    defect_type = "contradictory_data"
    flaw_words = ("gauge", "reading", "measure")
    quantities = (
        Asked("lift_off", "which ends are clear of the bed", choices=LIFT_OFF),
        Asked("contact_length_m", "the length of beam in contact with the bed", "m"),
        Asked("max_reaction_kn_per_m", "the greatest reaction of the bed, per metre of beam", "kN/m"),
        Asked("max_sagging_moment_knm", "the greatest sagging moment", "kN·m"),
        Asked(_UPLIFT, "the displacement of the higher end (upward positive)", "mm"),
    )

    def draw(self, random: Random) -> BeddedBeam:
        length = round(random.uniform(5, 10), 1)
        first = round(length * random.uniform(0.18, 0.66), 1)
        beam = BeddedBeam(
            length_m=length,
            load1_position_m=first,
            load2_position_m=round(min(first + length * random.uniform(0.08, 0.32), 0.82 * length), 1),
            load1_kn=10 * random.randint(15, 65),
            load2_kn=10 * random.randint(15, 65),
            youngs_modulus_gpa=210,
            inertia_mm4=significant(random.uniform(1.5e8, 4.8e8)),
            width_m=round(random.uniform(0.4, 0.65), 2),
            subgrade_modulus_mn_per_m3=random.randint(30, 90),
        )
        if not 1.3 <= float(self._answers(beam)[_UPLIFT]) <= 25:
            raise OutOfScope("the uplift is too small to gauge, or too large for small deflections")
        return beam

    def method_a(self, given: BeddedBeam) -> Solution:
        return exponentials.solve(given)

    def method_b(self, given: BeddedBeam) -> Solution:
        return transfer_matrices.solve(given)

    def shortcuts(self, given: BeddedBeam) -> dict[str, Answers]:
        return {"bed_also_pulls": exponentials.bonded(given), "rigid_beam": _rigid(given)}

    def misreadings(self, given: BeddedBeam) -> dict[str, Misreading[BeddedBeam]]:
        mirrored = given.but(
            load1_position_m=given.length_m - given.load1_position_m,
            load2_position_m=given.length_m - given.load2_position_m,
        )
        return {
            "modulus already per metre of beam": Misreading(given.but(width_m=1.0), "the contact pressure is"),
            "positions from the right": Misreading(mirrored, "from the left end"),
        }

    def twins(self, given: BeddedBeam, random: Random) -> TwinInputs[BeddedBeam]:
        answers = self._answers(given)
        uplift = float(answers[_UPLIFT])
        left = exponentials.solve(given.but(gauge_end="left", gauge_reading_mm=0.0)).certificate
        end = "left" if abs(left["true_end_displacement_mm"] + uplift) < 1e-9 else "right"
        valid = given.but(gauge_end=end, gauge_reading_mm=round(-uplift, 2))
        flawed = valid.but(gauge_reading_mm=round(uplift * random.uniform(0.75, 0.85), 2))
        # Whoever sets the gauge aside finds the valid twin's answers.
        repaired = {name: value for name, value in answers.items() if name != _UPLIFT}
        return TwinInputs(valid, flawed, "gauge_reading_mm", repaired=(repaired,))

    def asked(self, given: BeddedBeam) -> tuple[Asked, ...]:
        return tuple(asked for asked in self.quantities if asked.name != _UPLIFT or given.gauge_end is None)

    def describe(self, given: BeddedBeam) -> str:
        gauge = (
            f"\nAn accurate gauge at the {given.gauge_end} end, zeroed before loading, shows a displacement of "
            f"{given.gauge_reading_mm:+.2f} mm under these loads (downward positive)."
            if given.gauge_end
            else ""
        )
        return (
            f"A straight steel beam, {given.length_m:g} m long and free at both ends, lies on a level Winkler bed. "
            f"E = {given.youngs_modulus_gpa:g} GPa, I = {given.inertia_mm4 / 1e6:g}×10^6 mm^4, and the beam bears on "
            f"the bed over a width of {given.width_m:g} m.\n"
            f"Where the beam presses down, the contact pressure is {given.subgrade_modulus_mn_per_m3:g} MN/m^3 times "
            "the deflection. The bed cannot pull, and nothing holds the beam down.\n"
            "Treat the beam as a weightless, linear-elastic Euler–Bernoulli beam with small deflections.\n"
            f"The only loads are two downward forces: {given.load1_kn:g} kN at {given.load1_position_m:g} m and "
            f"{given.load2_kn:g} kN at {given.load2_position_m:g} m, both measured from the left end.{gauge}"
        )

    def explain_flaw(self, given: BeddedBeam, certificate: Certificate) -> str:
        return (
            f"The other data fix the {given.gauge_end} end's displacement at "
            f"{certificate['true_end_displacement_mm']:+.2f} mm (downward positive), so the gauge cannot show "
            f"{given.gauge_reading_mm:+.2f} mm."
        )

    def _answers(self, beam: BeddedBeam) -> Answers:
        return exponentials.solve(beam).answers or {}


def _rigid(beam: BeddedBeam) -> Answers:
    """A rigid footing: the pressure is a trapezium, or a triangle if the resultant leaves the middle third."""
    length, total = beam.length_m, beam.load1_kn + beam.load2_kn
    resultant = sum(at * force for at, force in beam.loads) / total
    is_mirrored = resultant > length / 2
    loads = [(length - at if is_mirrored else at, force) for at, force in beam.loads]
    contact = min(length, 3 * min(resultant, length - resultant))
    peak = total / contact * (4 - 6 * min(resultant, length - resultant) / contact)
    fall = 2 * (peak - total / contact) / contact
    sagging = max(
        peak * x**2 / 2 - fall * x**3 / 6 - sum(force * max(x - at, 0) for at, force in loads)
        for x in (min(at, contact) for at, _ in loads)
    )
    near, far = peak / beam.bed_stiffness, (peak - fall * length) / beam.bed_stiffness
    return answers_of(beam, (far, near) if is_mirrored else (near, far), contact, near, sagging)
