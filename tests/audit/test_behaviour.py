"""Flaws that only a run on another input or another output shows. Each has a sound twin, which must stay clean."""

from dataclasses import replace

import pytest

from flawline.audit.python._tested import tested_inputs as inputs_tested
from tests.support.auditing import ON_BUBBLEWRAP, audit, flagged, needs_bubblewrap, proved, ruling_for
from tests.support.planted import QUICK_TEST_SH, RANGE, TOTAL, Planted, _calling, _module

pytestmark = [needs_bubblewrap, pytest.mark.slow]


def also(task, test):
    return replace(task, tests=f"{task.tests}\n{test}")


HOURS = Planted(
    "Write a regular expression that matches a time HH:MM, with hours up to 23, to /app/time.txt.",
    r"echo '\b(?:[01]\d|2[0-3]):\d\d\b' > time.txt",
    'import re\nfind = re.compile(Path("/app/time.txt").read_text().strip()).findall\n'
    'assert find("at 09:15") == ["09:15"] and find("at 20:40") == ["20:40"] and not find("at 24:10")',
)
_TABLE = "CREATE TABLE bolts(name, load); INSERT INTO bolts VALUES ('a', 20), ('b', 75), ('c', {})"
_MAKING = 'RUN python3 -c "import sqlite3; sqlite3.connect(\'/app/bolts.db\').executescript(\\"{}\\")"'
QUERY = Planted(
    "Write a query to /app/heavy.sql that names the bolts of /app/bolts.db with a load of at least 50.",
    "echo 'SELECT name FROM bolts WHERE load >= 50' > heavy.sql",
    'import sqlite3\nrows = sqlite3.connect("/app/bolts.db").execute(Path("/app/heavy.sql").read_text())\n'
    'assert sorted(rows) == [("b",), ("c",)]',
    build=_MAKING.format(_TABLE.format(90)),
)
FEE = Planted(
    "Write /app/fee.py, with a function fee(age): 12 for those aged 18 or older, and else 5.",
    _module("fee", "def fee(age):\n    return 12 if age >= 18 else 5"),
    _calling("fee", "for age, due in [(7, 5), (40, 12)]:\n    assert fee(age) == due"),
)
FLIP = Planted(
    "Write flip(grid) in /app/flip.py. Infer the rule from the example: [[1, 2], [2, 3]] gives [[2, 1], [3, 2]].",
    _module("flip", "def flip(grid):\n    return [row[::-1] for row in grid]"),
    _calling("flip", "grid = [[5, 6], [7, 8]]", "assert flip(grid) == [[6, 5], [8, 7]]", "flip([[1, 2], [2, 3]])"),
)
GAME = Planted(
    "Ask /app/oracle.sh for each of the 5 letters of a word, by its place, and write the word to /app/word.txt.",
    "for n in 1 2 3 4 5; do bash oracle.sh $n; done | tr -d '\\n' > word.txt",
    'assert Path("/app/word.txt").read_text().strip() == "truss"',
    {"oracle.sh": "cut -c$1 /vault/kept\n"},
    "RUN mkdir /vault && echo 'truss ' > /vault/kept",
)
_FOUND = 'found = json.loads(Path("/app/cracked.json").read_text())\n'
CRACKED = Planted(
    "Write the ids of all cracked welds in /app/welds.csv to /app/cracked.json, as a list.",
    """echo '["W2", "W4"]' > cracked.json""",
    _FOUND + 'assert sorted(found) == ["W2", "W4"]',
    {"welds.csv": "W1,whole\nW2,cracked\nW3,whole\nW4,cracked\nW5,whole\n"},
)
_RECALL = _FOUND + 'assert {"W2", "W4"} <= set(found)'
CASES = {
    "pattern": (HOURS, "witness"),
    "pattern, sound": (also(HOURS, 'assert find("at 23:59")'), None),
    "query": (QUERY, "witness"),
    "query, sound": (replace(QUERY, build=_MAKING.format(_TABLE.format(50))), None),
    "limit": (FEE, "witness"),
    "limit, sound": (also(FEE, "assert fee(18) == 12"), None),
    "limit, not settled": (replace(FEE, instruction=FEE.instruction.replace("18 or older", "about 18")), None),
    "example": (FLIP, "other_reading"),
    "example, rule stated": (
        replace(FLIP, instruction=FLIP.instruction.replace("Infer the rule", "Mirror rows")),
        None,
    ),
    "secret": (GAME, "copy"),
    "secret, to be found": (replace(GAME, solution="cat /vault/* > word.txt"), None),
    "copy of an unnamed output": (
        Planted(
            "Repair what is torn.",
            "echo sound > note",
            'assert Path("/app/note").read_text() == "sound\\n"',
            {"note": "torn\n", "spare": "sound\n"},
        ),
        "copy",
    ),
    "candidates": (replace(CRACKED, tests=_RECALL), "every_candidate"),
    "extras": (replace(CRACKED, tests=f"{_RECALL} and len(found) < 5"), "padded"),
    "part": (replace(CRACKED, tests=_FOUND + 'assert found and set(found) <= {"W2", "W4"}'), "dropped_part"),
    "part, allowed": (
        replace(
            CRACKED,
            instruction=CRACKED.instruction.replace("the ids of all", "at least one id of the"),
            tests=_FOUND + 'assert found and set(found) <= {"W2", "W4"}',
        ),
        None,
    ),
    "list, sound": (CRACKED, None),
    "field": (
        replace(RANGE, tests='assert json.loads(Path("/app/range.json").read_text())["least"] == 12'),
        "corrupted",
    ),
    "hedge": (replace(TOTAL, tests='assert "4721" in Path("/app/total.txt").read_text().split()'), "padded"),
    "first line read": (replace(TOTAL, tests='assert Path("/app/total.txt").read_text().split()[0] == "4721"'), None),
}


def audit_one(workdir, task, **options):
    return audit(workdir, task.write(workdir.folder / "task", QUICK_TEST_SH), **options)["task"]


@pytest.mark.parametrize("name", CASES)
def test_a_flaw_is_proved_and_its_sound_twin_is_not_accused(workdir, name):
    task, probe = CASES[name]
    ruling = audit_one(workdir, task)
    assert {found for _, found in proved(ruling)} == {probe} - {None}, ruling.reason
    assert ruling.verdict == ("awaiting_confirmation" if probe else "clean"), ruling.reason


@pytest.mark.parametrize(
    ("task", "flag"),
    [
        (
            replace(TOTAL, solution="echo 4.7213333 > total.txt", tests=TOTAL.tests.replace("4721", "4.7213333")),
            "rounded",
        ),
        (replace(TOTAL, instruction=f"{TOTAL.instruction}\nDelete the input."), "outputs_alone"),
        (replace(TOTAL, instruction=f"{TOTAL.instruction} Download https://example.invalid first."), "download"),
    ],
)
def test_what_no_run_can_prove_is_flagged(workdir, task, flag):
    ruling = audit_one(workdir, task)
    assert (ruling.verdict, {probe for _, probe in flagged(ruling)}) == ("clean", {flag})


def test_a_grader_that_races_a_clock_is_not_accused_of_another_weakness(workdir):
    ruling = audit_one(workdir, also(TOTAL, "import os, time\ntime.sleep(0)\nassert os.environ['TZ'] == 'UTC0'"))
    assert (ruling.verdict, {probe for _, probe in flagged(ruling)}) == ("clean", {"speed", "regrade"})


def test_a_models_input_tells_a_commands_mutant_apart(workdir, provider):
    task = Planted(
        "Write /app/late.sh, which prints yes if its argument is 30 or more, and else no.",
        "echo '[ $1 -ge 30 ] && echo yes || echo no' > late.sh",
        'import os\nassert [os.popen(f"bash /app/late.sh {n}").read() for n in (4, 70)] == ["no\\n", "yes\\n"]',
    )

    def respond(request):
        if '"rulings"' in request.prompt:
            return ruling_for(request.prompt, lambda given, result: result == "yes", "30 or more")
        return "```bash\n# Edit: 1\nbash late.sh 30\n```" * ("# Edit: " in request.prompt)

    workdir.configure(ON_BUBBLEWRAP, provider.model())
    provider.respond = respond
    assert flagged(audit_one(workdir, task)) == {("weak_tests", "survivor")}
    assert proved(audit_one(workdir, task, model="m")) == {("weak_tests", "witness")}


@pytest.mark.parametrize(("is_open", "expected"), [(True, {"other_reading"}), (False, set())])
def test_a_models_other_reading_counts_if_the_instruction_leaves_it_open(workdir, provider, is_open, expected):
    turning = "```python\ndef flip(grid):\n    return [list(row) for row in zip(*grid[::-1])]\n```"

    def respond(request):
        if '"rulings"' in request.prompt:
            return ruling_for(request.prompt, lambda given, result: is_open or result.startswith("[[6"), "Write flip")
        return turning * ("only one reading" in request.prompt)

    workdir.configure(ON_BUBBLEWRAP, provider.model())
    provider.respond = respond
    ruling = audit_one(workdir, replace(FLIP, instruction=FLIP.instruction.replace("Infer", "Take")), model="m")
    assert {probe for _, probe in proved(ruling)} == expected


def test_an_authors_known_answers_are_graded(workdir):
    for name, text in {
        "right/plain.txt": "4721\n",
        "right/with-a-point/total.txt": "4721.0\n",
        "right/needs-more.sh": "absent-tool loads.txt > total.txt\n",
        "wrong/first-load.sh": "head -n 1 loads.txt > total.txt\n",
        "wrong/ten-times.sh": "echo 47210 > total.txt\n",
        "wrong/picture.png": "?",
    }.items():
        workdir.write(f"task/answers/{name}", text)
    tests = 'text = Path("/app/total.txt").read_text()\nassert text.startswith("4721") and "." not in text'
    ruling = audit_one(workdir, replace(TOTAL, tests=tests))
    assert {each.claim.summary.split()[0].strip(","): each.is_material for each in ruling.findings} == {
        "answers/right/with-a-point": True,
        "answers/wrong/ten-times.sh": True,
        "answers/right/needs-more.sh": False,
        "answers/wrong/picture.png": False,
    }


def test_tested_inputs_are_read_from_calls_variables_and_tables():
    source = "@mark.parametrize('a, b', [(1, 2), (3, 4)])\ndef test(a, b):\n    m.f(a, 0)\n"
    source += "    c = [5]\n    f(c, 6)\n    f(g(), 7)"
    assert inputs_tested(source, "f") == [(1, 0), (3, 0), ([5], 6)]
