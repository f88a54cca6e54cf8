from flawline.analysis.tasks.shared_code import Named, Read, pair_mass


def analyse(given: Named, read: Read) -> Named:
    events = read("events.csv")
    events[given["in_mev"]] /= 1000
    masses = pair_mass(events)
    result = {
        "mean_pt1": events.pt1.mean(),
        "mean_pt2": events.pt2.mean(),
        "median_mass": masses.median(),
        "n_in_window": ((masses > 80) & (masses < 100)).sum(),
    }
    return {"result.json": result}
