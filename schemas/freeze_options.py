"""The options of a freeze, for the command line and the Launchpad alike."""

from pydantic import BaseModel, Field


class FreezeOptions(BaseModel):
    """With none set, a built-in split is generated and any other must be frozen already."""

    path: str | None = Field(default=None, description="A file or folder of items.")
    seed: int | None = Field(default=None, description="Generate a fresh split with the make-up of eval.")
    size: int | None = Field(default=None, description="The number of items to generate.")
