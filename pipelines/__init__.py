"""Definitions, jobs, sensors and the command line."""
