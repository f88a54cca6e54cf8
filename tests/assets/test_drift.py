import datetime
import random

import dagster as dg
import pytest

from assets.nightly.assessment import assess_night
from assets.nightly.plan import night_work
from flawline.drift import find_drift
from flawline.errors import RefusedInput
from pipelines.wiring import definitions_of
from schemas.settings.nightly import NightlySettings
from tests.support.arithmetic import careful, freeze_problems, number_in, solved
from tests.support.loopback import Http, error

NIGHTLY = '[nightly]\nsplit = "own"\n'


def wrong_up_to(number):
    return lambda request: solved(0) if number_in(request) <= number else careful(request)


@pytest.mark.slow
def test_a_model_that_degrades_by_20_points_trips_the_check_and_the_webhook_once(workdir, provider):
    freeze_problems(workdir, 200)
    workdir.configure(provider.model(), f'{NIGHTLY}reference = "pinned"\nwebhook = "{provider.url}/hook"')
    provider.respond = wrong_up_to(20)
    workdir.evaluate("twins", "own", "m", round="pinned")
    provider.respond = lambda request: Http(200, {}) if request.path == "/hook" else wrong_up_to(60)(request)
    for _ in range(2):
        finished = workdir.command("nightly", "--date", "2026-01-02", status=1)
    assert "fell by 20.0 points" in finished.err and "Lost: q21, q22" in finished.err
    (hook,) = [request for request in provider.requests if request.path == "/hook"]
    assert hook.body["round"] == "nightly-2026-01-02" and "fell by 20.0 points" in hook.body["text"]
    assert len(provider.requests) == 401
    (watched,) = assess_night(workdir.project, "nightly-2026-01-02").watched
    # With no gains, six losses give p = 2/2⁶ < 0.05, and five do not.
    assert (watched.drift.p_adjusted, watched.drift.detectable) == (pytest.approx(2 / 2**40), 6 / 200)
    assert watched.versions == ("m-v1", "m-v1")


def test_steady_models_trip_the_check_on_under_5_percent_of_nights():
    chance = random.Random(0)
    rates = [[chance.betavariate(2, 1) for _ in range(200)] for _ in range(3)]

    def night(model):
        return {str(item): chance.random() < rate for item, rate in enumerate(model)}

    nights = [find_drift([(night(model), night(model)) for model in rates]) for _ in range(300)]
    assert sum(any(drift.is_significant for drift in drifts) for drifts in nights) / len(nights) < 0.05


def test_the_test_is_corrected_for_all_that_is_watched_and_leaves_out_unscored_items():
    before, after = dict.fromkeys("abcdefgh", True), dict.fromkeys("abcdef", False) | {"g": None}
    assert find_drift([(before, after)])[0].p_adjusted == pytest.approx(2 / 2**6)
    fallen, steady = find_drift([(before, after), (before, before)])
    assert (fallen.paired, fallen.is_significant, fallen.detectable, steady.detectable) == (6, False, None, 7 / 8)


def test_missed_and_partial_nights_alert_and_changed_settings_are_not_compared(workdir, provider):
    freeze_problems(workdir, 3)
    provider.respond = careful
    workdir.configure(provider.model(), NIGHTLY)
    workdir.evaluate("twins", "own", "m", round="nightly-1")
    provider.respond = lambda request: error(400, "Odd") if number_in(request) == 1 else careful(request)
    workdir.evaluate("twins", "own", "m", round="nightly-2")
    first, partial, missed = (assess_night(workdir.project, f"nightly-{n}") for n in (1, 2, 3))
    assert (first.alerts, partial.watched[0].reference) == ([], "nightly-1")
    assert "1 of 3 items are not scored" in partial.alerts[0] and "was missed" in missed.alerts[0]
    workdir.configure(provider.model(settings="params = { temperature = 1 }"), NIGHTLY)
    workdir.evaluate("twins", "own", "m", round="nightly-3")
    changed = assess_night(workdir.project, "nightly-3")
    assert changed.watched == [] and "settings differ" in changed.uncompared[0]


def test_the_schedule_shares_the_budget_evenly_under_the_local_date(workdir, provider):
    freeze_problems(workdir, 1)
    settings = f'{NIGHTLY}budget_usd = 20\ntime = "1:30"\ntimezone = "Asia/Tokyo"'
    workdir.configure(provider.model("a"), provider.model("b"), settings)
    definitions, moment = definitions_of(workdir.project), datetime.datetime(2026, 1, 1, 16, 30, tzinfo=datetime.UTC)
    schedule = definitions.resolve_schedule_def("nightly_twins")
    assert (schedule.cron_schedule, schedule.execution_timezone) == ("30 1 * * *", "Asia/Tokyo")
    with dg.instance_for_test() as instance:
        resources = {"project": definitions.resources["project"]}
        with dg.build_schedule_context(instance, moment, resources, definitions.get_repository_def()) as context:
            requests = schedule.evaluate_tick(context).run_requests
    options = [request.run_config["resources"]["options"]["config"] for request in requests]
    assert [(each["round"], each["budget_usd"]) for each in options] == [("nightly-2026-01-02", 10)] * 2
    assert len({each["budget_name"] for each in options}) == 2


def test_a_night_that_never_started_is_checked_but_none_before_nightly_was_set(workdir, provider):
    freeze_problems(workdir, 1)
    now = datetime.datetime.now(datetime.UTC)
    workdir.configure(provider.model(), f'{NIGHTLY}time = "{now - datetime.timedelta(hours=1):%H:%M}"')
    definitions = definitions_of(workdir.project)
    resources = {"project": definitions.resources["project"]}
    with dg.instance_for_test() as instance:

        def requests(cursor):
            with dg.build_sensor_context(instance, cursor, definitions=definitions, resources=resources) as context:
                return definitions.resolve_sensor_def("night_watch").evaluate_tick(context).run_requests

        assert requests(None) == []
        missed = requests((now - datetime.timedelta(days=2)).isoformat())
        assert len(missed) == 2
        result = definitions.resolve_job_def("check_night").execute_in_process(missed[0].run_config, instance)
    checks = {check.check_name: check for check in result.get_asset_check_evaluations()}
    assert not checks["night_complete"].passed and "was missed" in checks["night_complete"].description
    assert not checks["no_drift"].passed and "Not checked" in checks["no_drift"].description


def test_each_day_has_one_start_when_the_clocks_change():
    first = datetime.datetime(2026, 3, 27, 12, tzinfo=datetime.UTC)
    settings = NightlySettings(time="02:30", timezone="Europe/Paris")
    starts = settings.starts_between(first, first + datetime.timedelta(days=3))
    assert [settings.round_at(start)[-2:] for start in starts] == ["28", "29", "30"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('timezone = "Europe/Pariss"', "Europe/Paris"),
        ('metrics = "jiont"', "Did you mean 'joint'"),
        ("time = 2", "02:30"),
    ],
)
def test_bad_nightly_settings_are_refused(workdir, settings, message):
    workdir.configure(f"[nightly]\n{settings}")
    with pytest.raises(RefusedInput, match=message):
        night_work(workdir.project, "nightly-1")
