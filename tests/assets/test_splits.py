from collections import Counter

import pytest

from flawline.errors import DamagedData, RefusedInput
from flawline.ordering import first_items
from flawline.registry import find_benchmark
from resources.storage.item_files import dataset_hash
from tests.support.arithmetic import careful, freeze_problems


@pytest.mark.slow
def test_one_seed_gives_one_hash_in_any_process_and_another_seed_other_problems(workdir):
    process = workdir.spawn("freeze", "twins", "--split", "seven", "--seed", "7", "--size", "9")
    twins = find_benchmark("twins")
    workdir.freeze("twins", "again", seed=7, size=9)
    items = workdir.project.splits.items("twins", "again")
    assert len(items) == 9 and dataset_hash(items) in process.communicate()[0]
    assert not {item.inputs["statement"] for item in items} & {
        i.inputs["statement"] for i in twins.generate(8, 9).items
    }


@pytest.mark.slow
def test_eval_has_its_make_up_passes_opensees_and_shares_nothing_with_smoke(workdir):
    workdir.freeze("twins", "smoke")
    assert {finding.status for finding in workdir.freeze("twins", "eval").values()} == {"passed"}
    tier_2 = [item for item in workdir.project.splits.items("twins", "eval") if item.id.startswith("T")]
    assert Counter(item.kind for item in tier_2) == {"solve": 25, "valid_twin": 30, "flawed_twin": 30}
    assert set(Counter(item.id[:3] for item in tier_2).values()) == {17}


def test_a_built_in_split_is_kept_whatever_a_later_release_would_generate(workdir, monkeypatch):
    twins = find_benchmark("twins")
    for seed in (1, 2):
        monkeypatch.setattr(twins, "builtin", lambda split, seed=seed: twins.generate(seed, 1))
        monkeypatch.setattr(twins, "key_checks", [])
        workdir.freeze("twins", "smoke")
    assert workdir.project.splits.manifest("twins", "smoke").seed == 1
    with pytest.raises(RefusedInput, match="built-in split"):
        workdir.freeze("twins", "tune", seed=3, size=1)


def test_a_limit_takes_a_stratified_start_with_whole_pairs_and_a_later_run_adds_the_rest(workdir, provider):
    freeze_problems(workdir, 6, pairs=6)
    assert [item.id for item in first_items(workdir.project.splits.items("twins", "own"), 5)] == [
        *("q1", "v101", "f101", "q2", "v102", "f102")
    ]
    provider.respond = careful
    workdir.configure(provider.model())
    for options, asked in (({"limit": 5}, 6), ({}, 6), ({"limit": 1}, 6), ({"round": "1"}, 18)):
        workdir.evaluate("twins", "own", "m", **options)
        joint = workdir.score("joint")
        assert (len(provider.requests), joint["n"], joint["is_partial"]) == (asked, asked // 3, asked < 18)


def test_edited_frozen_items_are_refused(workdir):
    freeze_problems(workdir, 1)
    path = next(workdir.data.rglob("items.jsonl"))
    path.write_text(path.read_text().replace("2.0", "3.0"))
    with pytest.raises(DamagedData, match=r"items\.jsonl: the frozen items have been changed"):
        workdir.evaluate("twins", "own", "baseline/always-reject")


def test_data_from_a_later_release_is_refused_and_not_misread(workdir):
    freeze_problems(workdir, 1)
    path = next(workdir.data.rglob("manifest.json"))
    path.write_text(path.read_text().replace('"format": 1', '"format": 99'))
    assert "a later release" in workdir.command("run", "twins", "--split", "own", status=2).err


def test_a_users_own_hard_keeps_its_name_and_is_all_that_a_bare_run_asks(workdir, provider):
    freeze_problems(workdir, 2, split="hard")
    workdir.configure(provider.model())
    assert workdir.command("run", "--split", "hard", "--dry-run").out.startswith("twins hard m: 2 items, 2 calls")
    assert [each.split for name in ("papers", "analysis") for each in workdir.project.splits.all(name)] == []
    assert "papers" not in workdir.command("run", "--split", "hard", "--dry-run").out
