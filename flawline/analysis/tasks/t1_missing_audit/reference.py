from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    rows = read("events.csv")
    events = rows.drop_duplicates(["Run", "Event"])[["pt1", "pt2", "iso1", "iso2"]]
    measured = events.mask(events == -999)
    result = {
        "n_rows": len(rows),
        "n_duplicates": len(rows) - len(events),
        "n_missing": events.isna().sum().to_dict(),
        "n_sentinel": (events == -999).sum().to_dict(),
        "n_complete": len(measured.dropna()),
        "mean": measured.mean().to_dict(),
    }
    return {"result.json": result}
