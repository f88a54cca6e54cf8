"""The forms of the built-in benchmarks, each in a module of the benchmark's name."""
