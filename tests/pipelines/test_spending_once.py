"""A budget, or a sensor's request, holds however the settings and the runs are repeated."""

import functools

import dagster as dg
import pytest

from assets.partitions import partition_key, register
from pipelines.instance.launcher import Launcher
from pipelines.wiring import definitions_of
from schemas.names import Partition
from tests.resources.test_money import DOLLAR_A_CALL, costing
from tests.support.arithmetic import freeze_problems
from tests.support.reports import report_of

NIGHT = '[nightly]\nmodels = {}\nbenchmarks = ["twins"]\nsplit = "own"\nbudget_usd = 4.5'


@pytest.mark.slow
def test_editing_the_nights_models_does_not_renew_its_budget(workdir, provider):
    freeze_problems(workdir, 10)
    provider.respond = costing(1)
    models = [provider.model(name, settings=DOLLAR_A_CALL) for name in "ab"]
    for listed in (["a"], ["b"]):
        workdir.configure(*models, NIGHT.format(listed))
        workdir.command("nightly", "--date", "2026-03-01", status=1)
    assert len(provider.requests) == 4


@pytest.mark.parametrize(("tags", "calls"), [({"dagster/backfill": "abc"}, 2), ({}, 4)], ids=["backfill", "lone run"])
def test_a_re_executed_run_spends_from_its_backfills_budget(workdir, provider, tags, calls):
    freeze_problems(workdir, 10)
    provider.respond = costing(1)
    workdir.configure(provider.model(settings=DOLLAR_A_CALL))
    partition, config = Partition("twins", "own", "m"), {"resources": {"options": {"config": {"budget_usd": 2.5}}}}
    job = definitions_of(workdir.project).resolve_job_def("evaluate_twins")
    with Launcher(workdir.project) as launcher:
        instance, create = launcher.instance, launcher.instance.create_run_for_job
        register(instance, [partition])
        options = {"instance": instance, "partition_key": partition_key(partition), "raise_on_error": False}
        first = job.execute_in_process(config, tags=tags, **options).run_id
        # As the UI re-executes: the run names its parent, and has none of the backfill's tags.
        instance.create_run_for_job = functools.partial(create, root_run_id=first, parent_run_id=first)
        job.execute_in_process(config, **options)
    assert len(provider.requests) == calls


def test_an_edit_that_is_undone_and_made_again_is_published_each_time(workdir, provider):
    freeze_problems(workdir, 1)
    provider.respond = costing(0)
    workdir.configure(provider.model())
    workdir.evaluate("twins", "own", "m")
    report_of(workdir)
    keys = []
    with dg.instance_for_test() as instance:
        for settings in ("params.top_p = 0.5", "", "params.top_p = 0.5"):
            workdir.configure(provider.model(settings=settings))
            definitions = definitions_of(workdir.project)
            with dg.build_sensor_context(instance, resources=definitions.resources) as context:
                requests = definitions.resolve_sensor_def("upkeep")(context)
            keys += [request.run_key for request in requests if request.job_name == "publish"]
            report_of(workdir)
    assert len(set(keys)) == 3
