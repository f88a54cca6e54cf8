"""What an audit stores."""

from pydantic import BaseModel

from flawline.audit.records import Decision, Probing
from schemas.stored.manifests import FORMAT


class SuiteManifest(BaseModel, frozen=True):
    """`tasks` gives each task's hash by its id. A suite has a `path`, or else is a benchmark's split.

    `earlier` gives, for a task that has been edited, the hash of the version that was probed before.
    """

    format: int = FORMAT
    suite: str
    path: str | None = None
    benchmark: str | None = None
    split: str | None = None
    dataset_hash: str
    tasks: dict[str, str]
    earlier: dict[str, str] = {}


class StoredProbing(BaseModel, frozen=True):
    """`fingerprint` hashes all but the task and the model that decides what probing shows."""

    format: int = FORMAT
    fingerprint: str
    at: str
    probing: Probing


class StoredDecision(BaseModel, frozen=True):
    format: int = FORMAT
    decision: Decision
