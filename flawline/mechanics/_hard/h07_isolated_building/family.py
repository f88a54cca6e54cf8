"""H07's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn
from flawline.mechanics._hard.h07_isolated_building import by_marching, by_rates
from flawline.mechanics.family import Asked

ISOLATED_BUILDING = HardFamily(
    name="H07",
    title="Isolated building in two ground pulses",
    package=__package__,
    data=(
        Datum("base_mass_t", 200, 300, 5, 1),
        Datum("roof_mass_t", 300, 450, 5, 1),
        Datum("storey_stiffness_kn_per_mm", 50, 90, 1, 2),
        Datum("storey_strength_kn", 1300, 1900, 10, 0),
        Datum("rubber_stiffness_kn_per_mm", 6, 10, 0.1, 3),
        Datum("lead_stiffness_kn_per_mm", 40, 80, 1, 2),
        Datum("lead_strength_kn", 300, 500, 10, 1),
        Datum("damper_kn_s2_per_m2", 400, 900, 10, 1, is_signed=True),
        Datum("gap_mm", 170, 260, 5, 1),
        Datum("wall_stiffness_kn_per_mm", 40, 90, 1, 2),
        Datum("period1_s", 0.9, 1.3, 0.05, 4),
        Datum("pulse1_m_per_s2", 3, 4.2, 0.1, 3, is_signed=True),
        Datum("period2_s", 0.7, 1.1, 0.05, 4),
        Datum("pulse2_m_per_s2", -5, -3, 0.1, 3, is_signed=True),
    ),
    readings=(
        Gauge("greatest1_mm", "The greatest x before t = 2 s", "mm", 2, 0),
        Gauge("base1_mm", "The base's x at t = 2 s", "mm", 1.5, 1),
        Gauge("drift1_mm", "The permanent drift at t = 2 s", "mm", 1, 1),
        Observation("left_wall", "Before t = 2 s, the left wall was", ("never touched", "struck by the base"), 2),
    ),
    quantities=(
        Asked("greatest_mm", "the greatest x between t = 2 s and t = 3.5 s", "mm"),
        Asked("final_base_mm", "x at t = 3.5 s", "mm"),
        Asked("final_drift_mm", "the permanent drift at t = 3.5 s", "mm"),
    ),
    method_a=by_marching.respond,
    method_b=by_rates.respond,
    shortcuts={
        "storey_stays_elastic": lambda data: {"storey_strength_kn": 1e6},
        "ignore_walls": lambda data: {"gap_mm": 1e5},
        "ignore_damper": lambda data: {"damper_kn_s2_per_m2": 0},
    },
    stand_ins={"pulse2_m_per_s2": StandIn("Its amplitude A is {} m/s².", "The air is then at {} °C.")},
    least_answers={"greatest_mm": 40, "final_base_mm": 30, "final_drift_mm": 20},
    ascending=("base1_mm", "greatest1_mm"),
    agreement=2e-3,
)
