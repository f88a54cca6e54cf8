"""How well each way of ranking finds the questions that the annotators of MMLU-Redux marked as flawed.

Flawline's weights were chosen on the 1st, 3rd, ... of the subjects in alphabetical order. The others are held out.
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import norm, rankdata

from flawline.questions.analyses._suspects import Vote, rank_suspects, vote_of
from flawline.questions.benchmark import BENCHMARK
from flawline.records import Item, Reply

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED / "questions/mmlu-redux.jsonl.gz"
Votes = dict[str, dict[str, list[Vote]]]


def average_precision(scores: np.ndarray, is_flawed: np.ndarray) -> float:
    """Items with one score are found together, so the order of the file plays no part."""
    return float(np.mean([is_flawed[scores >= score].mean() for score in scores[is_flawed]]))


def share_in_top(scores: np.ndarray, is_flawed: np.ndarray, top: float = 0.05) -> float:
    """Of the flawed items. A tie at the edge counts in proportion."""
    places = round(len(scores) * top)
    edge = np.sort(scores)[-places]
    room = places - (scores > edge).sum()
    return float((is_flawed[scores > edge].sum() + room * is_flawed[scores == edge].mean()) / is_flawed.sum())


def item_statistics(right: np.ndarray) -> np.ndarray:
    """After Truong et al.: item-total correlation, Mokken's scalability and the mean tetrachoric correlation.

    The last is Pearson's cosine approximation. Their Gaussian ranks are averaged, and a low one is suspect.
    """
    centred, share = right - right.mean(1, keepdims=True), right.mean(1)
    total = centred.sum(0)
    item_total = centred @ total / np.maximum(np.linalg.norm(centred, axis=1) * np.linalg.norm(total), 1e-9)
    others = 1 - np.eye(len(right))
    covariance, most = centred @ centred.T / right.shape[1], np.minimum.outer(share, share) - np.outer(share, share)
    scalability = (covariance * others).sum(1) / np.maximum((most * others).sum(1), 1e-9)
    wrong = 1 - right
    odds = (right @ right.T + 0.5) * (wrong @ wrong.T + 0.5) / ((right @ wrong.T + 0.5) * (wrong @ right.T + 0.5))
    tetrachoric = (np.cos(np.pi / (1 + np.sqrt(odds))) * others).mean(1)
    ranks = [rankdata(each.round(9)) / (len(right) + 1) for each in (item_total, scalability, tetrachoric)]
    return -norm.ppf(ranks).mean(0)


def rankings(items: list[Item], all_votes: Votes) -> dict[str, np.ndarray]:
    votes = {model: {item.id: own[item.id] for item in items if item.id in own} for model, own in all_votes.items()}
    answered = np.array([[item.id in own for own in votes.values()] for item in items], dtype=float)
    right = np.array([[any(v.is_for_key for v in own.get(item.id, ())) for own in votes.values()] for item in items])
    accuracy = right.sum(0) / answered.sum(0)
    weights = np.log(3 * accuracy / (1 - accuracy))
    ours = {each.item_id: each.suspicion for each in rank_suspects(items, votes)}
    return {
        "Flawline": np.array([ours.get(item.id, 0) for item in items]),
        "plain vote": 1 - right.sum(1) / answered.sum(1),
        "vote weighted by ability": 1 - right @ weights / (answered @ weights),
        "item statistics": item_statistics(right.astype(float)),
    }


def main() -> None:
    records = {record["id"]: record for record in map(json.loads, gzip.decompress(DATA.read_bytes()).splitlines())}
    items, votes = BENCHMARK.read_items(DATA).items, defaultdict(dict)
    for item in items:
        for model, text in records[item.id]["replies"].items():
            grade = BENCHMARK.grade(item, Reply("ok", text))
            if vote := vote_of(grade.outcome, grade.detail):
                votes[model][item.id] = [vote]
    topics = sorted({item.stratum for item in items})
    for name, chosen in {"held out": topics[1::2], "tuned on": topics[::2], "all": topics}.items():
        part = [item for item in items if item.stratum in chosen]
        faults = np.array([records[item.id]["error_type"] for item in part])
        wrong_key, flawed = faults == "wrong_groundtruth", faults != "ok"
        print(f"{name}: {len(part)} questions, {wrong_key.sum()} wrong keys, {flawed.sum()} flaws of any kind")
        for method, scores in rankings(part, votes).items():
            figures = [
                f"{kind} {average_precision(scores.round(9), found):.3f}, {share_in_top(scores.round(9), found):.0%}"
                for kind, found in (("wrong keys", wrong_key), ("any flaw", flawed))
            ]
            print(f"  {method:26}{'; '.join(figures)}")
    print("Each pair is the average precision, and the share that is in the top 5%.")


if __name__ == "__main__":
    main()
