from flawline.analysis.tasks.shared_code import Named, Read


def analyse(given: Named, read: Read) -> Named:
    events = read("events_reprocessed.csv")
    measured = events[["pt1", "eta1", "pt2", "eta2"]]
    result = {
        "n_rows": len(events),
        "columns": list(events),
        "integer_columns": [name for name in events if (events[name] % 1 == 0).all()],
        "minimum": measured.min().to_dict(),
        "maximum": measured.max().to_dict(),
        "mean": measured.mean().to_dict(),
        "std": measured.std(ddof=1).to_dict(),
    }
    return {"result.json": result}
