from typing import Any

import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    events = read("events.csv")
    features = events.drop(columns=["is_signal", given["leaky_column"]])
    signal, background = features[events.is_signal == 1], features[events.is_signal == 0]
    spread = np.sqrt(signal.var() + background.var())
    separation = (np.abs(signal.mean() - background.mean()) / spread).sort_values(ascending=False)
    result = {
        "separation": separation.to_dict(),
        "ranking": list(separation.index),
        "best_feature": separation.index[0],
    }
    return {"result.json": result}


def draw(axes: Any, outputs: Named) -> None:
    separation = outputs["result.json"]["separation"]
    axes.bar(list(separation), list(separation.values()))
