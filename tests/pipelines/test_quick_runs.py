"""What shortens a command's Dagster runs leaves the same record of them."""

import dagster as dg
import sqlalchemy

from pipelines.instance.engines import engines_reused
from pipelines.instance.launcher import Launcher
from pipelines.instance.open_databases import databases_kept_open
from schemas.names import Partition
from schemas.options.run import RunOptions
from tests.support.arithmetic import freeze_problems, solved


def test_a_check_points_at_the_table_of_its_own_run(workdir, provider):
    freeze_problems(workdir, 2)
    provider.respond = lambda request: solved(2)
    workdir.configure(provider.model())
    with Launcher(workdir.project) as launcher:
        for round in ("1", "2"):
            assert launcher.evaluate(Partition("twins", "own", "m"), RunOptions(round=round))
        newest = launcher.instance.get_runs(limit=1)[0].run_id
        events = launcher.instance.all_logs(newest, of_type=dg.DagsterEventType.ASSET_CHECK_EVALUATION)
    targets = [each.dagster_event.event_specific_data.target_materialization_data for each in events]
    assert len(targets) > 10 and {target.run_id for target in targets if target} == {newest}


def test_reused_engines_store_each_runs_events_as_dagster_does(tmp_path):
    @dg.asset(check_specs=[dg.AssetCheckSpec("whole", asset="table")])
    def table():
        return dg.MaterializeResult(check_results=[dg.AssetCheckResult(passed=True)])

    with dg.DagsterInstance.local_temp(str(tmp_path), overrides={"telemetry": {"enabled": False}}) as instance:
        plain = dg.materialize([table], instance=instance).run_id
        with engines_reused(instance):
            quick = [dg.materialize([table], instance=instance).run_id for _ in range(2)]
            with instance.event_log_storage.index_connection() as first:
                pass
            with instance.event_log_storage.index_connection() as second:
                assert second.engine is first.engine
        kinds = {run: [event.dagster_event_type for event in instance.all_logs(run)] for run in (plain, *quick)}
        assert kinds[plain] == kinds[quick[0]] == kinds[quick[1]]
        assert len(instance.fetch_materializations(table.key, limit=9).records) == 3


def test_a_databases_log_is_folded_in_once_at_the_end(tmp_path):
    engine = sqlalchemy.create_engine(f"sqlite:///{tmp_path}/a.db", poolclass=sqlalchemy.NullPool)
    with databases_kept_open():
        for statement in ("PRAGMA journal_mode = WAL", "CREATE TABLE t (n)", "INSERT INTO t VALUES (1)"):
            with engine.begin() as connection:
                connection.exec_driver_sql(statement)
        assert (tmp_path / "a.db-wal").exists()
    with engine.connect() as connection:
        assert connection.exec_driver_sql("SELECT n FROM t").all() == [(1,)]
    assert [path.name for path in tmp_path.iterdir()] == ["a.db"]
