"""`[sandbox]` in `flawline.toml`."""

from typing import Annotated, Literal

from pydantic import Field

from schemas.settings.section import Section


class SandboxSettings(Section, frozen=True):
    backend: Literal["auto", "bubblewrap", "landlock", "docker", "podman", "unsandboxed"] = "auto"
    """`auto` takes the first that passes its self-test, and never `unsandboxed`."""
    image: Annotated[str, Field(pattern=r"^\w[\w.:/@-]*$")] = "flawline-sandbox"
    concurrency: Annotated[int, Field(ge=1, le=500)] | None = None
    """Executions at a time. The default is one a core."""
