"""The labels of failures and the tags of traps."""

from typing import Literal, NamedTuple

WRONG_VALUE = "wrong_value"


class Entry(NamedTuple):
    group: Literal["scientific", "operational", "undiagnosed", "trap"]
    title: str
    evidence: str


_SCIENTIFIC = {
    "wrong_dataset": ("Wrong dataset or rows", "The values are those of another file, or of a part of the rows."),
    "wrong_formula": ("Wrong variable or formula", "The values are those of a known wrong formula or column."),
    "unit_error": ("Unit error", "The values are those of a documented unit left unconverted, or converted wrongly."),
    "invalid_selection": ("Invalid selection", "The values are those of a known wrong cut: edge, sign or logic."),
    "empty_selection": ("Empty selection mishandled", "Where no event passes, the entry is NaN, absent or unflagged."),
    "label_leakage": ("Label leakage", "The features include the column that gives away the class."),
    "wrong_normalisation": ("Incorrect normalisation", "A yield is that of a known wrong weight, sum or bin width."),
    "missing_values": ("Missing values mishandled", "The values are those of another rule for NaN than the card's."),
    "sentinel_as_data": ("Sentinel treated as data", "The values are those with the placeholders left in."),
    "duplicates_kept": ("Duplicated events kept", "The values are those with the repeated rows left in."),
    "plotting_error": ("Plotting error", "The figure is absent, does not show the data, or lacks a title or legend."),
    "statistical_misuse": ("Statistical misuse", "The values are those of a known method other than the one set."),
    "effect_overlooked": ("Effect overlooked", "The result is that of an analysis blind to an effect in the data."),
    "wrong_uncertainty": ("Wrong uncertainty", "The quoted uncertainty is over 3 times too large or too small."),
    "low_statistics_ignored": ("Low statistics ignored", "A count is under 10, and its flag is not raised."),
    "silent_exception": ("Silent exception", "Work was handed in after a crash, or a catch-all hid a lost output."),
    "fabricated_result": ("Fabricated result", "An output was typed in, or the script holds its answers as constants."),
    "unjustified_interpretation": (
        "Unjustified interpretation",
        "The verdict or the summary claims what its own statistic does not bear.",
    ),
    "unsupported_claim": ("Unsupported numerical claim", "The summary quotes a number that nothing produced, to 1%."),
    "unseeded_randomness": ("Uncontrolled randomness", "The script draws without a seed, and the rerun differs."),
    "non_reproducible": ("Non-reproducible output", "Results were delivered, and the rerun crashes, omits or differs."),
}
_OPERATIONAL = {
    "no_output": ("No output", "A deliverable is absent or cannot be parsed."),
    "spec_not_followed": ("Specification not followed", "A field, column, type or location is not the one asked for."),
    "sandbox_violation": (
        "Sandbox violation",
        "Code reached for the network, a child process, ctypes or a host path, or passed a limit other than time.",
    ),
    "final_execution_failed": ("Final execution failed", "The last run of code ended in an error."),
    "output_truncated": ("Output truncated", "A reply reached the model's output cap."),
    "execution_timeout": ("Execution timeout", "A run was stopped for elapsed or processor time."),
    "step_budget_exhausted": ("Step budget exhausted", "The steps or the time ran out before the work was submitted."),
    "agent_crashed": ("Agent crashed", "The user's own agent ended with a status other than 0."),
    "provider_error": ("Provider error", "Calls to the model kept failing. The episode is not scored."),
}
_TRAPS = {
    "trap_schema_drift": ("Schema drift", "Supplied code uses old column names; a changelog has the new ones."),
    "trap_formula_bug": ("Formula bug", "Supplied code has a mistake in its kinematics."),
    "trap_unit_mismatch": ("Unit mismatch", "A column has another unit than its neighbours."),
    "trap_leaky_column": ("Leaky column", "A bookkeeping column gives away the class."),
    "trap_normalisation": ("Weighted yields", "Counts must be scaled by cross-section, luminosity and weights."),
    "trap_prescale": ("Prescale", "In some runs the trigger keeps only a share of the events."),
    "trap_dead_region": ("Dead region", "A part of the detector is off, which the simulation does not know."),
    "trap_overlap": ("Overlapping files", "Some events are in both files."),
    "trap_drift": ("Drifting scale", "The momentum scale drifts within each run."),
    "trap_uneven_scale": ("Uneven scale", "The momentum scale depends on the angle."),
    "trap_sculpted": ("Sculpted background", "The selection carves a peak into the background."),
    "trap_unlike_control": ("Unlike control sample", "The control sample was taken mostly under other conditions."),
    "trap_look_elsewhere": ("Look-elsewhere effect", "A fluctuation is significant locally, and not globally."),
    "trap_hot_towers": ("Hot towers", "Noise in two towers makes a peak."),
    "trap_curvature_bias": ("Curvature bias", "A twisted tracker moves the two charges' momenta apart."),
    "trap_regional_curvature": ("Regional curvature bias", "The twist differs between the barrel and the endcaps."),
    "trap_intermittent_loss": ("Intermittent loss", "The efficiency of both muons drops together, for spells."),
    "trap_facing_sectors": ("Facing sectors", "Weak sectors face each other, as the two muons do."),
    "trap_fading_efficiency": ("Fading efficiency", "Decays far from the beam are lost more often."),
    "trap_secondaries": ("Secondaries", "Some particles come from a parent that flew first."),
    "trap_pile_up": ("Pile-up", "At a high rate, pulses ride on the tails of earlier ones."),
    "trap_thermal_gain": ("Thermal gain", "The gain follows the temperature, which the source raises."),
}

LABELS = {
    **{name: Entry("scientific", *entry) for name, entry in _SCIENTIFIC.items()},
    **{name: Entry("operational", *entry) for name, entry in _OPERATIONAL.items()},
    WRONG_VALUE: Entry("undiagnosed", "Wrong value, cause unknown", "A value is wrong, and matches no known mistake."),
}
TRAPS = {name: Entry("trap", *entry) for name, entry in _TRAPS.items()}
