"""OpenSees models of the Tier 3 families. Each predicts the answers and the readings, and shares no code with them."""

from flawline.mechanics.opensees._hard import (
    buffered_sled,
    dropped_load,
    friction_pads,
    guyed_mast,
    isolated_building,
    landing_leg,
    snapping_arch,
    staged_girder,
    sway_frame,
    thermal_ratchet,
)

MODELS = {
    "H01": sway_frame.respond,
    "H02": guyed_mast.respond,
    "H03": friction_pads.respond,
    "H04": staged_girder.respond,
    "H05": thermal_ratchet.respond,
    "H06": buffered_sled.respond,
    "H07": isolated_building.respond,
    "H08": dropped_load.respond,
    "H09": landing_leg.respond,
    "H10": snapping_arch.respond,
}
