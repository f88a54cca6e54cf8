"""Planting errors in papers, by rule or with a model."""
