"""The families of Tier 3."""

from flawline.mechanics._hard.h01_sway_frame.family import SWAY_FRAME
from flawline.mechanics._hard.h02_guyed_mast.family import GUYED_MAST
from flawline.mechanics._hard.h03_friction_pads.family import FRICTION_PADS
from flawline.mechanics._hard.h04_staged_girder.family import STAGED_GIRDER
from flawline.mechanics._hard.h05_thermal_ratchet.family import THERMAL_RATCHET
from flawline.mechanics._hard.h06_buffered_sled.family import BUFFERED_SLED
from flawline.mechanics._hard.h07_isolated_building.family import ISOLATED_BUILDING
from flawline.mechanics._hard.h08_dropped_load.family import DROPPED_LOAD
from flawline.mechanics._hard.h09_landing_leg.family import LANDING_LEG
from flawline.mechanics._hard.h10_snapping_arch.family import SNAPPING_ARCH

_PIECEWISE_LINEAR = (SWAY_FRAME, GUYED_MAST, FRICTION_PADS, STAGED_GIRDER, THERMAL_RATCHET, BUFFERED_SLED)
_NONLINEAR = (ISOLATED_BUILDING, DROPPED_LOAD, LANDING_LEG, SNAPPING_ARCH)
TIER_3 = {family.name: family for family in (*_PIECEWISE_LINEAR, *_NONLINEAR)}
