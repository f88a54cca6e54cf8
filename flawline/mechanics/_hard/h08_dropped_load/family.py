"""H08's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn
from flawline.mechanics._hard.h08_dropped_load import by_marching, by_rates
from flawline.mechanics.family import Asked

DROPPED_LOAD = HardFamily(
    name="H08",
    title="Load dropped on two ropes",
    package=__package__,
    data=(
        Datum("mass_t", 2, 3.2, 0.1, 3),
        Datum("length1_m", 4.8, 5.4, 0.1, 4),
        Datum("stiffness1_kn_per_m", 250, 450, 10, 1),
        Datum("strength1_kn", 80, 130, 5, 2),
        Datum("anchor_x_m", 3.5, 4.5, 0.1, 4, is_signed=True),
        Datum("anchor_y_m", 3, 4, 0.1, 4, is_signed=True),
        Datum("length2_m", 4.2, 5, 0.1, 4),
        Datum("stiffness2_kn_per_m", 80, 160, 5, 1),
        Datum("strength2_kn", 14, 28, 1, 2),
        Datum("drag_kn_s_per_m", 0.3, 0.8, 0.05, 3, is_signed=True),
        Datum("start_x_m", 2.4, 3.2, 0.1, 4, is_signed=True),
        Datum("start_y_m", 2.6, 3.4, 0.1, 4, is_signed=True),
        Datum("duration_s", 0.4, 0.7, 0.05, 4),
        Datum("push_kn", -55, -30, 1, 2, is_signed=True),
    ),
    readings=(
        Gauge("leftmost1_m", "The least x before t = 2.5 s", "m", 0.02, 2),
        Gauge("x1_m", "The load's x at t = 2.5 s", "m", 0.02, 2),
        Gauge("stretch1_mm", "The tag line's plastic stretch at t = 2.5 s", "mm", 8, 0),
        Observation("hoist", "At t = 2.5 s, the hoist rope was", ("slack", "tight"), 0.01),
    ),
    quantities=(
        Asked("final_x_m", "the load's x at t = 4 s", "m"),
        Asked("final_y_m", "the load's y at t = 4 s", "m"),
        Asked("final_stretch_mm", "the tag line's plastic stretch at t = 4 s", "mm"),
    ),
    method_a=by_marching.respond,
    method_b=by_rates.respond,
    shortcuts={
        "hoist_stays_elastic": lambda data: {"strength1_kn": 1e6},
        "tag_line_stays_elastic": lambda data: {"strength2_kn": 1e6},
        "ignore_drag": lambda data: {"drag_kn_s_per_m": 0},
    },
    stand_ins={"push_kn": StandIn("The force's peak is {} kN.", "A survey peg is at x = {} m.")},
    least_answers={"final_x_m": 0.4, "final_y_m": 1, "final_stretch_mm": 150},
    ascending=("leftmost1_m", "x1_m"),
    agreement=2e-3,
)
