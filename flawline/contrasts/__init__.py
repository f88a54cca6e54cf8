"""Paired comparisons of collections, for any benchmark: declared contrasts, all models at once, and repeats."""

from flawline.contrasts.records import Contrast, Declared, PartMetric, RestrictedMetric, Scored, Side

__all__ = ["Contrast", "Declared", "PartMetric", "RestrictedMetric", "Scored", "Side"]
