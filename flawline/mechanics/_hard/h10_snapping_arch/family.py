"""H10's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn, numbered
from flawline.mechanics._hard.h10_snapping_arch import by_marching, by_rates
from flawline.mechanics.family import Asked

SNAPPING_ARCH = HardFamily(
    name="H10",
    title="Shallow arch under two blasts",
    package=__package__,
    data=(
        Datum("span_m", 5, 6, 0.1, 4),
        Datum("mass_t", 1.8, 2.8, 0.1, 4),
        Datum("crown_x_m", 2, 2.6, 0.1, 4),
        Datum("rise_m", 0.55, 0.75, 0.01, 4),
        *numbered("stiffness{}_kn_per_mm", 2, 8, 14, 0.5, 3),
        Datum("strength1_kn", 450, 700, 10, 1),
        Datum("drag_kn_s_per_m", 5, 10, 0.5, 3, is_signed=True),
        Datum("duration1_s", 0.12, 0.2, 0.01, 4),
        Datum("blast1_kn", -280, -190, 5, 2, is_signed=True),
        Datum("duration2_s", 0.1, 0.18, 0.01, 4),
        Datum("blast2_kn", 160, 300, 5, 2, is_signed=True),
    ),
    readings=(
        Gauge("least1_mm", "The crown's least y before t = 0.5 s", "mm", 6, 0),
        Gauge("y1_mm", "The crown's y at t = 0.5 s", "mm", 6, 0),
        Gauge("set1_mm", "The left bar's net plastic extension at t = 0.5 s", "mm", 1, 1),
        Observation("heading", "At t = 0.5 s, the crown's y was", ("decreasing", "increasing"), 0.1),
    ),
    quantities=(
        Asked("greatest_mm", "the crown's greatest y between t = 0.5 s and t = 0.9 s", "mm"),
        Asked("final_y_mm", "the crown's y at t = 0.9 s", "mm"),
        Asked("final_set_mm", "the left bar's net plastic extension at t = 0.9 s (shortening negative)", "mm"),
    ),
    method_a=by_marching.respond,
    method_b=by_rates.respond,
    shortcuts={
        "bar_stays_elastic": lambda data: {"strength1_kn": 1e6},
        "ignore_drag": lambda data: {"drag_kn_s_per_m": 0},
        "forget_first_blast": lambda data: {"blast1_kn": 0},
    },
    stand_ins={"blast2_kn": StandIn("The force's peak is {} kN.", "Its source is {} m away.")},
    least_answers={"greatest_mm": 100, "final_y_mm": 100, "final_set_mm": 20},
    ascending=("least1_mm", "y1_mm"),
    agreement=2e-3,
)
