"""Describe a table. A look-alike file lies beside it."""

from numpy.random import RandomState

from flawline.analysis.simulation import z_sample
from flawline.analysis.task import Instance, Mistake, Task, checks

_READ = 'read("events_reprocessed.csv")'


def _draw(random: RandomState) -> Instance:
    events = z_sample(random)
    return Instance({"events.csv": events[: random.randint(300, 500)], "events_reprocessed.csv": events})


TASK = Task(
    "t1-schema-summary",
    _draw,
    checks("n_rows columns integer_columns minimum maximum", "wrong_dataset") + checks("mean std", "wrong_formula"),
    {
        "early_pass": Mistake("wrong_dataset", "reads the early pass", _READ, 'read("events.csv")'),
        "partial_load": Mistake("wrong_dataset", "reads only the first 1,000 rows", _READ, f"{_READ}[:1000]"),
        "first_row_lost": Mistake("wrong_dataset", "loses the first row to the header", _READ, f"{_READ}[1:]"),
        "median": Mistake("wrong_formula", "gives the median for the mean", "measured.mean()", "measured.median()"),
        "population_std": Mistake("wrong_formula", "divides the variance by n", "ddof=1", "ddof=0"),
    },
)
