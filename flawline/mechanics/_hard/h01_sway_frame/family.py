"""H01's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn
from flawline.mechanics._hard.h01_sway_frame import force_method, stiffness_method
from flawline.mechanics.family import Asked

SWAY_FRAME = HardFamily(
    name="H01",
    title="Portal frame swayed back and forth",
    package=__package__,
    data=(
        Datum("height_m", 3.6, 4.8, 0.1, 3),
        Datum("span_m", 6.5, 8.5, 0.1, 3),
        Datum("load_position_m", 2.6, 4.4, 0.1, 3),
        Datum("left_stiffness_mnm2", 12, 30, 0.5, 2),
        Datum("beam_stiffness_mnm2", 16, 36, 0.5, 2),
        Datum("right_stiffness_mnm2", 12, 30, 0.5, 2),
        Datum("strength_a_knm", 170, 330, 5, 1),
        Datum("strength_b_knm", 170, 290, 5, 1),
        Datum("strength_c_knm", 160, 230, 5, 1),
        Datum("strength_d_knm", 130, 230, 5, 1),
        Datum("strength_e_knm", 170, 330, 5, 1),
        Datum("column_load_kn", 500, 1100, 10, 1, is_signed=True),
        Datum("beam_load1_kn", 95, 145, 1, 1, is_signed=True),
        Datum("sway1_mm", 45, 85, 1, 1, is_signed=True),
        Datum("sway2_mm", -70, -30, 1, 1, is_signed=True),
        Datum("beam_load2_kn", 125, 175, 1, 1, is_signed=True),
        Datum("sway3_mm", 25, 75, 1, 1, is_signed=True),
        Datum("mass_t", 110, 220, 1, 1),
    ),
    readings=(
        Gauge("jack_force2_kn", "The jack's force at the end of stage 2", "kN", 2, 1),
        Gauge("deflection3_mm", "The downward deflection of C at the end of stage 3", "mm", 0.4, 1),
        Gauge("frequency_hz", "The frequency of small sway vibrations after stage 6, hinges locked", "Hz", 0.01, 3),
        Observation("hinge_b", "By the end of stage 3, the hinge at B had", ("never turned", "been turning"), 3),
    ),
    quantities=(
        Asked("jack_force_kn", "the jack's force at the end of stage 5", "kN"),
        Asked("residual_sway_mm", "the sway after stage 6", "mm"),
        Asked("final_deflection_mm", "the downward deflection of C after stage 6, from the unloaded frame", "mm"),
    ),
    method_a=force_method.respond,
    method_b=stiffness_method.respond,
    shortcuts={
        "ignore_column_loads": lambda data: {"column_load_kn": 0},
        "forget_earlier_sways": lambda data: {"sway1_mm": 0, "sway2_mm": 0},
        "beam_stays_elastic": lambda data: {"strength_c_knm": 1e5},
    },
    stand_ins={
        f"strength_{hinge.lower()}_knm": StandIn(
            f"At {hinge} the plastic moment is {{}} kN·m.", f"At {hinge} the painted band covers {{}} mm."
        )
        for hinge in "AC"
    }
    | {"sway3_mm": StandIn("The sway is taken to {} mm.", "The sway is moved for {} s.")},
    least_answers={"jack_force_kn": 30, "residual_sway_mm": 5, "final_deflection_mm": 10},
)
