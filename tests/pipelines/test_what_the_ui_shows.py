"""Runs as the UI starts them, and the events by which it then tells the truth. `test_live_ui` looks at the pages."""

import os
from unittest import mock

import dagster as dg
import pytest

from pipelines.sensors import settings_watch
from pipelines.wiring import definitions_of
from resources import progress
from resources.dagster_resources import LedgerResource
from resources.storage.ledger import Ledger
from tests.support.arithmetic import careful, freeze_problems, number_in
from tests.support.loopback import Say, error
from tests.support.projects import contents_of

PRICED = "usd_per_million_tokens = { input = 0, output = 1000 }\nparams = { max_tokens = 20 }"
TERSE = '[variants.terse]\nbenchmark = "twins"\nprompt = "{}"'
SCORES = dg.AssetKey(["twins", "scores"])


@pytest.fixture
def instance():
    with dg.instance_for_test() as instance, mock.patch.dict(os.environ):
        instance.add_dynamic_partitions("twins_models", ["m", "baseline/always-reject"])
        instance.add_dynamic_partitions("twins_splits", ["own", "smoke"])
        yield instance


@pytest.fixture
def launch(workdir, provider, instance):
    freeze_problems(workdir, 2, pairs=1)
    provider.respond = careful
    workdir.configure(provider.model(settings=PRICED))

    def launch(partition="m|own", resources=None, **options):
        definitions = definitions_of(workdir.project)
        job = definitions.resolve_job_def("evaluate_twins")
        config = {"resources": {"options": {"config": options}}}
        return job.execute_in_process(config, instance, partition, raise_on_error=False, resources=resources)

    return launch


def logged(instance, result):
    return [entry.user_message for entry in instance.all_logs(result.run_id) if not entry.is_dagster_event]


def first_line_of_failure(result):
    (failure,) = result.get_step_failure_events()
    return failure.event_specific_data.user_failure_data.description.splitlines()[0]


def test_an_edited_prompt_marks_its_partition_as_out_of_date_with_the_cause(workdir, provider, instance, launch):
    def watched():
        resources = {"project": definitions_of(workdir.project).resources["project"]}
        with dg.build_sensor_context(instance, resources=resources) as context:
            (observed,) = settings_watch(context).asset_events
        checked = instance.get_latest_asset_check_evaluation_record(dg.AssetCheckKey(SCORES, "up_to_date")).evaluation
        assert observed.partition == checked.partition == "m|own" and checked.asset_key == SCORES
        return observed.tags["dagster/data_version"], checked

    workdir.configure(provider.model(), TERSE.format("Be brief."))
    (at_the_run,) = launch(variants=["terse"]).get_asset_observation_events()
    version, checked = watched()
    assert checked.passed and version == at_the_run.event_specific_data.asset_observation.tags["dagster/data_version"]

    workdir.configure(provider.model(), TERSE.format("Be thorough."))
    edited, checked = watched()
    assert edited != version and not checked.passed
    assert "terse, round 1: the prompt has changed" in checked.description


def test_a_bad_key_fails_the_run_and_a_mended_env_file_works_without_a_restart(workdir, provider, launch):
    provider.respond = lambda request: (
        careful(request) if request.headers["authorization"] == "Bearer the-right-key" else error(401, "Bad API key")
    )
    workdir.configure(provider.model(settings='api_key_env = "OWN_KEY"'))
    workdir.write(".env", "OWN_KEY=the-wrong-key")
    refused = launch()
    assert not refused.success and "m was stopped" in first_line_of_failure(refused)
    assert "Bad API key" in first_line_of_failure(refused)

    workdir.write(".env", "OWN_KEY=the-right-key")
    assert launch().success and workdir.score("joint")["value"] == 1


def test_a_spent_budget_fails_the_run_and_what_was_answered_is_scored(workdir, instance, launch):
    assert not launch(budget_usd=0).success  # A second stop reports the same checks again.
    stopped = launch(budget_usd=0.07)  # Each call costs $0.02.
    assert not stopped.success and "budget of $0.07" in first_line_of_failure(stopped)
    assert instance.get_latest_materialization_event(SCORES).run_id == stopped.run_id
    assert workdir.sql("SELECT count(is_correct) AS scored, count(*) AS n FROM results") == [{"scored": 3, "n": 4}]


def test_a_dry_run_succeeds_shows_calls_and_cost_and_changes_nothing(workdir, provider, instance, launch):
    before = contents_of(workdir.folder)
    result = launch(dry_run=True)
    assert result.success and result.get_asset_materialization_events() == []
    assert any("4 calls to make" in line and "$0.08" in line for line in logged(instance, result))
    assert (contents_of(workdir.folder), provider.requests) == (before, [])


def test_the_checks_of_items_are_evaluated_when_a_job_freezes_the_split(workdir, instance, launch):
    assert launch("baseline/always-reject|smoke").success
    items = definitions_of(workdir.project).resolve_asset_graph().get(dg.AssetKey(["twins", "items"]))
    assert len(items.check_keys) >= 9
    for key in items.check_keys:
        evaluation = instance.get_latest_asset_check_evaluation_record(key).evaluation
        assert evaluation.partition == "smoke" and evaluation.description


def test_a_server_that_hangs_is_met_with_progress(provider, instance, launch, monkeypatch):
    monkeypatch.setattr(progress, "FIRST_LINE_AFTER_S", 0.05)
    monkeypatch.setattr(progress, "LINE_EVERY_S", 0.2)
    provider.respond = lambda request: Say(careful(request), delay=2 if number_in(request) == 2 else 0)
    lines = logged(instance, launch())
    assert "twins own m: 3 of 4 answered, waiting for 1 call, spent $0.0600." in lines


def test_scores_show_the_models_headline_whichever_partition_ran_last(launch):
    for partition in ("m|own", "baseline/always-reject|own"):
        (scores,) = launch(partition).asset_materializations_for_node("twins__scores")
        headline = scores.metadata["headline"].value
        assert headline.startswith("m (unwarned, round 1)") and "baseline" not in headline
        # Wilson's interval for 1 of 1 starts at 20.7%.
        assert all(part in headline for part in ("100%", "95% interval 21", "coverage 100%"))


def test_only_schedules_that_apply_are_offered_or_they_say_how_to_turn_them_on(workdir, provider):
    assert definitions_of(workdir.project).schedules == []
    workdir.configure(provider.model(), '[nightly]\nmodels = "m"\nbenchmarks = ["twins"]')
    described = {schedule.name: schedule.description for schedule in definitions_of(workdir.project).schedules}
    assert described["nightly_twins"].startswith("Asks m")
    assert 'To turn it on, add "papers"' in described["nightly_papers"]


def test_the_ledger_is_a_resource_that_can_be_swapped(workdir, launch):
    opened = []

    class Watched(LedgerResource):
        def open(self, project):
            opened.append(project.folder)
            return Ledger(project.ledger_folder)

    definitions = definitions_of(workdir.project)
    assert launch(resources={**definitions.resources, "ledger": Watched()}).success
    assert opened == [workdir.folder] * 2
