"""Has lm-evaluation-harness write the samples in `lm-eval/`. The questions are model-written, and the replies scripted.

Run it from this folder, with a Python that has `lm-eval`. The committed samples are from 0.4.13.
"""

import json
from pathlib import Path

import datasets
from lm_eval import simple_evaluate
from lm_eval.api.model import LM
from lm_eval.api.registry import register_model
from lm_eval.loggers import EvaluationTracker

SUMS = [
    {"question": "What is 6 times 7?", "answer": "Six sevens make 42.\n#### 42"},
    {"question": "What is 20 minus 7?", "answer": "Take 7 from 20.\n#### 13"},
    {"question": "What is 50 times 25?", "answer": "Half of 2,500.\n#### 1,250"},
]
SCRIPT = {
    "6 times 7": " 6 * 7 = 42\n#### 42",
    "20 minus 7": " It is 14.\n#### 14",
    "50 times 25": " That makes $1,250.",
}
PLANETS = ["Venus", "Mars", "Jupiter", "Mercury"]
SKY = [
    {"question": f"Which planet {asked}?", "subject": "astronomy", "choices": PLANETS, "answer": key}
    for asked, key in {"is the largest": 2, "is called red": 1, "is the hottest": 0}.items()
]
GAPS = [{"sentence": "The cup fell off the shelf, and _ broke.", "options": ["the cup", "the shelf"], "right": 0}]


@register_model("scripted")
class Scripted(LM):
    def __init__(self, **arguments):
        super().__init__()

    def generate_until(self, requests):
        return [next(SCRIPT[asked] for asked in SCRIPT if asked in each.doc["question"]) for each in requests]

    def loglikelihood(self, requests):
        """It favours the third choice, or else the first."""
        return [(-0.5 if each.idx == 2 else -2.0 - each.idx, each.idx == 2) for each in requests]

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def task(name, docs, **settings):
    rows = datasets.Dataset.from_list(docs)
    return {"task": name, "custom_dataset": lambda **_: {"test": rows}, "test_split": "test", **settings}


def extract(name, pattern):
    steps = [{"function": "regex", "regex_pattern": pattern, "group_select": -1}, {"function": "take_first"}]
    return {"name": name, "filter": steps}


likely = {"output_type": "multiple_choice", "metric_list": [{"metric": "acc"}, {"metric": "acc_norm"}]}
TASKS = [
    task(
        "sums",
        SUMS,
        output_type="generate_until",
        doc_to_text="Question: {{question}}\nAnswer:",
        doc_to_target="{{answer}}",
        generation_kwargs={"until": ["Question:"], "temperature": 0.0, "do_sample": False},
        metric_list=[{"metric": "exact_match", "regexes_to_ignore": [",", "(?s).*#### "]}],
        filter_list=[extract("strict-match", r"#### ([0-9,]+)"), extract("flexible-extract", r"([0-9,]+)")],
    ),
    task(
        "sky_letters",
        SKY,
        doc_to_text="{{question}}\nA. {{choices[0]}}\nB. {{choices[1]}}\nC. {{choices[2]}}\nD. {{choices[3]}}\nAnswer:",
        doc_to_choice=["A", "B", "C", "D"],
        doc_to_target="answer",
        **likely,
    ),
    task(
        "gaps",
        GAPS,
        doc_to_text=lambda doc: doc["right"],
        doc_to_choice=lambda doc: [doc["sentence"].partition("_")[0] + option for option in doc["options"]],
        doc_to_target=lambda doc: doc["sentence"].partition("_")[2].strip(),
        **likely,
    ),
]

if __name__ == "__main__":
    tracker = EvaluationTracker(output_path="lm-eval")
    results = simple_evaluate("scripted", "pretrained=lab/able", tasks=TASKS, evaluation_tracker=tracker)
    samples = results.pop("samples")
    tracker.save_results_aggregated(results, samples)
    for name, rows in samples.items():
        tracker.save_results_samples(name, rows)
    # The rest of the results file describes the machine.
    (path,) = Path("lm-eval").glob("*/results_*.json")
    kept = {name: value for name, value in json.loads(path.read_text()).items() if name in ("results", "model_name")}
    path.write_text(json.dumps(kept, indent=2))
