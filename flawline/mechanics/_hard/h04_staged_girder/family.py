"""H04's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn, numbered
from flawline.mechanics._hard.h04_staged_girder import force_method, stiffness_method
from flawline.mechanics.family import Asked

STAGED_GIRDER = HardFamily(
    name="H04",
    title="Girder built in stages",
    package=__package__,
    data=(
        Datum("segment_m", 9, 12, 0.5, 3),
        Datum("steel_stiffness_mnm2", 900, 1500, 50, 0),
        Datum("steel_weight_kn_per_m", 12, 20, 0.5, 2),
        *numbered("stiffness{}_kn_per_mm", 3, 4, 10, 0.1, 3),
        Datum("strength1_kn", 400, 620, 5, 1),
        Datum("strength2_kn", 480, 680, 5, 1),
        Datum("strength3_kn", 260, 400, 5, 1),
        Datum("jacking1_kn", 60, 140, 5, 1),
        Datum("jacking2_kn", 110, 210, 5, 1),
        Datum("jacking3_kn", 60, 120, 5, 1),
        Datum("gap_mm", 10, 28, 1, 2, is_signed=True),
        Datum("bearing_stiffness_kn_per_mm", 20, 60, 1, 2),
        Datum("slab_weight_kn_per_m", 18, 30, 0.5, 2),
        Datum("composite_stiffness_mnm2", 2200, 3400, 50, 0),
        Datum("load1_kn", 600, 1000, 10, 1, is_signed=True),
        Datum("lift_mm", 20, 70, 1, 2, is_signed=True),
        Datum("load2_kn", 700, 1400, 10, 1, is_signed=True),
    ),
    readings=(
        Gauge("tension3_kn", "The tension in hanger 2 at the end of stage 3", "kN", 3, 0, "strength2_kn"),
        Gauge("deflection5_mm", "The downward movement of J2 during stage 5", "mm", 0.5, 1),
        Gauge("clamp_moment6_knm", "The hogging moment at O at the end of stage 6", "kN·m", 30, 0),
        Observation("bearing4", "At the end of stage 4, J3 was", ("clear of the bearing", "touching the bearing"), 5),
    ),
    quantities=(
        Asked("tension6_kn", "the tension in hanger 2 at the end of stage 6", "kN"),
        Asked("final_bearing_kn", "the force in the bearing at the end of stage 8", "kN"),
        Asked("deflection8_mm", "the downward movement of J1 during stage 8", "mm"),
        Asked("final_tension_kn", "the tension in hanger 2 at the end of stage 8", "kN"),
    ),
    method_a=force_method.respond,
    method_b=stiffness_method.respond,
    shortcuts={
        "hangers_stay_elastic": lambda data: {f"strength{hanger}_kn": 1e5 for hanger in (1, 2, 3)},
        "steel_alone": lambda data: {"composite_stiffness_mnm2": data["steel_stiffness_mnm2"]},
        "ignore_gap": lambda data: {"gap_mm": 0},
    },
    stand_ins={
        "strength1_kn": StandIn("yield force {} kN.", "anchor mass {} kg."),
        "lift_mm": StandIn("seat is raised by {} mm.", "seat is raised, in {} s."),
    },
    least_answers={"tension6_kn": 40, "final_bearing_kn": 40, "deflection8_mm": 5, "final_tension_kn": 40},
)
