"""How often a threshold on the printed numbers tells a split's flawed twins from its valid ones."""

from collections import defaultdict
from collections.abc import Sequence

from flawline.audit.bench import Bench
from flawline.audit.items._rates import rate_cell
from flawline.audit.items.runner import BASELINE
from flawline.audit.items.tasks import item_of
from flawline.audit.records import Trial
from flawline.audit.verdicts import Ruling
from flawline.records import Item
from flawline.report.content import Table
from flawline.stats import ALPHA, mcnemar_exact

_MEASURE = "told by a threshold"


async def try_threshold(bench: Bench, item: Item) -> None:
    """Only on generated twins, since the baseline has learned no others."""
    if item.kind.endswith("_twin") and item.key.get("params"):
        run = await bench.run(Trial(name=f"{BASELINE}learned-threshold", answer=""))
        is_declined = run.output.startswith(("rejected", "false_alarm"))
        bench.measures[_MEASURE] = is_declined == (item.kind == "flawed_twin")


def threshold_table(rulings: Sequence[Ruling]) -> Table | None:
    families: dict[str, list[bool]] = defaultdict(list)
    pairs: dict[str, list[bool]] = defaultdict(list)
    for ruling in rulings:
        if ruling.probings and _MEASURE in ruling.probings[-1].measures:
            item, is_right = item_of(ruling.task), bool(ruling.probings[-1].measures[_MEASURE])
            families[item.key["family"]].append(is_right)
            pairs[item.group].append(is_right)
    if not families:
        return None
    rows = [(family, _rate(verdicts)) for family, verdicts in sorted(families.items())]
    rows.append(("All", _rate([verdict for verdicts in families.values() for verdict in verdicts])))
    caption = "Twins told apart by a learned threshold on one printed number or a ratio of two. Chance is 50%"
    return Table(f"{caption}. {_conclusion(list(pairs.values()))}", ("Family", "Right, with 95% interval"), rows)


def _conclusion(pairs: list[list[bool]]) -> str:
    """A pair that gets one verdict for both twins is half right whatever the threshold, and so is no evidence."""
    told, reversed_ = pairs.count([True, True]), pairs.count([False, False])
    if told > reversed_ and mcnemar_exact(told, reversed_) < ALPHA:
        return "In this split, flaws can be found without solving."
    return "The threshold does no better than chance would."


def _rate(verdicts: Sequence[bool]) -> str:
    return rate_cell(sum(verdicts), len(verdicts))
