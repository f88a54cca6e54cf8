"""H03's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn, numbered
from flawline.mechanics._hard.h03_friction_pads import by_events, by_steps
from flawline.mechanics.family import Asked

FRICTION_PADS = HardFamily(
    name="H03",
    title="Block on friction pads",
    package=__package__,
    data=(
        Datum("position2_m", 1.2, 2.0, 0.1, 3),
        Datum("position3_m", 3.0, 3.8, 0.1, 3),
        Datum("normal_stiffness_kn_per_mm", 30, 70, 1, 2),
        Datum("shear_stiffness_kn_per_mm", 12, 30, 1, 2),
        *numbered("friction{}", 3, 0.25, 0.65, 0.01, 3),
        Datum("strut_stiffness_kn_per_mm", 12, 32, 1, 2),
        Datum("strut_height_m", 0.4, 1.0, 0.1, 3),
        Datum("strut_slope_deg", 15, 35, 1, 1, is_signed=True),
        Datum("weight_kn", 420, 600, 10, 1),
        Datum("weight_position_m", 1.4, 2.0, 0.1, 3),
        Datum("push_height_m", 1.7, 2.5, 0.1, 3),
        Datum("push1_kn", 270, 400, 5, 1, is_signed=True),
        Datum("push2_kn", -260, -130, 5, 1, is_signed=True),
        Datum("push3_kn", 110, 240, 5, 1, is_signed=True),
        Datum("ballast_position_m", 0.2, 1.2, 0.1, 3, is_signed=True),
        Datum("ballast_kn", 100, 300, 5, 1, is_signed=True),
    ),
    readings=(
        Gauge("slide2_mm", "The base's x displacement at the end of stage 2", "mm", 0.1, 2),
        Gauge("strut3_kn", "The strut's tension at the end of stage 3", "kN", 1, 1),
        Gauge("normal4_kn", "The normal force on pad 1 at the end of stage 4", "kN", 1.5, 1, "weight_kn"),
        Observation("pad1", "At the end of stage 2, pad 1 was", ("clear of the base", "touching the base"), 3),
    ),
    quantities=(
        Asked("slide4_mm", "the base's x displacement at the end of stage 4", "mm"),
        Asked("final_strut_kn", "the strut's tension after stage 6 (compression negative)", "kN"),
        Asked("final_friction1_kn", "the x component of pad 1's force on the block after stage 6", "kN"),
        Asked("final_friction3_kn", "the x component of pad 3's force on the block after stage 6", "kN"),
    ),
    method_a=by_events.respond,
    method_b=by_steps.respond,
    shortcuts={
        "level_strut": lambda data: {"strut_slope_deg": 0},
        "forget_earlier_pushes": lambda data: {"push1_kn": 0, "push2_kn": 0},
        "forget_first_push": lambda data: {"push1_kn": 0},
    },
    stand_ins={
        "ballast_kn": StandIn("The ballast weighs {} kN.", "Adding it all takes {} s."),
        "ballast_position_m": StandIn("added at x = {} m,", "lowered {} m down,"),
    },
    least_answers={"slide4_mm": 1, "final_strut_kn": 8, "final_friction1_kn": 8, "final_friction3_kn": 8},
)
