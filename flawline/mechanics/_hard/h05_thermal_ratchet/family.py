"""H05's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn, numbered
from flawline.mechanics._hard.h05_thermal_ratchet import by_events, by_steps
from flawline.mechanics.family import Asked

THERMAL_RATCHET = HardFamily(
    name="H05",
    title="Thermal ratchet of a hung beam",
    package=__package__,
    data=(
        Datum("hardening_percent", 4, 12, 1, 2),
        *numbered("stiffness{}_kn_per_mm", 4, 100, 220, 5, 1),
        *numbered("strength{}_kn", 4, 150, 280, 5, 1),
        Datum("position2_m", 0.7, 1.3, 0.1, 3),
        Datum("position3_m", 1.7, 2.3, 0.1, 3),
        Datum("position4_m", 2.8, 3.4, 0.1, 3),
        Datum("expansion_mm_per_k", 0.018, 0.024, 0.001, 5),
        Datum("load_kn", 480, 660, 10, 1, is_signed=True),
        Datum("load_position_m", 1.3, 1.8, 0.05, 3),
        Datum("heating2_k", 90, 190, 5, 1, is_signed=True),
        Datum("heating3_k", 90, 190, 5, 1, is_signed=True),
        Datum("heating1_k", 150, 320, 5, 1, is_signed=True),
    ),
    readings=(
        Gauge("drop1_mm", "The drop at bar 1 at the end of cycle 1", "mm", 0.02, 2),
        Gauge("tension2_kn", "The tension in bar 3 at the end of cycle 2", "kN", 2, 0, "strength3_kn"),
        Gauge("drop4_mm", "The drop at bar 4 at the end of cycle 4", "mm", 0.04, 2),
        Observation("bar4", "By the end of cycle 1, bar 4 had", ("never yielded", "been yielding"), 2),
    ),
    quantities=(
        Asked("ratcheted_drop_mm", "the drop at the load at the end of cycle 5", "mm"),
        Asked("final_drop_mm", "the drop at bar 1 after the load is removed", "mm"),
        Asked("residual_tension_kn", "the tension in bar 2 after the load is removed (compression negative)", "kN"),
    ),
    method_a=by_events.respond,
    method_b=by_steps.respond,
    shortcuts={
        "no_hardening": lambda data: {"hardening_percent": 0.01},
        "only_bar_2_cycles": lambda data: {"heating3_k": 0},
        "only_bar_3_cycles": lambda data: {"heating2_k": 0},
    },
    stand_ins={
        "heating1_k": StandIn("slowly heated by {} K,", "slowly heated in {} s,"),
        "strength1_kn": StandIn("yield force {} kN.", "pins {} mm across."),
    },
    least_answers={"ratcheted_drop_mm": 1, "final_drop_mm": 0.5, "residual_tension_kn": 20},
)
