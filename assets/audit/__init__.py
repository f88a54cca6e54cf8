"""The audit's four assets, each in the file of its name and partitioned by suite."""
