"""A batch of calls that has been sent to a provider, or was about to be, and is not collected yet."""

from pydantic import BaseModel

from flawline.records import Json
from schemas.names import Partition
from schemas.options.run import RunOptions
from schemas.stored.ledger import Role
from schemas.stored.manifests import FORMAT


class BatchedCall(BaseModel):
    """All that its entry in the ledger needs but the reply. `claim` is its key in any spelling of its parameters."""

    claim: str
    key: str
    shard: str
    item_id: str
    role: Role
    step: str
    round: str
    request: Json
    added: Json
    reserved_usd: float = 0.0


class Batch(BaseModel):
    """It is written before the provider is asked, so `provider_id` is None until the provider's answer is seen."""

    format: int = FORMAT
    name: str
    provider_id: str | None = None
    sent_at: str
    model: str
    source: str
    partition: Partition
    options: RunOptions
    budgets: list[str]
    """The files of the budgets that hold its reservation, from the data folder."""
    calls: dict[str, BatchedCall]
    """By the id under which the provider has each, which opens with the batch's name."""
