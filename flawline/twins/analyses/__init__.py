"""The analyses of a split of twins in the report. Each is left out where the split gives it nothing to say."""

from collections.abc import Sequence

from flawline.report.content import Evaluation, Section
from flawline.twins.analyses import accuracy, classes, conditions, effort, reliability

_SAMPLE = "Parser census: a sample to inspect"
_SETTINGS = "Settings that affect comparability"
_OPENSEES = "OpenSees against the keys"
_CENSUS = "Parser census"
_FOLDED = (_CENSUS, _SAMPLE, _SETTINGS, _OPENSEES)


def analyse(evaluations: Sequence[Evaluation]) -> list[Section]:
    models = [each for each in evaluations if not each.is_baseline]
    blocks = {
        "Accuracy by tier and family": accuracy.by_tier(evaluations) + accuracy.by_family(models),
        "Accuracy by topic": accuracy.by_topic(models),
        "Checking worked solutions": accuracy.critiques(evaluations),
        "Outcome classes": classes.outcome_classes(models),
        "Prompt conditions": conditions.against_each_other(models) + accuracy.defects(evaluations),
        "Tolerance sensitivity": reliability.tolerance_sensitivity(models),
        _CENSUS: reliability.parser_census(models),
        _SAMPLE: reliability.parser_sample(models),
        "Accuracy against time and tokens": effort.accuracy_against_effort(models),
        _SETTINGS: effort.settings(models),
        _OPENSEES: reliability.opensees(evaluations),
        "Agreement of the coders": classes.coder_agreement(models),
    }
    return [
        Section(title, found, is_public=title not in (_SAMPLE, _SETTINGS), is_folded=title in _FOLDED)
        for title, found in blocks.items()
        if found
    ]
