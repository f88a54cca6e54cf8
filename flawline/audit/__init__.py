"""Proves, by saved runs, which tasks of a benchmark are scored for something other than the work."""
