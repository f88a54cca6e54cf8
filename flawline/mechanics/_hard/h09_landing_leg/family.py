"""H09's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn
from flawline.mechanics._hard.h09_landing_leg import by_marching, by_rates
from flawline.mechanics.family import Asked

LANDING_LEG = HardFamily(
    name="H09",
    title="Landing leg dropped on soil",
    package=__package__,
    data=(
        Datum("body_mass_t", 3.5, 5.5, 0.1, 3),
        Datum("foot_mass_t", 0.4, 0.7, 0.05, 4),
        Datum("gas_force_kn", 50, 100, 5, 2),
        Datum("gas_length_mm", 400, 560, 10, 1),
        Datum("orifice_kn_s2_per_m2", 8, 24, 1, 2, is_signed=True),
        Datum("soil_stiffness_kn_per_mm", 1.5, 3, 0.1, 3),
        Datum("soil_strength_kn", 105, 150, 5, 2),
        Datum("speed_m_per_s", 2.6, 3.6, 0.1, 3),
        Datum("duration_s", 0.15, 0.25, 0.01, 4),
        Datum("ram_kn", 100, 170, 5, 2, is_signed=True),
    ),
    readings=(
        Gauge("stroke1_mm", "The greatest stroke before t = 0.8 s", "mm", 2, 0),
        Gauge("crush1_mm", "The depth crushed by t = 0.8 s", "mm", 1.5, 1),
        Gauge("final_stroke1_mm", "The stroke at t = 0.8 s", "mm", 2, 0),
        Observation("heading", "At t = 0.8 s, the stroke was", ("decreasing", "increasing"), 0.02),
    ),
    quantities=(
        Asked("stroke_mm", "the greatest stroke between t = 0.8 s and t = 1.4 s", "mm"),
        Asked("crush_mm", "the whole depth crushed by t = 1.4 s", "mm"),
        Asked("final_stroke_mm", "the stroke at t = 1.4 s", "mm"),
    ),
    method_a=by_marching.respond,
    method_b=by_rates.respond,
    shortcuts={
        "soil_stays_elastic": lambda data: {"soil_strength_kn": 1e6},
        "ignore_orifice": lambda data: {"orifice_kn_s2_per_m2": 0},
        "linear_gas": lambda data: {name: 1e3 * data[name] for name in ("gas_force_kn", "gas_length_mm")},
    },
    stand_ins={"ram_kn": StandIn("The force's peak is {} kN.", "The ram's face is {} mm wide.")},
    least_answers={"stroke_mm": 50, "crush_mm": 30, "final_stroke_mm": 30},
    ascending=("final_stroke1_mm", "stroke1_mm"),
    agreement=2e-3,
)
