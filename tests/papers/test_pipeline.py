"""Papers through the stages, the ledger and LiteLLM, against a provider on this machine."""

import base64
import html
import re

import pytest

from flawline.errors import RefusedInput
from tests.papers.support import (
    ELSEWHERE,
    NEIGHBOUR,
    PAPER,
    TRUTH,
    release_files,
    reply,
    verdicts,
    write_files,
    write_zip,
)
from tests.papers.test_planting import STEPS
from tests.support.loopback import error

PRICE = "usd_per_million_tokens = { input = 1000, output = 0 }"


def report_text(workdir):
    pages = "".join(path.read_text() for path in (workdir.data / "report").rglob("*.html"))
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", pages)).split())


def judge(prompt):
    excerpts = re.findall(r"excerpt \d+>\n(.*)", prompt)
    return verdicts(*("different" if text == ELSEWHERE else "same" for text in excerpts))


@pytest.mark.slow
def test_from_a_release_to_the_failure_analysis(workdir, provider):
    write_zip(workdir.folder / "flaws.zip", release_files())
    workdir.write("tune.txt", "2501.00000v1\n2501.00001v1\n")
    workdir.configure(
        provider.model("m", settings=PRICE), provider.model("j", settings=PRICE), '[judges]\npapers = "j"'
    )
    provider.respond = lambda request: (
        judge(request.prompt)
        if request.model == "j"
        else reply(NEIGHBOUR if "openai 0" in request.prompt else ELSEWHERE)
    )
    command = "freeze papers --from flaws.zip --subset openai --split flaws --tune-list tune.txt"
    frozen = workdir.command(*command.split())
    assert re.findall(r"flaws-(\w+), (\d) items", frozen.out) == [("tune", "2"), ("eval", "4")]

    findings = workdir.evaluate("papers", "flaws-tune", "m")
    assert findings["grades", "candidates_per_paper"].status == "failed"
    write_files(workdir.folder / "unpacked", release_files())
    workdir.command("import", "papers", "unpacked", "--split", "flaws-tune")
    for model, expected in (("m", [0, 1]), ("import/some_model", [1, 1])):
        scores = [workdir.score(f"strict_{method}_at_10", model) for method in ("similarity", "combined")]
        assert [(score["successes"], score["n"]) for score in scores] == [(hits, 2) for hits in expected]
    assert workdir.sql("SELECT label FROM labels WHERE model = 'm' AND source = 'j' ORDER BY label") == [
        {"label": "judge_only"},
        {"label": "wrong_error"},
    ]
    text = report_text(workdir)
    for expected in (
        "flawline run papers --model m --split flaws-tune --variant single-pass",
        "GPT-5 (published) All 713 9.0% 19.2% 39.1%",
        "Similarity: hit 0 0 Similarity: miss 1 1",
        "Projected to flaws-eval (4 papers)",
        "Total $0.40 $0.20 $0.80",
        f"Prediction: excerpt 1 {ELSEWHERE} Truth: the planted error {TRUTH}",
        *("Accuracy by method", "Similarity distribution", "Threshold sensitivity", "Per-paper", "Logbook of runs"),
    ):
        assert expected in text


@pytest.mark.slow
def test_the_demonstration_set_has_floors_and_no_published_scores(workdir):
    workdir.command("run", "papers", "--model", "baselines", "--split", "eval")
    floor = workdir.score("strict_similarity_at_10", "baseline/random-passages")
    assert floor["n"] == 24
    assert floor["value"] <= 0.25
    text = report_text(workdir)
    assert "model-written" in text
    assert "Planted by rule" in text
    assert "GPT-5" not in text


@pytest.mark.parametrize(("settings", "has_pdf"), [("takes_pdf = true", True), ("", False)])
def test_the_pdf_goes_to_a_model_that_takes_it(workdir, provider, settings, has_pdf):
    write_files(workdir.folder / "release", release_files(papers=1))
    workdir.configure(provider.model("m", settings=settings))
    provider.respond = lambda request: reply(TRUTH)
    workdir.freeze("papers", "f", path="release", subset="openai")
    workdir.evaluate("papers", "f", "m", variants=["flaws"])
    (request,) = provider.requests
    assert (base64.b64encode(b"%PDF-1.4 stand-in").decode() in str(request.body)) is has_pdf
    assert (TRUTH in request.prompt) is not has_pdf


def test_variants_of_the_users_own_reach_the_provider_and_replay(workdir, provider):
    write_files(workdir.folder / "release", release_files(papers=1))
    workdir.configure(
        provider.model("m", "anthropic/claude-sonnet-4-5", "params = { max_tokens = 20000 }"),
        provider.model("other"),
        '[variants.team]\nbenchmark = "papers"\nbase = "ensemble"\nmodels = ["other"]\nk = 3\nprompt = "Be harsh."',
        'params = { thinking = { type = "enabled", budget_tokens = 16000 } }',
    )
    provider.respond = lambda request: (
        '{"ranking": [2]}'
        if "Candidate 1" in request.prompt
        else reply(TRUTH if request.model == "other" else ELSEWHERE)
    )
    workdir.freeze("papers", "f", path="release", subset="openai")
    for _ in range(2):
        workdir.evaluate("papers", "f", "m", variants=["team"])
    assert sorted("thinking" in request.body for request in provider.requests) == [False, True, True]
    assert all(part in provider.requests[0].prompt for part in ("Be harsh.", TRUTH, "exactly 3"))
    assert workdir.score("strict_similarity_at_1")["value"] == 1


def test_planting_with_a_model_goes_on_where_it_failed_and_buys_nothing_twice(workdir, provider):
    workdir.write("papers/one/main.tex", PAPER)
    workdir.configure(provider.model("m"))
    signs = {
        "List the claims": "claims",
        "Alter the": "write",
        "three questions": "review",
        "kind of error": "localise",
    }

    def plant(request):
        return STEPS[next((step for sign, step in signs.items() if sign in request.prompt), "identify")]

    provider.respond = lambda request: error(400, "Bad luck") if "three questions" in request.prompt else plant(request)
    with pytest.raises(RefusedInput, match=r"step review-0.*Bad luck"):
        workdir.freeze("papers", "own", path="papers", model="m")
    assert not workdir.project.splits.find("papers", "own")
    provider.respond = plant
    for _ in range(2):
        workdir.freeze("papers", "own", path="papers", model="m")
    assert len(provider.requests) == 5 + 1
    assert [(item.id, item.kind) for item in workdir.project.splits.items("papers", "own")] == [
        ("one:claim-0", "model")
    ]


@pytest.mark.parametrize(
    ("benchmark", "options", "message"),
    [
        ("papers", {"path": "papers"}, "no error could be planted by rule in one.* Plant with --model"),
        ("papers", {"path": "papers", "model": "m", "budget_usd": 0.01}, "does not cover another call"),
        ("papers", {"path": "papers", "subset": "openai"}, "is not that"),
        ("papers", {"path": "papers", "per_paper": 0}, "--per-paper must be"),
        ("papers", {"path": "papers", "size": 3}, "cannot go with --from"),
        ("papers", {"model": "m"}, "--model needs --from"),
        ("twins", {"path": "papers", "seed": 1}, "takes no other option"),
    ],
)
def test_a_refused_freeze_calls_nothing(workdir, provider, benchmark, options, message):
    workdir.write("papers/one/main.tex", PAPER)
    workdir.configure(provider.model("m", settings=PRICE))
    with pytest.raises(RefusedInput, match=message):
        workdir.freeze(benchmark, "own", **options)
    assert not provider.requests
