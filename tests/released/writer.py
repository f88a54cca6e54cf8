"""Writes the pinned files. Run it once for each stored format, on the code that brings it in:

    python -m tests.released.writer EMPTY_FOLDER FORMAT

The replies are scripted, and come from a loopback server.
"""

import csv
import json
import os
import re
import sys
import tarfile
from pathlib import Path

from tests.analysis.test_pipeline import repairing_agent
from tests.audit.test_audit_commands import MISPRINT, SOUND
from tests.released.interface import present_interface
from tests.support.arithmetic import REJECTED, careful, careless, problems_csv, solved
from tests.support.auditing import ON_BUBBLEWRAP, write_tasks
from tests.support.episodes import second_solution
from tests.support.long_papers import long_paper
from tests.support.loopback import Loopback, Say
from tests.support.projects import Workdir

HERE = Path(__file__).parent
TABLES = [
    "items",
    "replies",
    "judgements",
    "results",
    "labels",
    "scores",
    "collections",
    "audit_verdicts",
    "audit_findings",
]
LEFT_OUT = ("dagster", "report", "locks", "flawline.duckdb")
PRICE = "usd_per_million_tokens = { input = 3.0, output = 15.0 }"
SETTINGS = """
[variants.terse]
benchmark = "twins"
prompt_file = "terse.txt"
params = { top_p = 1 }

[judges]
coders = ["judge", "second-judge"]
papers = "judge"

[nightly]
models = ["capped"]
benchmarks = ["twins"]
split = "own"
budget_usd = 1
"""
COMMANDS = [
    "freeze twins --split own --from problems.csv",
    "freeze twins --split fresh --seed 7 --size 4",
    "freeze papers --split fresh --seed 7 --size 2",
    "freeze analysis --split one --seed 3 --size 1",
    "run twins --split own --model capped --variant unwarned --variant terse",
    "run twins --split own --model uncapped --repeats 2",
    "run twins --split fresh --model gateway",
    "run papers --split fresh --model capped",
    "run analysis --split one --model agent --variant react",
    "import twins replies.csv --split own --model theirs",
    "nightly --date 2026-12-01",
    "audit tasks.jsonl",
]


def settings(provider):
    return [
        provider.model("capped", settings=f"{PRICE}\nparams = {{ max_tokens = 500, temperature = 0 }}"),
        provider.model("uncapped", settings="params = { temperature = 1.0 }"),
        provider.model("gateway", settings='params = { extra_query = { api_key = "dummy-key-in-the-query" } }'),
        provider.model("agent", "anthropic/claude-sonnet-4-6", "takes_tools = true"),
        provider.model("judge", settings=f"{PRICE}\nevaluate = false\nparams = {{ max_tokens = 500 }}"),
        provider.model("second-judge", settings=f"{PRICE}\nevaluate = false\nparams = {{ max_tokens = 500 }}"),
        SETTINGS,
        ON_BUBBLEWRAP,
    ]


def respond(request, workdir):
    if request.model == "claude-sonnet-4-6":
        (item,) = workdir.project.splits.items("analysis", "one")
        return repairing_agent(second_solution(item))(request)
    if request.model.endswith("judge"):
        verdicts = [{"excerpt": 1, "reason": "Another passage.", "verdict": "different"}]
        return json.dumps({"class": "silent", "evidence": "", "verdicts": verdicts})
    if ":error_text:" in request.prompt:
        return ":error_text:\nNothing in this sentence stands anywhere in the paper.\n:explanation:\nA guess."
    if not re.search(r"What is \d+ doubled", request.prompt):
        return REJECTED
    return Say(careful(request), thinking="Twice that.") if request.model == "uncapped" else careless(request)


def write_rows(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows(rows)


def correct_the_judges(workdir):
    workdir.command("review", "twins", "--split", "own")
    with (workdir.folder / "review.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    write_rows(workdir.folder / "review.csv", [row | {"verdict": "adopted"} for row in rows])
    workdir.command("review", "--read", "review.csv", "--by", "reviewer")


def write_project(workdir, provider):
    provider.respond = lambda request: respond(request, workdir)
    workdir.configure(*settings(provider))
    workdir.write("terse.txt", "Be brief.")
    workdir.write("problems.csv", problems_csv(2, pairs=1))
    replies = {"q1": solved(2), "q2": solved(5), "v101": solved(202), "f101": REJECTED}
    write_rows(workdir.folder / "replies.csv", [{"item_id": name, "text": text} for name, text in replies.items()])
    write_tasks(workdir, SOUND, MISPRINT)
    for command in COMMANDS:
        workdir.command(*command.split())
    correct_the_judges(workdir)
    workdir.command("confirm", "tasks", "misprint", "--by", "reviewer")
    pin(workdir, COMMANDS)


def write_long_texts(workdir, provider):
    provider.respond = lambda request: respond(request, workdir)
    workdir.configure(*settings(provider))
    workdir.write("terse.txt", "Be brief.")
    workdir.write("paper/main.tex", long_paper())
    commands = ["freeze papers --split long --from paper --per-paper 2", "run papers --split long --model capped"]
    for command in commands:
        workdir.command(*command.split())
    pin(workdir, commands)


def pin(workdir, commands):
    rows = {table: workdir.sql(f"FROM {table}") for table in TABLES}
    workdir.write("pinned.json", json.dumps({"commands": commands, "rows": rows}))


def without_leftovers(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return None if Path(member.name).name in LEFT_OUT else member


def main(folder, format):
    os.environ["DOCKER_HOST"] = os.environ["CONTAINER_HOST"] = f"unix://{folder}/no-engine"
    workdir, provider = Workdir(folder), Loopback()
    {"1": write_project, "2": write_long_texts}[format](workdir, provider)
    provider.close()
    with tarfile.open(HERE / f"format-{format}.tar.xz", "w:xz") as archive:
        archive.add(folder, ".", filter=without_leftovers)
    public = sorted(line for line in present_interface(workdir) if not line.startswith("column _"))
    (HERE / f"interface-{format}.txt").write_text("\n".join(public) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
