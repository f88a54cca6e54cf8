"""`flawline verify`."""

from flawline.errors import DamagedData, RefusedInput
from pipelines.cli.terminal import plain
from pipelines.operations.verify import verify
from resources.project import Project


def verify_tables() -> int:
    project = Project.from_environment()
    try:
        result = verify(project)
    except DamagedData as error:
        print(plain(f"Failed: {error}"))
        return 1
    if not result.tables:
        raise RefusedInput(f"{project.data} holds no frozen split, so there is nothing to verify.")
    for problem in result.problems:
        print(plain(f"Failed: {problem}"))
    if not result.problems:
        print(f"Verified: all {result.tables} tables were rebuilt from stored data, to the same digests.")
    return 1 if result.problems else 0
