"""The words of a Tier 3 problem."""

from functools import cache
from importlib.resources import files

from flawline.mechanics._hard.family import Gauge, HardFamily, Reading, Report


@cache
def _template(package: str, name: str) -> str:
    return files(package).joinpath(f"{name}.txt").read_text(encoding="utf-8").strip()


def statement(family: HardFamily, report: Report) -> str:
    template = _template(family.package, "statement")
    if report.omitted:
        stand_in, slot = family.stand_ins[report.omitted], f"{{{report.omitted}}}"
        template = template.replace(stand_in.needed.format(slot), stand_in.irrelevant.format(slot))
    printed = {datum.name: f"{report.data[datum.name]:.{datum.decimals}f}" for datum in family.data}
    return _template(__package__, "test_report").format(
        problem=template.format(**printed),
        readings="\n".join(f"- {sentence(each, report.readings[each.name])}" for each in family.readings),
        wanted="\n".join(f"- {asked.name}: {asked.meaning}" for asked in family.quantities),
    )


def sentence(reading: Reading, stated: float | str) -> str:
    if isinstance(reading, Gauge):
        return f"{reading.meaning} was {stated:.{reading.decimals}f} ± {reading.accuracy:g} {reading.unit}."
    return f"{reading.subject} {stated}."


def explain_misfit(reading: Reading, stated: float | str, predicted: float) -> str:
    implied = f"{predicted:.4g} {reading.unit}" if isinstance(reading, Gauge) else f"“{reading.state(predicted)}”"
    return f"The report says: “{sentence(reading, stated)}” The other data imply {implied}."
