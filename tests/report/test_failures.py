from dataclasses import replace

import pytest
from scipy.stats import fisher_exact

from flawline.records import Item
from flawline.registry import benchmarks
from flawline.report._weak_topics import weakest_topics
from flawline.report.findings import findings_of
from tests.support.reports import SLIPS, board_of, run_of


def on_topics(model, paired=(), **topics):
    """Each topic has its marks. In those that are `paired`, each two items are a group."""
    run = run_of(model, "".join(topics.values()))
    names = [name for name, marks in topics.items() for _ in marks]
    cases = []
    for place, (name, case) in enumerate(zip(names, run.cases, strict=True)):
        group = f"pair {place // 2}" if name in paired else case.item.group
        cases.append(replace(case, item=replace(case.item, stratum=name, group=group)))
    return replace(run, cases=cases)


def failures(*runs, **more):
    return [sentence for sentence in findings_of(board_of(*runs, **more)) if sentence.topic == "Failure"]


WEAK = {"beams": "+" * 19 + "-", "shafts": "-" * 8 + "++?", "bolts": "+" * 9 + "-", "rare": "-"}


def test_the_weakest_topic_is_named_with_what_goes_wrong_and_an_example():
    run = on_topics("a", **WEAK)
    (topic,) = weakest_topics(SLIPS, [run])
    assert topic.p == pytest.approx(4 * fisher_exact([[8, 2], [3, 28]], alternative="greater").pvalue)
    (said,) = failures(run)
    assert said.text.startswith("a is weakest on “shafts”: it fails 8 of 10 items there, and 3 of 31 elsewhere")
    assert said.text.endswith("What goes wrong: named a sound line. In each, the label is “too early”.")
    assert said.link.endswith(f"#rows={0xFF << 20:x}") and "#item=s77-20&" in said.links[0].address
    assert said.links[0].text == "For example, s77-20" and said.links[0].note.startswith("It named line 0")


@pytest.mark.parametrize(
    "topics",
    [
        {"beams": "+" * 7 + "---", "shafts": "+" * 5 + "-----", "rare": "-"},
        {"beams": "+-" * 20},
        {"beams": "+" * 20, "shafts": "?" * 6, "bolts": "+++-"},
        pytest.param({"paired": ["beams"], "beams": "+-++" * 30, "shafts": "+++-" * 30}, id="a pair fails more easily"),
    ],
)
def test_noise_or_a_lone_topic_is_not_called_weakest(topics):
    (said,) = failures(on_topics("a", **topics))
    assert "weakest" not in said.text and "What goes wrong" in said.text and said.links


def test_the_two_commonest_outcomes_are_told():
    run = run_of("a", "+-----")
    cases = [*run.cases[:4], *(replace(case, outcome="no_answer", labels=()) for case in run.cases[4:])]
    (said,) = failures(replace(run, cases=cases))
    assert "Most often (3): named a sound line." in said.text and "Next (2): no answer: cut off" in said.text


def test_a_public_report_names_a_topic_only_if_the_benchmark_allows_it(monkeypatch):
    (said,) = failures(on_topics("a", **WEAK), is_public=True)
    assert "8 of 10" in said.text and not [text for text in ("shafts", "s77", "named line") if text in str(said)]
    monkeypatch.setattr(SLIPS, "has_public_topics", True)
    assert "“shafts”" in failures(on_topics("a", **WEAK), is_public=True)[0].text


def test_a_model_far_down_the_board_is_told_of_only_if_it_has_a_weak_topic():
    good = [on_topics(name, **{topic: "+" * len(marks) for topic, marks in WEAK.items()}) for name in "abc"]
    even = on_topics("even", **{topic: ("+-" * 10)[: len(marks)] for topic, marks in WEAK.items()})
    assert [said.text.split()[0] for said in failures(*good, even, on_topics("weak", **WEAK))] == [*"abc", "weak"]


@pytest.mark.parametrize(
    ("name", "key", "topic", "label", "words"),
    [
        ("twins", {"family": "T08"}, "Clamped cosine strip (T08)", "shortcut:rigid_bed", "shortcut “rigid bed”"),
        ("twins", {"family": "H10"}, "Shallow arch under two blasts (H10)", "silent", "never looks at the flaw"),
        ("twins", {"topic": "Optics"}, "Optics", "sign_flip", "the sign is wrong"),
        ("papers", {"category": "assumptions"}, "assumptions", "found_no_error", "calls the paper sound"),
        ("analysis", {}, "stratum", "duplicates_kept", "repeated rows left in"),
        ("questions", {}, "stratum", "wrong_power_of_ten", "power of ten"),
    ],
)
def test_each_benchmark_has_plain_words(name, key, topic, label, words):
    benchmark = benchmarks()[name]
    assert benchmark.topic_of(Item("i", "kind", "i", "stratum", {}, key)) == topic
    assert words in benchmark.explain_label(label)
