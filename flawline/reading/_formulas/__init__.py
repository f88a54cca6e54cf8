"""Answers that are formulas: how they are read, and when two are equivalent."""
