"""H06's data, readings and shortcuts."""

from flawline.mechanics._hard.family import Datum, Gauge, HardFamily, Observation, StandIn
from flawline.mechanics._hard.h06_buffered_sled import harmonic_pieces, time_steps
from flawline.mechanics.family import Asked

BUFFERED_SLED = HardFamily(
    name="H06",
    title="Sled between a buffer and a stop",
    package=__package__,
    data=(
        Datum("mass_kg", 2500, 5000, 100, 0),
        Datum("friction_kn", 6, 12, 0.5, 2),
        Datum("spring_stiffness_kn_per_mm", 2.5, 5, 0.1, 3),
        Datum("spring_strength_kn", 65, 110, 1, 1),
        Datum("buffer_gap_mm", 14, 32, 1, 2),
        Datum("buffer_stiffness_kn_per_mm", 8, 20, 0.5, 2),
        Datum("buffer_strength_kn", 80, 160, 5, 1),
        Datum("stop_position_mm", -34, -14, 1, 2, is_signed=True),
        Datum("stop_stiffness_kn_per_mm", 10, 30, 1, 2),
        Datum("force1_kn", 85, 140, 5, 1, is_signed=True),
        Datum("end1_ms", 45, 80, 1, 1),
        Datum("start2_ms", 130, 230, 1, 1),
        Datum("force2_kn", -160, -90, 5, 1, is_signed=True),
        Datum("end2_ms", 250, 310, 1, 1),
        Datum("blow_m_per_s", 1.2, 2.2, 0.05, 3, is_signed=True),
    ),
    readings=(
        Gauge("velocity_m_per_s", "The sled's velocity in test 1 as the second force begins", "m/s", 0.01, 3),
        Gauge("leftmost1_mm", "The least x in test 1", "mm", 0.5, 1),
        Gauge("position_mm", "The sled's x in test 1 as the second force ends", "mm", 0.4, 1),
        Observation(
            "buffer",
            "After the second force ended in test 1, the sled",
            ("never met the buffer", "met the buffer again"),
            0.5,
        ),
    ),
    quantities=(
        Asked("rest1_mm", "x where the sled comes to rest in test 1", "mm"),
        Asked("crush_mm", "the buffer's total permanent shortening after both tests", "mm"),
        Asked("rest2_mm", "x where the sled comes to rest in test 2", "mm"),
    ),
    method_a=harmonic_pieces.respond,
    method_b=time_steps.respond,
    shortcuts={
        "spring_stays_elastic": lambda data: {"spring_strength_kn": 1e5},
        "buffer_stays_elastic": lambda data: {"buffer_strength_kn": 1e5},
        "ignore_stop": lambda data: {"stop_position_mm": -1e5},
    },
    stand_ins={
        "buffer_strength_kn": StandIn("It crushes at a constant {} kN,", "It is {} mm wide, is crushable,"),
        "blow_m_per_s": StandIn(
            "A hammer blow gives the sled a sudden velocity of {} m/s.",
            "A hammer {} m in length gives the sled a sudden velocity.",
        ),
    },
    least_answers={"rest1_mm": 4, "crush_mm": 4, "rest2_mm": 4},
    ascending=("leftmost1_mm", "position_mm"),
    agreement=1e-3,
)
