"""Twins: solve a valid mechanics problem, and reject its impossible twin."""

from flawline.twins.benchmark import Twins

__all__ = ["Twins"]
