"""Reads question sets, and the logs of other tools."""
