"""One module a stage, and the factory that turns them into Dagster assets.

Only `factory`, `partitions` and `presentation` import Dagster, so that an unchanged partition is found without it.
"""
