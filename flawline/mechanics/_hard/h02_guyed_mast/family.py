"""H02's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn, numbered
from flawline.mechanics._hard.h02_guyed_mast import by_events, by_steps
from flawline.mechanics.family import Asked

GUYED_MAST = HardFamily(
    name="H02",
    title="Guyed mast in a veering storm",
    package=__package__,
    data=(
        Datum("mast_stiffness_kn_per_mm", 0.6, 1.4, 0.05, 3),
        *(Datum(f"direction{guy + 1}_deg", 5 + 72 * guy, 45 + 72 * guy, 1, 1, is_signed=True) for guy in range(5)),
        *numbered("stiffness{}_kn_per_mm", 5, 2, 5, 0.1, 3),
        *numbered("strength{}_kn", 5, 60, 110, 1, 1),
        Datum("take_up_mm", 10, 17, 0.5, 2, is_signed=True),
        Datum("force1_x_kn", 120, 175, 1, 1, is_signed=True),
        Datum("force1_y_kn", -70, 40, 1, 1, is_signed=True),
        Datum("force2_x_kn", -50, 70, 1, 1, is_signed=True),
        Datum("force2_y_kn", 115, 170, 1, 1, is_signed=True),
        Datum("force3_x_kn", -150, -80, 1, 1, is_signed=True),
        Datum("force3_y_kn", -70, 50, 1, 1, is_signed=True),
        Datum("retightening_mm", 12, 36, 0.5, 2, is_signed=True),
        Datum("force4_x_kn", 30, 110, 1, 1, is_signed=True),
        Datum("force4_y_kn", -150, -80, 1, 1, is_signed=True),
        Datum("mass_t", 12, 30, 0.5, 2),
    ),
    readings=(
        Gauge("displacement3_y_mm", "The head's y displacement at the end of stage 3", "mm", 0.5, 1),
        Gauge("tension4_kn", "The tension in guy 5 at the end of stage 4", "kN", 0.8, 1, "strength5_kn"),
        Gauge("frequency_hz", "The lower frequency of very small elastic vibrations after stage 5", "Hz", 0.02, 2),
        Observation("guy4", "At the end of stage 5, guy 4 was", ("slack", "tight"), 1),
    ),
    quantities=(
        Asked("retightened_tension_kn", "the tension in guy 3 at the end of stage 6", "kN"),
        Asked("final_x_mm", "the head's x displacement at the end of stage 7", "mm"),
        Asked("final_y_mm", "the head's y displacement at the end of stage 7", "mm"),
    ),
    method_a=by_events.respond,
    method_b=by_steps.respond,
    shortcuts={
        "guys_stay_elastic": lambda data: {f"strength{guy}_kn": 1e5 for guy in range(1, 6)},
        "forget_first_gust": lambda data: {"force1_x_kn": 0, "force1_y_kn": 0},
        "forget_second_gust": lambda data: {"force2_x_kn": 0, "force2_y_kn": 0},
    },
    stand_ins={
        "strength2_kn": StandIn("yield force {} kN.", "anchor mass {} kg."),
        "retightening_mm": StandIn("shortens it by a further {} mm.", "shortens it further, in {} min."),
    },
    least_answers={"retightened_tension_kn": 8, "final_x_mm": 6, "final_y_mm": 6},
)
