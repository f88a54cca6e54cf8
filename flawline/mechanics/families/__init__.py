"""The families of problems. Each is a folder or a file that can be checked against a textbook."""

from typing import Any

from flawline.errors import suggest
from flawline.mechanics.families.disks.t11_spin_test import SpinTest
from flawline.mechanics.families.disks.t12_shrink_fit import ShrinkFit
from flawline.mechanics.families.t02_two_span_beam.family import TwoSpanBeam
from flawline.mechanics.families.t04_beam_on_bed.family import BeamOnBed
from flawline.mechanics.families.t08_cosine_strip.family import CosineStrip
from flawline.mechanics.families.tier1 import TIER_1
from flawline.mechanics.family import Family

TIER_2: tuple[Family[Any], ...] = (TwoSpanBeam(), BeamOnBed(), CosineStrip(), SpinTest(), ShrinkFit())
FAMILIES = {family.name: family for family in (*TIER_1, *TIER_2)}


def find_family(name: str) -> Family[Any]:
    if name not in FAMILIES:
        raise ValueError(f"There is no family {name!r}.{suggest(name, FAMILIES)}")
    return FAMILIES[name]
