"""Long-running programs on loopback: started by a test, and ended by their process group."""

import os
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx

_BACKFILL = """mutation ($params: LaunchBackfillParams!) { launchPartitionBackfill(backfillParams: $params) {
    __typename ... on LaunchBackfillSuccess { backfillId } ... on PythonError { message } } }"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition, what, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited {seconds} s for {what}"
        time.sleep(0.25)
    return found


def is_listening(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(process):
    """For a process that leads a group of its own."""
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            process.terminate()
            process.wait(15)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Ui:
    """What the UI's own buttons send."""

    def __init__(self, port):
        self.url = f"http://127.0.0.1:{port}"

    def query(self, query, **variables):
        response = httpx.post(f"{self.url}/graphql", json={"query": query, "variables": variables}, timeout=120).json()
        assert "errors" not in response, response
        return next(iter(response["data"].values()))

    def partitions(self, benchmark):
        query = (
            "query ($key: AssetKeyInput!) { assetNodeOrError(assetKey: $key) { ... on AssetNode { partitionKeys } } }"
        )
        return self.query(query, key={"path": [benchmark, "replies"]}).get("partitionKeys", [])

    def backfill(self, benchmark, partitions, **options):
        selector = {"repositoryName": "__repository__", "repositoryLocationName": "flawline"}
        params = {
            "selector": {"partitionSetName": f"evaluate_{benchmark}_partition_set", "repositorySelector": selector},
            "partitionNames": partitions,
            "runConfigData": {"resources": {"options": {"config": options}}},
        }
        launched = self.query(_BACKFILL, params=params)
        assert launched["__typename"] == "LaunchBackfillSuccess", launched
        return launched["backfillId"]

    def wait_for(self, backfill, seconds=600):
        query = (
            "query ($id: String!) { partitionBackfillOrError(backfillId: $id) { ... on PartitionBackfill { status } } }"
        )

        def ended():
            status = self.query(query, id=backfill)["status"]
            return status != "REQUESTED" and status

        return wait_until(ended, "the backfill", seconds)

    def runs(self, job):
        query = "query ($job: String) { runsOrError(filter: {pipelineName: $job}) {"
        query += "... on Runs { results { id status } } } }"
        return self.query(query, job=job)["results"]


@contextmanager
def started_ui(workdir):
    port = free_port()
    with (
        (workdir.folder / "ui.log").open("a") as log,
        running(workdir.spawn("ui", "--port", port, stdout=log)) as process,
    ):
        wait_until(lambda: is_listening(port) or process.poll() is not None, "the UI")
        assert process.poll() is None, (workdir.folder / "ui.log").read_text()
        yield Ui(port)
