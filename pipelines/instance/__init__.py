"""The Dagster instance that the command line and the UI share, and runs on it."""
