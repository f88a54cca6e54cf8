"""Tier 1: standard problems of one topic each. A file holds a family's statement, its steps and its method B."""

from typing import Any

from flawline.mechanics.families.tier1.f01_heated_column import HeatedColumn
from flawline.mechanics.families.tier1.f02_settling_bearing import SettlingBearing
from flawline.mechanics.families.tier1.f03_torsional_rotor import TorsionalRotor
from flawline.mechanics.families.tier1.f04_bonded_bed import BondedBed
from flawline.mechanics.families.tier1.f05_notched_shaft import NotchedShaft
from flawline.mechanics.families.tier1.f06_cracked_strip import CooledCrack
from flawline.mechanics.families.tier1.f07_thick_cylinder import ThickCylinder
from flawline.mechanics.families.tier1.f08_three_bar_truss import ThreeBarTruss
from flawline.mechanics.families.tier1.f09_bolted_joint import BoltedJoint
from flawline.mechanics.families.tier1.f10_strain_rosette import StrainRosette
from flawline.mechanics.families.tier1.f11_hanging_cable import HangingCable
from flawline.mechanics.families.tier1.f12_forced_oscillator import ForcedOscillator
from flawline.mechanics.families.tier1.f13_eccentric_footing import EccentricFooting
from flawline.mechanics.worked.family import WorkedFamily

TIER_1: tuple[WorkedFamily[Any], ...] = (
    HeatedColumn(),
    SettlingBearing(),
    TorsionalRotor(),
    BondedBed(),
    NotchedShaft(),
    CooledCrack(),
    ThickCylinder(),
    ThreeBarTruss(),
    BoltedJoint(),
    StrainRosette(),
    HangingCable(),
    ForcedOscillator(),
    EccentricFooting(),
)
