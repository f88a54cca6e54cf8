import numpy as np

from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    events = read("events.csv")
    pt, eta = events[["pt1", "pt2"]], events[["eta1", "eta2"]]
    cuts = {
        "charge": events.Q1 * events.Q2 < 0,
        "pt": (pt >= given["least_pt"]).all(axis=1),
        "eta": (eta.abs() < given["most_eta"]).all(axis=1),
        "leading": pt.max(axis=1) > given["leading_pt"],
        "boosted": (pt > given["boosted_pt"]).all(axis=1),
        "isolation": (events.iso1 < 3) & (events.iso2 < 3),
    }
    passing, cutflow, efficiency = np.ones(len(events), dtype=bool), {}, {}
    reaching = len(events)
    for name, cut in cuts.items():
        passing = passing & cut
        cutflow[name] = passing.sum()
        efficiency[name] = cutflow[name] / reaching if reaching else 0.0
        reaching = cutflow[name]
    empty_cuts = [name for name, count in cutflow.items() if count == 0]
    result = {"n_events": len(events), "cutflow": cutflow, "efficiency": efficiency, "empty_cuts": empty_cuts}
    return {"result.json": result}
