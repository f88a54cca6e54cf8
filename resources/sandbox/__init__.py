"""The backends of `flawline.sandbox.Sandbox`, and the choice between them."""

from resources.sandbox.choosing import open_sandbox

__all__ = ["open_sandbox"]
