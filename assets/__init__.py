"""The Dagster assets, and the plain functions behind them.

A file that is named after an asset imports Dagster. Those that plan and read do not, so that a command with nothing
to do ends before that import.
"""
