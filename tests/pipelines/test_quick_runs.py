"""What shortens a command's Dagster runs leaves the same record of them."""

import dagster as dg
import sqlalchemy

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
