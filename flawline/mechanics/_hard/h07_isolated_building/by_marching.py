"""Method A: the base and the roof relative to the ground, in fixed steps. In kN, t, m and s."""

from flawline.mechanics._hard.family import Data, Response
from flawline.mechanics._hard.marching import March, Pair, Yielding, half_sine

_STEP_S = 1e-3


def respond(data: Data) -> Response:
    storey = Yielding(1e3 * data["storey_stiffness_kn_per_mm"], data["storey_strength_kn"])
    lead = Yielding(1e3 * data["lead_stiffness_kn_per_mm"], data["lead_strength_kn"])
    rubber, wall = 1e3 * data["rubber_stiffness_kn_per_mm"], 1e3 * data["wall_stiffness_kn_per_mm"]
    gap, damper = data["gap_mm"] / 1e3, data["damper_kn_s2_per_m2"]
    start, amplitude, half_period = 0, data["pulse1_m_per_s2"], data["period1_s"] / 2

    def accelerate(time: float, base: float, roof: float, speed: float, _: float) -> Pair:
        age = time - start
        ground = amplitude * (half_sine(age, half_period) - half_sine(age - half_period, half_period))
        shear = storey.force(roof - base)
        held = rubber * base + lead.force(base) + damper * speed * abs(speed)
        if abs(base) > gap:
            held += wall * (base - gap if base > 0 else base + gap)
        return (shear - held) / data["base_mass_t"] - ground, -shear / data["roof_mass_t"] - ground

    if data["period1_s"] > 2:
        raise ValueError("period1_s must be at most 2, when the second pulse begins")
    building = March(accelerate, _STEP_S)
    first, first_set = 1e3 * building.run(2)[0], 1e3 * storey.set
    start, amplitude, half_period = 2, data["pulse2_m_per_s2"], data["period2_s"] / 2
    second = 1e3 * building.run(3.5)[0]
    return {
        "greatest1_mm": first.max(),
        "base1_mm": first[-1],
        "drift1_mm": first_set,
        "left_wall": -first.min() - data["gap_mm"],
        "greatest_mm": second.max(),
        "final_base_mm": second[-1],
        "final_drift_mm": 1e3 * storey.set,
    }
