import json
from dataclasses import replace

import pytest

from assets.publishing.contrasts import contrast_sections
from assets.publishing.evaluations import current_splits
from flawline.contrasts.timing import were_interleaved
from flawline.errors import RefusedInput
from flawline.report.content import Table
from resources.storage.declarations import read_declarations, record_declarations
from tests.support.arithmetic import REJECTED, careful, careless, freeze_problems, number_in, solved
from tests.support.loopback import Loopback
from tests.support.projects import Workdir


def contrast(name, first, second, more='metric = "rejection"'):
    first, second = (side if side.startswith("{") else f'"{side}"' for side in (first, second))
    return f'[contrasts.{name}]\nbenchmark = "twins"\nfirst = {first}\nsecond = {second}\n{more}\n'


def tables(workdir):
    """Each table's rows as dictionaries, by its caption."""
    (split,) = current_splits(workdir.project, ["twins"])
    blocks = [block for section in contrast_sections(workdir.project, split) for block in section.blocks]
    return {
        block.caption: [dict(zip(block.columns, row, strict=True)) for row in block.rows]
        for block in blocks
        if isinstance(block, Table)
    }


def rows(found, start):
    return next((table for caption, table in found.items() if caption.startswith(start)), [])


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Of 8 pairs, `good` gets all, `bad` rejects none, and `half` rejects 4 and solves the last 6 valid twins."""
    workdir, provider, seen = Workdir(tmp_path_factory.mktemp("study") / "project"), Loopback(), set()

    def respond(request):
        number, is_repeat = number_in(request), (request.model, request.prompt) in seen
        seen.add((request.model, request.prompt))
        if request.model != "half":
            return careful(request) if request.model == "good" else careless(request)
        if "It is odd" in request.prompt:
            return REJECTED if number - is_repeat in range(101, 105) else careless(request)
        return careless(request) if number > 102 else solved(0)

    provider.respond = respond
    models = [provider.model(name) for name in ("good", "bad", "half")]
    early = [contrast("early", "good", "bad"), contrast("pending", "good", "absent")]
    freeze_problems(workdir, count=0, pairs=8)
    workdir.configure(*models, *early, contrast("dropped", "good", "half"))
    for model in ("good", "bad"):
        workdir.evaluate("twins", "own", model)
    workdir.configure(*models, *early, contrast("late", "half", "bad"))
    for repeats in (1, 2):
        workdir.evaluate("twins", "own", "half", repeats=repeats)
    provider.close()
    return workdir


def test_only_what_was_declared_before_both_sides_is_confirmatory(study):
    found = tables(study)
    confirmatory = {row["Contrast"]: row for row in rows(found, "Confirmatory")}
    assert confirmatory.keys() == {"early", "pending", "dropped"}
    # 2·(1/2)^8 and 2·(1/2)^4, in a family of three that keeps the pending and the dropped contrast.
    assert [confirmatory["early"][name] for name in ("Only first", "Only second", "p", "Holm p")] == [
        "8",
        "0",
        "0.00781",
        "0.0234",
    ]
    assert (confirmatory["dropped"]["Holm p"], confirmatory["pending"]["p"]) == ("0.25", "–")
    assert "removed from the settings" in confirmatory["dropped"]["Notes"]
    (late,) = rows(found, "Exploratory: not known")
    assert (late["Contrast"], late["Holm p"], late["Notes"]) == ("late", "0.125", "declared after its first reply")


def test_rejection_is_tested_again_where_both_solved_the_valid_twin(study):
    restricted = {row["Contrast"]: row for row in rows(tables(study), "Exploratory: the same contrasts")}
    assert [restricted["dropped"][name] for name in ("n", "First", "Second")] == ["6", "6", "2"]
    assert restricted["early"]["n"] == "8"


def test_all_models_at_once(study):
    row = next(row for row in rows(tables(study), "Exploratory: do the models") if row["Metric"] == "Rejection")
    # Columns total 8, 0, 4, and rows 2 or 1, four times each: Q = 2·(3·80 − 144)/(3·12 − 20).
    assert (row["Q"], row["Degrees of freedom"], row["p"], row["Pairs that differ"]) == (
        "12.00",
        "2",
        "0.00248",
        "1 of 3",
    )


def test_repeats_are_not_new_items(study):
    found = tables(study)
    row = next(row for row in rows(found, "Consistency") if row["Metric"] == "Rejection")
    assert [row[name].partition(" ")[0] for name in ("pass@k", "all-of-k", "Flips")] == ["5/8", "3/8", "2/8"]
    assert {row["Trial"] for row in rows(found, "Each round") if row["Metric"] == "Rejection"} == {"f101", "f105"}


def test_collections_of_one_run_are_interleaved_unless_their_calls_say_otherwise(study):
    (split,) = current_splits(study.project, ["twins"])
    by_key = {(each.model, each.round): each for each in split.evaluations}
    first, second = by_key["half", "1"], by_key["half", "2"]
    together = replace(second, logbook=first.logbook, calls=first.calls)
    assert were_interleaved(first, together)
    assert not were_interleaved(first, replace(together, logbook=second.logbook))
    later = {name: replace(call, asked_at="2999-01-01T00:00:00+00:00") for name, call in second.calls.items()}
    assert not were_interleaved(first, replace(together, calls=later))


def test_replies_replayed_from_the_ledger_are_as_old_as_their_calls(workdir, provider):
    provider.respond = careful
    freeze_problems(workdir, count=0, pairs=1)
    workdir.configure(provider.model("a"))
    workdir.evaluate("twins", "own", "a")
    workdir.configure(provider.model("a"), provider.model("alias", "openai/a"), contrast("c", "alias", "b"))
    workdir.evaluate("twins", "own", "alias")
    assert len(provider.requests) == 2 and not rows(tables(workdir), "Confirmatory")


def test_a_declaration_keeps_its_time_until_what_it_tests_is_edited(workdir):
    def declare(*parts):
        workdir.configure(*parts)
        record_declarations(workdir.project)
        return read_declarations(workdir.project)

    (first,) = declare(contrast("one", "a", "b"))
    (renamed,) = declare(contrast("two", '{ model = "a", round = 1 }', "b"))
    assert (renamed.name, renamed.declared_at) == ("two", first.declared_at)
    old, new = declare(contrast("two", "a", "b", ""))
    assert (old.withdrawn_at, new.contrast.metric) == (new.declared_at, "joint")
    assert json.loads((workdir.data / "contrasts.json").read_text())["format"] == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (contrast("c", "a", "b", 'metric = "rejecton"'), "contrasts.c: .*Did you mean 'rejection'"),
        (contrast("c", "a", "b", 'metric = "coder_kappa"'), "no rate named"),
        (contrast("c", "a", "a"), "the same model, variant and round"),
        (contrast("c", "a", "b", 'variant = "warnd"'), "contrasts.c: .*Did you mean 'warned'"),
        (contrast("c", "a", "b", 'spilt = "eval"'), "Did you mean 'split'"),
        (contrast("c", "a|b", "b"), "contrasts.c.first.model"),
        (contrast("c", "a", "b").replace("twins", "twns"), "Did you mean 'twins'"),
    ],
)
def test_a_contrast_that_could_not_be_tested_is_refused_before_any_call(workdir, settings, message):
    workdir.configure(settings)
    with pytest.raises(RefusedInput, match=message):
        record_declarations(workdir.project)


@pytest.mark.parametrize(("content", "message"), [("{", "has been changed"), ('{"format": 9}', "later release")])
def test_an_unreadable_record_is_never_overwritten(workdir, content, message):
    path = workdir.write("flawline-data/contrasts.json", content)
    with pytest.raises(RefusedInput, match=message):
        record_declarations(workdir.project)
    assert path.read_text() == content
