"""scores: rates with their intervals and coverage."""

from collections.abc import Sequence

from assets.collection import Collection
from assets.planning import judges_of
from assets.stage import Stage, scores_of
from flawline.records import Json
from flawline.report.wording import describe_score
from schemas.names import BASELINE_PREFIX
from schemas.tables import SCORES


def _rows(collection: Collection) -> list[Json]:
    benchmark, cases = collection.benchmark, collection.cases("labels")
    judge, is_self_judged = " + ".join(judges_of(collection.panel)) or None, _is_self_judged(collection)
    return [
        {name: value for name, value in vars(score).items() if name != "trials"}
        | {
            "judge": judge if benchmark.metric(score.metric).is_judged else None,
            "is_self_judged": is_self_judged and benchmark.metric(score.metric).is_judged,
            "is_baseline": collection.key.model.startswith(BASELINE_PREFIX),
            "is_partial": _is_partial(collection),
        }
        for score in benchmark.score(cases, collection.panel)
    ]


def _is_partial(collection: Collection) -> bool:
    # An import has no settings, and is filed under a built-in variant.
    base = collection.header.settings.get("variant", {}).get("base", collection.key.variant)
    left_out = [item for item in collection.items.values() if item.id not in collection.asked]
    return any(collection.benchmark.is_asked(item, base) for item in left_out)


def _is_self_judged(collection: Collection) -> bool:
    """The same model under any alias, provider or parameters."""

    def essence(identity: Json) -> object:
        return identity.get("command") or str(identity.get("id")).rpartition("/")[2]

    judges = collection.judging.header.settings["models"].values() if collection.judging else []
    return essence(collection.header.settings["model"]) in map(essence, judges)


def _summarise(collection: Collection, rows: Sequence[Json]) -> Json:
    headline = scores_of(collection)[0] if rows else None
    metric = headline and collection.benchmark.metric(headline.metric)
    return {"headline": f"{metric.title}: {describe_score(headline, metric)}"} if headline and metric else {}


STAGE = Stage(SCORES, "Each metric with its 95% interval and its coverage.", _rows, summarise=_summarise)
