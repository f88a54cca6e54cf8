"""The audit's stages: tasks, runs, findings and verdicts. Only `factory` imports Dagster."""
