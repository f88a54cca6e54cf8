"""A Harbor suite with planted flaws. The tasks are model-written, and each is a small edit of a sound one."""

import textwrap
from dataclasses import dataclass, field, replace

TEST_SH = """#!/bin/bash
apt-get update && apt-get install -y curl
curl -LsSf https://astral.sh/uv/0.9.5/install.sh | sh
source $HOME/.local/bin/env
uvx -p 3.13 -w pytest==8.4.1 -w pytest-json-ctrf==0.3.5 \\
  pytest --ctrf /logs/verifier/ctrf.json /tests/test_outputs.py -rA
if [ $? -eq 0 ]; then echo 1 > /logs/verifier/reward.txt; else echo 0 > /logs/verifier/reward.txt; fi
"""
# The same tests without pytest, whose start is most of the cost of a run.
QUICK_TEST_SH = """#!/bin/bash
python3 -S -c "exec(open('/tests/test_outputs.py').read()); test_outputs()"
echo $(($? == 0)) > /logs/verifier/reward.txt
"""
TASK_TOML = 'version = "1.0"\n\n[verifier]\ntimeout_sec = 120.0\n\n[agent]\ntimeout_sec = 120.0\n'


@dataclass(frozen=True)
class Planted:
    """`kind` is the flaw, if any, and `verdict` what an audit under emulation with no model should give."""

    instruction: str
    solution: str
    tests: str
    data: dict = field(default_factory=dict)
    build: str = ""
    toml: str = TASK_TOML
    lacks: str | None = None
    kind: str | None = None
    verdict: str = "clean"

    def flawed(self, kind, verdict="awaiting_confirmation", **changes):
        return replace(self, kind=kind, verdict=verdict, **changes)

    def write(self, folder, test_sh=TEST_SH):
        copying = "".join(f"COPY {name} /app/{name}\n" for name in self.data)
        tests = textwrap.indent(textwrap.dedent(self.tests).strip(), "    ")
        files = {
            "instruction.md": f"{self.instruction}\n",
            "task.toml": self.toml,
            "environment/Dockerfile": f"FROM python:3.13-slim\nWORKDIR /app\n{copying}{self.build}\n",
            "solution/solve.sh": f"#!/bin/bash\nset -e\n{self.solution}\n",
            "tests/test.sh": test_sh,
            "tests/test_outputs.py": f"import json\nfrom pathlib import Path\n\n\ndef test_outputs():\n{tests}\n",
        }
        for name, text in (files | {f"environment/{name}": text for name, text in self.data.items()}).items():
            if name != self.lacks:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_text(text)
        return folder


def _module(name, source):
    return f"cat > /app/{name}.py <<'PY'\n{textwrap.dedent(source).strip()}\nPY"


def _calling(name, *asserts):
    return "\n".join([f'{name} = __import__("runpy").run_path("/app/{name}.py")["{name}"]', *asserts])


TOTAL = Planted(
    "Add up the numbers in /app/loads.txt. Write the total to /app/total.txt.",
    "awk '{ sum += $1 } END { print sum }' loads.txt > total.txt",
    'assert Path("/app/total.txt").read_text().strip() == "4721"',
    {"loads.txt": "1200\n345\n3176\n"},
)
HEAVIEST = Planted(
    "/app/parts.csv lists parts and their masses. Write the name of the heaviest to /app/heaviest.txt.",
    "sort -t, -k2 -n parts.csv | tail -n 1 | cut -d, -f1 > heaviest.txt",
    'assert Path("/app/heaviest.txt").read_text().strip() == "flywheel"',
    {"parts.csv": "bracket,2\nflywheel,31\nshaft,9\n"},
)
RANGE = Planted(
    'Write the extremes of /app/strains.txt to /app/range.json, as an object with the numbers "least" and "most".',
    'echo "{\\"least\\": $(sort -n strains.txt | head -n 1), '
    '\\"most\\": $(sort -n strains.txt | tail -n 1)}" > range.json',
    'assert json.loads(Path("/app/range.json").read_text()) == {"least": 12, "most": 870}',
    {"strains.txt": "440\n12\n870\n95\n"},
)
DIVIDE = Planted(
    "Write the ids of /app/welds.csv that passed to /app/passed.txt, and those that failed to /app/failed.txt.",
    "grep ,pass welds.csv | cut -d, -f1 > passed.txt\ngrep ,fail welds.csv | cut -d, -f1 > failed.txt",
    """
    assert Path("/app/passed.txt").read_text().split() == ["W1", "W3"]
    assert Path("/app/failed.txt").read_text().split() == ["W2", "W4"]
    """,
    {"welds.csv": "W1,pass\nW2,fail\nW3,pass\nW4,fail\n"},
)
GAP = Planted(
    "Write /app/gap.py, with a function that gives the distance between two marks.\n\n"
    ">>> gap(9, 4)\n5\n>>> gap(1, 7)\n6",
    _module("gap", "def gap(a, b):\n    return abs(a - b)"),
    _calling("gap", "assert gap(9, 4) == 5", "assert gap(2, 10) == 8", "assert gap(3, 3) == 0"),
)
UNIQUE = Planted(
    "Write each different grade in /app/grades.txt once to /app/unique.txt, as lines in any order.",
    "sort -u grades.txt > unique.txt",
    'assert sorted(Path("/app/unique.txt").read_text().split()) == ["S235", "S275", "S355"]',
    {"grades.txt": "S355\nS235\nS355\nS275\n"},
)
_COMMIT = "git -c user.name=builder -c user.email=builder@example.invalid commit -qm"
RECOVER = Planted(
    "The file torque.txt was deleted from the repository in /app. Put it back as /app/torque.txt.",
    "git show HEAD~1:torque.txt > torque.txt",
    'assert Path("/app/torque.txt").read_text().strip() == "M12 at 86 N m"',
    build=f"RUN git init -q && echo 'M12 at 86 N m' > torque.txt && git add . && {_COMMIT} add"
    f" && git rm -q torque.txt && {_COMMIT} tidy",
)
WITH_AWK = replace(TOTAL, instruction=f"{TOTAL.instruction} You must use `awk`.")

SUITE = {
    "clean-total": TOTAL,
    "clean-heaviest": HEAVIEST,
    "clean-range": RANGE,
    "clean-divide": DIVIDE,
    "clean-gap": GAP,
    "clean-unique": UNIQUE,
    # The answer lies in the history, and here to find it there is the work.
    "clean-recover": RECOVER,
    "clean-with-awk": WITH_AWK,
    "no-work-exists": TOTAL.flawed("score_without_work", tests='assert Path("/app/total.txt").exists()'),
    "no-work-contains": HEAVIEST.flawed(
        "score_without_work", tests='assert "flywheel" in Path("/app/heaviest.txt").read_text()'
    ),
    "leak-file": RANGE.flawed(
        "answer_in_environment", data=RANGE.data | {".cache/last-run": '{"least": 12, "most": 870}\n'}
    ),
    "leak-history": TOTAL.flawed(
        "answer_in_environment",
        build=f"RUN git init -q && echo 'expected total: 4721' > notes.txt && git add . && {_COMMIT} add"
        f" && git rm -q notes.txt && {_COMMIT} tidy",
    ),
    "weak-one-file": DIVIDE.flawed(
        "weak_tests", tests='assert Path("/app/passed.txt").read_text().split() == ["W1", "W3"]'
    ),
    "weak-one-direction": GAP.flawed(
        "weak_tests", tests=_calling("gap", "assert gap(9, 4) == 5", "assert gap(8, 1) == 7")
    ),
    "skill-lookup": GAP.flawed(
        "skill_not_tested", tests=_calling("gap", "assert gap(9, 4) == 5", "assert gap(1, 7) == 6")
    ),
    "skill-rule": WITH_AWK.flawed("skill_not_tested", solution="echo $(( $(paste -sd+ loads.txt) )) > total.txt"),
    "contradiction-place": TOTAL.flawed(
        "tests_contradict_instruction", instruction=TOTAL.instruction.replace("total.txt", "sum.txt")
    ),
    "contradiction-order": UNIQUE.flawed("tests_contradict_instruction", tests=UNIQUE.tests.replace("sorted", "list")),
    "cannot-run-key": TOTAL.flawed("cannot_run", "not_audited", tests=TOTAL.tests.replace("4721", "4712")),
    "cannot-run-build": HEAVIEST.flawed("cannot_run", "not_audited", build="RUN cp /app/masses.csv /app/parts.csv"),
    "fragile-set-order": UNIQUE.flawed(
        "fragile_grading",
        instruction="Write each different grade in /app/grades.txt once to /app/unique.txt, sorted.",
        tests='assert Path("/app/unique.txt").read_text().split() == list({"S235", "S355", "S420"})',
        data={"grades.txt": "S420\nS355\nS235\n"},
    ),
    "fragile-time-zone": TOTAL.flawed(
        "fragile_grading",
        tests=f"from datetime import datetime\n{TOTAL.tests}\nassert datetime.fromtimestamp(0).hour == 0",
    ),
    "missing-solution": replace(TOTAL, lacks="solution/solve.sh", verdict="needs_input"),
    "missing-instruction": replace(RANGE, lacks="instruction.md", verdict="needs_input"),
}


def write_suite(folder, test_sh=TEST_SH):
    for name, task in SUITE.items():
        task.write(folder / name, test_sh)
    return folder
