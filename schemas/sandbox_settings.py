"""`[sandbox]` in `flawline.toml`."""

from schemas.section import Section


class SandboxSettings(Section, frozen=True):
    pass
