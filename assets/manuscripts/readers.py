"""The models of a check, as sessions on the ledger, and what they would cost."""

from assets.evaluation.readiness import Estimate
from assets.manuscripts.store import MANUSCRIPTS
from flawline._manuscripts.asking import Setup, readers_of
from flawline._manuscripts.calibration import calibrate
from flawline._manuscripts.manuscript import Manuscript
from flawline._manuscripts.remarks import Findings
from flawline._manuscripts.rules import apply_rules
from flawline._manuscripts.searching import search
from flawline.digests import digest
from flawline.records import Item
from flawline.registry import find_benchmark
from resources.calls import Caller, Wanted
from resources.event_loop import wait_for
from resources.models.budget import BYTES_PER_TOKEN, most_input_tokens, worst_case_usd
from resources.models.catalog import find_model
from resources.models.client import backend_of
from resources.project import Project
from resources.session import LedgerSession
from schemas.options.check import CheckOptions

# The prompt alone keys a call, so a part that has not changed is not asked again, even if its file has moved.
_ITEM = Item("manuscript", "manuscript", "manuscript", "manuscript", {}, {})


def setup_of(caller: Caller, options: CheckOptions) -> Setup | None:
    """None unless the options name a model, whatever the settings hold."""
    if not options.models:
        return None
    variant = caller.project.variant(find_benchmark("papers"), options.variant)
    models = readers_of(options.models, variant)
    for model in models:
        find_model(caller.project.config, model)

    def session_of(model: str) -> LedgerSession:
        params = variant.params if model in options.models else {}
        return LedgerSession(caller, MANUSCRIPTS, options.round, _ITEM, "judge", model, params)

    return Setup(variant, models, session_of)


def wanted_calls(project: Project, manuscript: Manuscript, options: CheckOptions) -> list[Wanted]:
    """The next calls that the ledger lacks, the calibration's too. Nothing is called or changed."""
    wanted: list[Wanted] = []
    with Caller(project, is_offline=True) as caller:
        caller.on_wanted = wanted.append
        setup = setup_of(caller, options)
        if setup:
            found = wait_for(search(manuscript, setup))
            if options.calibrate:
                findings = Findings(apply_rules(manuscript), found.by_models)
                wait_for(calibrate(manuscript, findings, options.calibrate, setup, advance=lambda: None))
    return list({digest([each.model.name, each.messages]): each for each in wanted}.values())


def check_ready(project: Project, wanted: list[Wanted], options: CheckOptions) -> None:
    """Refuses a missing key, an unknown provider or a budget that cannot be kept, before anything is sent."""
    for name, call in {call.model.name: call for call in wanted}.items():
        backend = backend_of(call.model, project)
        backend.check()
        if options.budget_usd is not None:
            worst_case_usd(name, backend, [], call.params)


def estimates_of(project: Project, wanted: list[Wanted]) -> dict[str, Estimate]:
    """By model."""
    models = {call.model.name: call.model for call in wanted}
    estimates = {}
    for name, model in models.items():
        backend, estimate = backend_of(model, project), Estimate()
        for call in (call for call in wanted if call.model.name == name):
            most = most_input_tokens(call.messages, call.params)
            price, cap = backend.price(call.messages, call.params), backend.output_cap(call.params)
            estimate.calls += 1
            estimate.input_tokens += most // BYTES_PER_TOKEN
            least_usd = price.of(most // BYTES_PER_TOKEN, 0) if price else None
            estimate.cost.add(least_usd, price.of(most, cap) if price and cap else None)
        estimates[name] = estimate
    return estimates
