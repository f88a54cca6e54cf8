"""Questions through the stages and the commands."""

import json
import zipfile
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest

import flawline
from assets.evaluation.planner import plan_run
from assets.publishing.suspects import has_suspects
from flawline import registry
from schemas.options.run import RunOptions
from tests.support.batch_server import BatchServer
from tests.support.reports import SLIPS, everything_in

INSPECT = Path(__file__).with_name("logs") / "inspect"
QUESTIONS = """id,question,choices,answer
sum,What is 6 times 7?,,42
pet,Which barks?,cat|a large dog|eel,B
fish,Which swims?,cat|eel|a large dog,B
author,Who wrote Emma?,,Jane Austen
city,Which city is called the Big Apple?,,New York City
"""
REPLIES = {"6 times 7": "Answer: 42", "barks": "**B**", "swims": "B or C", "Emma": "Dickens", "Big Apple": "NYC"}


@pytest.fixture
def asked(workdir, provider):
    def respond(request):
        if request.model == "judge":
            verdict = "same" if "NYC" in request.prompt else "different"
            return json.dumps({"reason": "So it is.", "verdict": verdict})
        return next(reply for words, reply in REPLIES.items() if words in request.prompt)

    provider.respond = respond
    workdir.configure(provider.model())
    workdir.freeze("questions", "own", path=str(workdir.write("own.csv", QUESTIONS)))
    return workdir


def with_judge(workdir, provider):
    workdir.configure(provider.model(), provider.model("judge"), '[judges]\nquestions = "judge"')


def labels_in(workdir):
    return {row["item_id"]: (row["label"], row["source"]) for row in workdir.sql("FROM labels WHERE model = 'm'")}


def test_a_model_is_asked_graded_and_then_judged_on_its_short_texts(asked, provider):
    asked.evaluate("questions", "own", "m")
    assert any("Which barks?\n\nA. cat\nB. a large dog\nC. eel" in each.prompt for each in provider.requests)
    assert (asked.score("accuracy")["successes"], asked.score("format_failures")["successes"]) == (2, 1)
    assert labels_in(asked) == {
        "fish": ("several_answers", "rule"),
        "author": ("wrong_text", "rule"),
        "city": ("wrong_text", "rule"),
    }
    with_judge(asked, provider)
    asked.evaluate("questions", "own", "m")
    assert [each.model for each in provider.requests] == ["m"] * 5 + ["judge"] * 2
    assert (asked.score("accuracy")["successes"], asked.score("accuracy")["judge"]) == (3, "judge")
    assert asked.score("rule_accuracy")["successes"] == 2
    assert labels_in(asked)["city"] == ("accepted_by_judge", "judge")


@pytest.mark.slow
def test_a_judge_that_fails_gives_no_accuracy(asked, provider):
    answer = provider.respond
    provider.respond = lambda request: "NOT CORRECT" if request.model == "judge" else answer(request)
    with_judge(asked, provider)
    asked.evaluate("questions", "own", "m")
    assert (asked.score("accuracy")["note"], asked.score("rule_accuracy")["n"]) == ("not judged", 5)


def test_the_baselines(asked):
    # The commonest key is right on both choices, on the one number, and on one of the two texts.
    for name, right in {"commonest-key": 4, "longest-choice": 1}.items():
        asked.evaluate("questions", "own", f"baseline/{name}")
        assert asked.score("accuracy", f"baseline/{name}")["successes"] == right


def test_a_bare_run_asks_no_question(asked):
    assert "questions" not in {each.benchmark for each in plan_run(asked.project, [], ["m"], "smoke", RunOptions())}


def test_an_installed_benchmark_keeps_the_name(monkeypatch):
    theirs = type("Theirs", (type(SLIPS),), {"name": "questions"})
    monkeypatch.setattr(EntryPoint, "load", lambda entry: theirs)
    monkeypatch.setattr(registry, "entry_points", lambda group: [EntryPoint("questions", "theirs:Theirs", group)])
    registry.benchmarks.cache_clear()
    try:
        assert isinstance(registry.find_benchmark("questions"), theirs) and not has_suspects("questions")
    finally:
        registry.benchmarks.cache_clear()


@pytest.mark.slow
def test_from_a_folder_of_logs_to_a_comparison_a_suspect_and_corrected_scores(workdir):
    shown = workdir.command("import", "questions", INSPECT / "planets", "--split", "sky").out
    assert "Paired with import/scripted/able" in shown and "−25.0" in shown
    assert "3 answered D (Mercury)" in workdir.command("audit", "questions", "--split", "sky").out
    first = workdir.sql("FROM audit_suspects ORDER BY suspicion DESC")[0]
    assert (first["suite"], first["task_id"], first["suggested_answer"]) == ("questions/sky", "sky/4", "D")
    (compared,) = json.loads(workdir.command("compare", "scripted/able", "scripted/weak", "--json").out)
    assert (compared["only_a"], compared["only_b"]) == (1, 0)

    confirm, frozen = ("confirm", "questions/sky", "--by", "Ann"), workdir.sql("FROM items")
    for refused in (["--answer", "E"], ["--answer", "B"], ["--answer", "D", "--reject"]):
        workdir.command(*confirm, "sky/4", *refused, status=2)
    assert "100.0% (4/4" in workdir.command(*confirm, "sky/4", "--answer", "mercury").out
    # Without the question that it missed, the weak model is level with the others.
    weak = next(line for line in workdir.command(*confirm, "sky/3").out.splitlines() if "scripted/weak" in line)
    assert " ".join(weak.split()).endswith("50.0% (2/4; 15–85%) 3 100.0% (3/3; 44–100%) 1")
    assert "(3/3" not in workdir.command(*confirm, "sky/3", "--reject").out
    assert workdir.sql("FROM items") == frozen and workdir.score("accuracy", "import/scripted/able")["successes"] == 3
    assert workdir.sql("SELECT decision, corrected_answer FROM audit_suspects ORDER BY rank") == [
        {"decision": "confirmed", "corrected_answer": "D"},
        {"decision": "rejected", "corrected_answer": None},
    ]
    assert "With corrections" in workdir.project.report.read_text()

    workdir.command("verify")
    workdir.command("report", "--public")
    public = everything_in(workdir.data / "report-public")
    assert "With corrections" in public and not [text for text in ("Mercury", "sky/4", "Ann ") if text in public]
    workdir.command("export", "--out", "bundle.zip")
    assert sum("/corrections/" in name for name in zipfile.ZipFile(workdir.folder / "bundle.zip").namelist()) == 3


@pytest.mark.slow
def test_an_interrupted_log_is_partial_and_one_model_is_too_few(workdir):
    shown = workdir.command("import", "questions", INSPECT / "killed.eval", "--split", "sums").out
    assert "differs from the other tool's on 2 replies" in shown
    assert workdir.score("accuracy", "import/scripted/killed")["is_partial"]
    assert [row["item_id"] for row in workdir.sql("FROM labels WHERE label = 'grades_differ' ORDER BY ALL")] == [
        "2",
        "3",
    ]
    assert "Too few models" in workdir.command("audit", "questions").out
    assert workdir.sql("FROM audit_suspects") == []


@pytest.mark.slow
def test_a_split_with_no_keys_rests_on_the_other_tools_grades(workdir):
    samples = next(INSPECT.parent.glob("lm-eval/*/samples_gaps*"))
    workdir.command("import", "questions", samples, "--split", "gaps")
    assert workdir.score("their_grade_stands", "import/lab/able")["value"] == 1


@pytest.mark.slow
def test_an_audit_calls_only_the_model_that_it_is_given(asked, provider):
    asked.command("audit", "questions", "--split", "own")
    assert provider.requests == []
    assert "1 answered" in asked.command("audit", "questions", "--split", "own", "--model", "m").out
    assert len(provider.requests) == 5


@pytest.mark.slow
def test_a_users_variant_in_a_batch_and_at_night(asked, provider):
    variant = '[variants.terse]\nbenchmark = "questions"\nprompt = "Be brief, and give {form}."'
    nightly = '[nightly]\nmodels = ["m"]\nsplit = "own"\nvariants = ["terse"]'
    asked.configure(provider.model(), variant, nightly)
    server = BatchServer(provider, provider.respond)
    asked.evaluate("questions", "own", "m", variants=["terse"], batch=True)
    server.end()
    asked.evaluate("questions", "own", "m", variants=["terse"], batch=True)
    assert not server.direct and asked.score("accuracy")["successes"] == 2
    asked.command("nightly")
    assert len(server.direct) == 5 and provider.requests[-1].prompt.startswith("Be brief, and give the ")


@pytest.mark.slow
def test_from_python(workdir):
    project = flawline.Project(workdir.folder)
    path = workdir.write("q.csv", "question,choices,answer\nWhich?,cat|cat|eel,1\n")
    with pytest.raises(flawline.RefusedInput, match="--index-base"):
        project.freeze("questions", "own", path=path)
    project.freeze("questions", "own", path=path, index_base=0)
    assert project.audit("questions").suspects["kinds"].to_list() == ["equal_choices"]
