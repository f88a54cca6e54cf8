"""Suites of tasks, as their authors store them."""
