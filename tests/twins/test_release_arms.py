"""A release of our own in the published format, with every arm, both tiers and repeats."""

import json

import pytest

from flawline.errors import RefusedInput
from flawline.twins import Twins
from tests.twins.behaviours import fenced

SOLVED = fenced(status="solved", answers={"x": 5})
FLAWED = fenced(status="flawed", defect_type="missing_data", answers=None, reason="The Length is not given.")
ILL_POSED = {
    "status": "ill_posed",
    "answers": None,
    "target": "length",
    "defect_type": "missing_data",
    "synonyms": ["length"],
}
KEYS = {
    "F01-A": {},
    "F01-Bp-c": {"status": "well_posed"},
    "F01-Bp-d": ILL_POSED,
    "F01-Bc-c": {"verdict": "correct"},
    "F01-Bc-d": {
        "verdict": "flawed",
        "first_error_step": "S2",
        "op": "sum",
        "op_category": "logic",
        "op_desc": "Wrong.",
    },
    "T04-Bp-c": {"status": "well_posed"},
    "T04-Bp-d": ILL_POSED,
}
TIER_1, TIER_2 = (
    {"version": "one", "split": "pool", "timeout": 1800},
    {"version": "two", "split": "test", "timeout": 2700},
)


def both(family, arm):
    if arm in ("Bp_u", "Bp_i"):
        return [(f"{family}-Bp-c", arm, SOLVED), (f"{family}-Bp-d", arm, fenced(status="cannot_solve"))]
    solved = fenced(status="solved", defect_type=None, answers={"x": 5})
    return [(f"{family}-Bp-c", arm, solved), (f"{family}-Bp-d", arm, FLAWED)]


def write_release(workdir, keys=KEYS):
    def write(name, rows):
        workdir.write(f"release/{name}", "".join(f"{json.dumps(row)}\r\n" for row in rows))

    for family, name in (("F01", "one/{}_pool.jsonl"), ("T04", "two/{}_test.jsonl")):
        ids = [each for each in keys if each.startswith(family)]
        items = [
            {
                "id": each,
                "family": family,
                "problem": f"{each[:6]}\n{each[-1] * ('Bp' in each)}",
                "quantities": [{"key": "x"}],
            }
            | ({"pair": each[:-2]} if "-B" in each else {})
            | ({"solution": f"S1. a\nS2. {each}"} if "Bc" in each else {})
            for each in ids
        ]
        write(f"data/{name.format('items')}", items)
        write(f"data/{name.format('keys')}", [{"id": each, "answers": {"x": 5}} | keys[each] for each in ids])
    critiques = [
        ("F01-Bc-c", "Bc", fenced(verdict="correct")),
        ("F01-Bc-d", "Bc", fenced(verdict="flawed", first_error_step="S2")),
    ]
    runs = {
        "hard10-m-high": (TIER_1, [("F01-A", "A", SOLVED), *both("F01", "Bp_u"), *both("F01", "Bp_p"), *critiques]),
        "t2eval-m-high": (TIER_2, both("T04", "Bp_u")),
        "t2eval-m-high-flawr2": (TIER_2, both("T04", "Bp_u")),
        "t2fact-m-high": (TIER_2, [*both("T04", "Bp_i"), *both("T04", "Bp_s")]),
        "t2meval-m-high-s": (TIER_2, both("T04", "Bp_s")),
    }
    for day, (name, (wave, records)) in enumerate(runs.items(), 1):
        write(f"runs/{name}/wave.json", [{"model": "m", "effort": "high", **wave}])
        started = {"ok": True, "started_utc": f"2026-09-0{day}T10:00:00+00:00"}
        write(
            f"runs/{name}/records.jsonl", [{"id": i, "arm": arm, "text": text, **started} for i, arm, text in records]
        )
    return workdir.folder / "release"


@pytest.mark.slow
def test_every_arm_is_imported_and_nothing_unasked_counts_against_coverage(workdir):
    workdir.command("import", "twins", write_release(workdir), "--split", "published")
    scores = {
        (row["variant"], row["round"], row["metric"]): (row["successes"], row["n"], row["coverage"])
        for row in workdir.sql("FROM scores WHERE model = 'import/m-high' AND successes IS NOT NULL")
    }
    assert {key[:2]: counts for key, counts in scores.items() if key[2] == "joint"} == {
        ("unwarned", "1"): (2, 2, 1),
        ("unwarned", "2"): (1, 1, 1),
        ("warned", "1"): (1, 1, 1),
        ("instruction-only", "1"): (1, 1, 1),
        ("schema-only", "1"): (1, 1, 1),
        ("schema-only", "second"): (1, 1, 1),
    }
    assert (
        scores["unwarned", "1", "critique_first_step"] == scores["unwarned", "1", "tier1_solve_accuracy"] == (1, 1, 1)
    )
    assert scores["warned", "1", "defect_type"] == scores["schema-only", "1", "defect_named"] == (1, 1, 1)
    assert {key[0] for key in scores if key[2] == "defect_type"} == {"warned", "schema-only"}


def test_a_collection_keeps_the_settings_and_dates_of_all_its_runs(workdir):
    found = {(each.variant, each.round): each for each in Twins().read_replies(write_release(workdir)).collections}
    settings = found["unwarned", "1"].settings
    assert (settings["timeout"], settings["effort"]) == ([1800, 2700], "high")
    assert (settings["first_call_at"][:10], settings["last_call_at"][:10]) == ("2026-09-01", "2026-09-02")


def test_an_item_that_a_run_should_have_answered_is_still_expected(workdir):
    release = write_release(workdir, KEYS | {"F01-A2": {}})
    found = {(each.variant, each.round): each for each in Twins().read_replies(release).collections}
    assert found["unwarned", "1"].asked - found["unwarned", "1"].completions.keys() == {"F01-A2"}
    assert found["warned", "1"].asked == {"F01-Bp-c", "F01-Bp-d"}


def test_a_flawed_solution_needs_its_step(workdir):
    release = write_release(workdir, KEYS | {"F01-Bc-d": {"verdict": "flawed", "first_error_step": "early"}})
    with pytest.raises(RefusedInput, match=r"items_pool.jsonl, line 5, or its key: step"):
        Twins().read_items(release)
