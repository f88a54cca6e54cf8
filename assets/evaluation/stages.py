"""The stages of a model on a split, in order."""

from assets.evaluation import grades, judgements, labels, replies, results, scores

STAGES = tuple(module.STAGE for module in (replies, grades, judgements, results, labels, scores))
