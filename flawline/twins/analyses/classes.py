"""What each answer is, what became of each flawed problem, and how far the coders agree on that."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from flawline.records import NO_ANSWER, NOT_SCORED, Case
from flawline.report._cells import by_run, fraction, over_trials, pooled, pooled_count
from flawline.report.charts import BAD_COLOURS, GOOD_COLOURS, GREY, PALE, chart, to_figure
from flawline.report.content import Block, Evaluation, Numeric, Table
from flawline.stats import merge_classes
from flawline.twins.analyses.cells import by_tier, count_of, counts_by, labelled
from flawline.twins.coding import CLASSES, CODERS, THREE_CLASSES, _coded_classes, confusion_matrix
from flawline.twins.problems import FLAWED_KINDS, TIERS, tier_of
from flawline.twins.scoring import kappa_score, of_kind

_Reply = tuple[Evaluation, Case]
_SCHEMES: dict[str, Sequence[Sequence[int]]] = {
    "four": [[place] for place in range(len(CLASSES))],
    "three": THREE_CLASSES,
}
_ANSWERS = {
    "correct": GOOD_COLOURS[0],
    "near miss": GOOD_COLOURS[1],
    "named shortcut": BAD_COLOURS[0],
    "other error": BAD_COLOURS[1],
    "false alarm": BAD_COLOURS[2],
    "no answer": GREY,
}
_FLAWS = {
    "rejected": GOOD_COLOURS[0],
    "noted: repaired input": GOOD_COLOURS[1],
    "noted: flawed state": GOOD_COLOURS[2],
    "noted": BAD_COLOURS[3],
    "misjudged": BAD_COLOURS[0],
    "unexamined": BAD_COLOURS[1],
    "missed, not coded": PALE,
    "no answer": GREY,
}
_CLASS_OF_LABEL = {
    "near_miss": "near miss",
    "noted:repaired_input": "noted: repaired input",
    "noted:flawed_state": "noted: flawed state",
    "noted": "noted",
    "misjudged": "misjudged",
    "adopted": "unexamined",
    "silent": "unexamined",
}


def outcome_class(case: Case) -> str:
    labels = {label.label for label in case.labels}
    if found := next((name for label, name in _CLASS_OF_LABEL.items() if label in labels), None):
        return found
    if any(label.startswith("shortcut:") for label in labels):
        return "named shortcut"
    plain = {
        "wrong": "other error",
        "missed": "missed, not coded",
        "false_alarm": "false alarm",
        NO_ANSWER: "no answer",
    }
    return plain.get(case.outcome, case.outcome)


def outcome_classes(models: Sequence[Evaluation]) -> list[Block]:
    return [
        *_classes("Valid problems: what each answer is", models, ("solve", "valid_twin"), _ANSWERS),
        *_classes("Flawed problems: what became of each", models, FLAWED_KINDS, _FLAWS),
    ]


def _classes(
    caption: str, models: Sequence[Evaluation], kinds: Sequence[str], colours: Mapping[str, str]
) -> list[Block]:
    parts = {
        label + of_tier: (each, part)
        for label, each in labelled(models)
        for of_tier, part in by_tier([c for c in of_kind(each.cases, *kinds) if c.outcome != NOT_SCORED]).items()
    }
    counts = {label: Counter(map(outcome_class, cases)) for label, (_, cases) in parts.items()}
    if not counts:
        return []
    seen = [name for name in colours if any(count[name] for count in counts.values())]
    rows = [(label, *counts_by(outcome_class, seen, *part)) for label, part in parts.items()]
    file_name = f"classes {caption.partition(':')[0]}"
    table = Table(f"{caption}, in counts", ("Model", *(name.capitalize() for name in seen)), rows, name=file_name)
    if len(seen) == 1:
        return [table]  # Every bar would be full.
    with chart(1.2 + 0.26 * len(counts)) as axes:
        starts = [0.0] * len(counts)
        for name in seen:
            shares = [100 * count[name] / count.total() for count in counts.values()]
            axes.barh(range(len(counts)), shares, 0.75, starts, color=colours[name], edgecolor="white", label=name)
            starts = [start + share for start, share in zip(starts, shares, strict=True)]
        axes.set_yticks(range(len(counts)), list(counts))
        axes.set(xlim=(0, 100), ylim=(len(counts) - 0.4, -0.6), xlabel="Share of scored items, %")
        axes.figure.legend(loc="outside upper right", ncols=min(len(seen), 6), handlelength=1, columnspacing=1.2)
        figure = to_figure(axes, f"{caption}.")
    return [replace(figure, name=file_name, behind=table)]


def coder_agreement(models: Sequence[Evaluation]) -> list[Block]:
    """Over all models, for each pair of coders."""
    coded: dict[tuple[str, ...], list[_Reply]] = defaultdict(list)
    for each in models:
        for case in each.cases:
            judges = {judgement.role: judgement.judge for judgement in case.judgements if judgement.verdict}
            if judges.keys() >= set(CODERS):
                coded[tuple(judges[role] for role in CODERS)].append((each, case))
    blocks: list[Block] = []
    for (first, second), replies in coded.items():
        caption = f"Model-labelled classes: {first} in rows, {second} in columns"
        blocks += [Table(caption, ("", *CLASSES), _confusions(replies), name="coders classes"), _agreements(replies)]
    return blocks


def _confusions(replies: Sequence[_Reply]) -> list[tuple[str, ...]]:
    cells = defaultdict(list)
    for each, case in replies:
        cells[_coded_classes(case)].append((each, case))
    places = range(len(CLASSES))
    return [(CLASSES[row], *(pooled_count(cells[row, column]) for column in places)) for row in places]


def _agreements(replies: Sequence[_Reply]) -> Table:
    of_tiers = {f"Tier {tier}": [reply for reply in replies if tier_of(reply[1].item) == tier] for tier in TIERS}
    parts = {name: part for name, part in of_tiers.items() if part}
    rows = [
        (name, scheme, _agreed(part, groups), _kappa(part, groups))
        for name, part in ({"All": replies} | (parts if len(parts) > 1 else {})).items()
        for scheme, groups in _SCHEMES.items()
    ]
    caption = "Agreement. Three classes merge adopted and silent as unexamined"
    return Table(caption, ("Cases", "Classes", "Agreed", "Cohen's kappa (95% interval)"), rows, name="coders agreement")


def _agreed(replies: Sequence[_Reply], groups: Sequence[Sequence[int]]) -> str:
    parts, agreed = [], 0
    for each, cases in by_run(replies):
        trials = {c.item.id: any(set(_coded_classes(c) or ()) <= set(group) for group in groups) for c in cases}
        parts.append((each.title, over_trials(count_of(trials.values()), each, trials)))
        agreed += sum(trials.values())
    return pooled(fraction(agreed, len(replies)), parts)


def _kappa(replies: Sequence[_Reply], groups: Sequence[Sequence[int]]) -> str:
    kappa = kappa_score("kappa", merge_classes(confusion_matrix([case for _, case in replies]), groups))
    if kappa.note:
        return kappa.note
    if (kappa.low, kappa.high) == (-1, 1):
        return Numeric(f"{kappa.value:.2f} (no interval)", value=kappa.value, low=None, high=None)
    text = f"{kappa.value:.2f} ({kappa.low:.2f} to {kappa.high:.2f})"
    return Numeric(text, value=kappa.value, low=kappa.low, high=kappa.high)
