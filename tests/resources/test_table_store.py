import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from resources.storage import tables as table_store
from resources.storage.files import path_of
from resources.storage.tables import TableStore, Update
from schemas.names import Partition
from tests.support.arithmetic import freeze_problems

PARTITION = Partition("twins", "own", "m")


def commit(store, partition, values, round="1"):
    key = partition.collection("v", round)
    store.commit("grades", partition, [Update(key, "inputs", [], pl.DataFrame({"value": values}))])
    return key, store.entries("grades", partition)[key].file


def test_eight_partitions_are_written_at_once_while_a_reader_holds_the_warehouse(workdir):
    freeze_problems(workdir, 2)
    workdir.evaluate("twins", "own", "baseline/constant-guess")
    assert len(workdir.sql("FROM results")) == 2
    hold = "import duckdb, sys; c = duckdb.connect(sys.argv[1], True); print(flush=True); input(); "
    hold += "print(len(c.sql('FROM results')))"
    arguments = [sys.executable, "-c", hold, workdir.project.warehouse]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as reader:
        reader.stdout.readline()
        store, partitions = workdir.project.tables, [PARTITION._replace(model=f"m{n}") for n in range(8)]

        def write_and_read(partition):
            return [store.read("grades", *commit(store, partition, [n]))["value"][0] for n in range(5)]

        with ThreadPoolExecutor(8) as pool:
            assert list(pool.map(write_and_read, partitions)) == [[0, 1, 2, 3, 4]] * 8
        workdir.evaluate("twins", "own", "baseline/always-reject")
        assert len(workdir.sql("FROM results")) == 4
        assert reader.communicate("\n")[0].strip() == "2"


def test_a_replaced_file_outlives_its_pointer_for_the_grace_period_only(tmp_path):
    store = TableStore(tmp_path / "odd [x]*=' folder")
    key, old = commit(store, PARTITION, [1])
    other_round = commit(store, PARTITION, [7], round="2")
    long_ago = (0, 0)
    os.utime(store.path("grades", key, old), long_ago)
    commit(store, PARTITION, [2])
    assert store.read("grades", key, old)["value"].to_list() == [1]
    os.utime(store.path("grades", key, old), long_ago)
    commit(store, PARTITION, [3])
    assert not store.path("grades", key, old).exists()
    assert store.read("grades", *other_round)["value"].to_list() == [7]


def test_a_digest_depends_on_the_rows_and_not_on_their_layout():
    whole, pieces = pl.DataFrame({"a": [1, 2]}), pl.concat([pl.DataFrame({"a": [n]}) for n in (1, 2)], rechunk=False)
    assert table_store.content_digest(whole) == table_store.content_digest(pieces)
    assert table_store.content_digest(whole) != table_store.content_digest(whole.reverse())


@pytest.mark.parametrize("name", ["../x'y", "..", ".", "/etc/passwd", "a/b", "名" * 200, "~", "a\\b"])
def test_a_name_is_one_folder_inside_its_root(tmp_path, name):
    path = path_of(tmp_path, name)
    path.mkdir()
    assert path.resolve().parent == tmp_path.resolve()


def test_names_that_differ_in_case_stay_apart_on_any_file_system(tmp_path):
    assert len({str(path_of(tmp_path, name)).lower() for name in ("GPT", "gpt", "!g!p!t")}) == 3
