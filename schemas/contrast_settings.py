"""`[contrasts.NAME]` in `flawline.toml`."""

from schemas.section import Section


class ContrastSettings(Section, frozen=True):
    pass
