"""Paired comparisons of collections, for any benchmark: declared contrasts, all models at once, and repeats."""

from flawline.contrasts.records import Contrast, Declared, RestrictedMetric, Scored, Side

__all__ = ["Contrast", "Declared", "RestrictedMetric", "Scored", "Side"]
