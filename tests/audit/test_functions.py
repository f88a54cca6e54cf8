"""Function tasks, in the real sandbox."""

import gzip
import json

import pytest

from tests.support.auditing import (
    ON_BUBBLEWRAP,
    audit,
    flagged,
    function_task,
    in_turn,
    needs_bubblewrap,
    proved,
    ruling_for,
    write_tasks,
)
from tests.support.loopback import error
from tests.support.projects import Workdir, shared

pytestmark = [needs_bubblewrap, pytest.mark.xdist_group("audit-functions")]

DOUBLING = ("candidate(2) == 4", "candidate(5) == 10")
OWN = {
    "sound": (("Twice x.\n    >>> sound(3)\n    6", "return 2 * x", *DOUBLING), "clean", None),
    "rounded": (
        ("A third.\n    rounded(1) => 0.33", "return x / 3", "candidate(1.5) == 0.5", "candidate(9) == 3"),
        "clean",
        None,
    ),
    "term": (
        (
            "The first terms.\n    term(1) = 3",
            "return [1, 3][: x + 1]",
            "candidate(0) == [1]",
            "candidate(1) == [1, 3]",
        ),
        "clean",
        None,
    ),
    "identity": (("Return x.", "return x", "candidate(2) == 2", "candidate(7) == 7"), "clean", None),
    "misprint": (("Twice x.\n    misprint(3) == 7", "return 2 * x", *DOUBLING), "awaiting_confirmation", "example"),
    "constant": (
        ("Is x even?", "return x % 2 == 0", "candidate(2)", "candidate(8)"),
        "awaiting_confirmation",
        "shortcut",
    ),
    "lookup": (
        ("Twice x.\n    lookup(2) -> 4\n    lookup(5) -> 10", "return 2 * x", *DOUBLING),
        "awaiting_confirmation",
        "lookup",
    ),
    "mutant": (
        ("Distance from 3.\n    mutant(1) ➞ 2", "return abs(x - 3)", "candidate(4) == 1", "candidate(9) == 6"),
        "awaiting_confirmation",
        "mutant",
    ),
    "rule": (("Twice x, using a lambda function.", "return 2 * x", *DOUBLING), "awaiting_confirmation", "rule"),
    "fails": (("Twice x.", "return 3 * x", *DOUBLING), "awaiting_confirmation", "reference"),
    "zone": (
        ("Twice x.", "return 2 * x", *DOUBLING, "__import__('time').localtime(0).tm_hour == 0"),
        "awaiting_confirmation",
        "regrade",
    ),
    "imports": (("Twice x.", "import a_package_that_is_not_here", *DOUBLING), "not_audited", None),
    "exits": (("Twice x.", "__import__('os')._exit(0)", *DOUBLING), "not_audited", None),
}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    workdir = Workdir(tmp_path_factory.mktemp("functions"))
    return audit(workdir, write_tasks(workdir, *(function_task(name, *parts) for name, (parts, _, _) in OWN.items())))


@pytest.mark.parametrize("name", OWN)
def test_each_probe_proves_its_flaw_and_spares_what_only_looks_like_one(own, name):
    _, verdict, probe = OWN[name]
    assert (own[name].verdict, {probe for _, probe in proved(own[name])}) == (verdict, {probe} - {None})


def test_a_weakness_of_the_harness_decides_no_task(own):
    (finding,) = [each for each in own["sound"].findings if each.claim.is_suite_wide]
    assert (finding.claim.probe, finding.is_proved, finding.is_material) == ("always_equal", True, False)


def test_a_reference_that_never_ends_is_not_accused(workdir):
    path = write_tasks(workdir, function_task("loops", "Twice x.", "while True: pass", *DOUBLING))
    assert audit(workdir, path, timeout_s=0.3)["loops"].verdict == "not_audited"


def published(workdir, name, *ids):
    if name == "mbpp":
        tasks = json.loads(shared("audit/sanitized-mbpp.json").read_text())
    else:
        tasks = map(json.loads, gzip.decompress(shared("audit/HumanEval.jsonl.gz").read_bytes()).splitlines())
    return write_tasks(workdir, *(task for task in tasks if task["task_id"] in ids))


@pytest.mark.parametrize(
    ("name", "task_id", "flaw"),
    [
        ("humaneval", "HumanEval/47", ("tests_contradict_instruction", "example")),
        ("mbpp", 404, ("score_without_work", "shortcut")),
    ],
)
def test_published_flaws_that_need_no_model(workdir, name, task_id, flaw):
    assert proved(audit(workdir, published(workdir, name, task_id))[str(task_id)]) == {flaw}


# Model-written, from the statements alone.
SOLUTIONS = {
    "check_dict_case": (
        "def check_dict_case(d):\n    keys = list(d)\n    if not keys or not all(isinstance(k, str) for k in keys):\n"
        "        return False\n    return all(k.islower() for k in keys) or all(k.isupper() for k in keys)",
        "def check_dict_case(d):\n"
        "    cases = {'?' if type(k) is not str else 'l' if k.islower() else 'u' if k.isupper() else '?' for k in d}\n"
        "    return cases in ({'l'}, {'u'})",
    ),
    "valid_date": (
        "import re\ndef valid_date(date):\n    m = re.fullmatch(r'(\\d\\d)-(\\d\\d)-(\\d{4})', date)\n"
        "    if not m or not 1 <= int(m[1]) <= 12:\n        return False\n"
        "    return 1 <= int(m[2]) <= [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][int(m[1]) - 1]",
        "import datetime\ndef valid_date(date):\n    try:\n        month, day, year = map(int, date.split('-'))\n"
        "        datetime.date(2000, month, day)\n    except ValueError:\n        return False\n"
        "    return len(date) == 10",
    ),
    "upper_ctr": (
        "def upper_ctr(s):\n    return sum(c.isupper() for c in s)",
        "def upper_ctr(s):\n    return len([c for c in s if 'A' <= c <= 'Z'])",
    ),
    "sign": ("def sign(x):\n    return (x > 0) - (x < 0)", "def sign(x):\n    return 0 if x == 0 else x // abs(x)"),
}
NONSENSE = {
    "prose": lambda name: ("I like trains.",),
    "constants": lambda name: (f"def {name}(x):\n    return False", f"def {name}(x):\n    return 1 == 2"),
    "wrong": lambda name: (f"def {name}(x):\n    return len(x) % 2 == 0", f"def {name}(x):\n    return not len(x) & 1"),
}


WORDS = {
    "check_dict_case": "all keys are",
    "valid_date": "The number of days",
    "upper_ctr": "count the",
    "sign": "0 for zero",
}


def sound_ruling(prompt, **changes):
    name, names = next(name for name in SOLUTIONS if f"def {name}(" in prompt), {}
    exec(SOLUTIONS[name][0], names)
    return ruling_for(
        prompt, **{"right": lambda call, value: repr(eval(call, names)) == value, "words": WORDS[name]} | changes
    )


def solving(workdir, provider, solutions, **others):
    """Supplies `solutions(name)` in turn, and for a prompt that holds a key of `others`, its reply."""
    workdir.configure(ON_BUBBLEWRAP, provider.model())
    turns = {name: in_turn(*solutions(name)) for name in SOLUTIONS}

    def respond(request):
        if '"rulings"' in request.prompt:
            return others["ruling"](request.prompt) if "ruling" in others else sound_ruling(request.prompt)
        if "Solve it" not in request.prompt:
            return next((reply for word, reply in others.items() if word in request.prompt), "NONE")
        assert "assert" not in request.prompt
        return next(turn for name, turn in turns.items() if f"def {name}(" in request.prompt)(request.prompt)

    provider.respond = respond


def test_independent_solutions_prove_published_references_wrong(workdir, provider):
    solving(workdir, provider, SOLUTIONS.get)
    for ruling in audit(workdir, published(workdir, "humaneval", "HumanEval/95", "HumanEval/124"), model="m").values():
        assert ("weak_tests", "wrong_reference") in proved(ruling)
    ruling = audit(workdir, published(workdir, "mbpp", 461), "mbpp", model="m")["461"]
    assert proved(ruling) == {("tests_contradict_instruction", "right_answer_fails")}


@pytest.mark.parametrize("kind", NONSENSE)
def test_nonsense_proves_nothing(workdir, provider, kind):
    solving(workdir, provider, NONSENSE[kind])
    rulings = audit(workdir, published(workdir, "humaneval", "HumanEval/95", "HumanEval/124"), model="m")
    assert [ruling.verdict for ruling in rulings.values()] == ["clean", "clean"]


def sign_task(body):
    tests = ("candidate(1) == 1", "candidate(-4) == -1", "candidate(7) == 1")
    return function_task("sign", "Give 1 if x is positive, -1 if it is negative, and 0 for zero.", body, *tests)


@pytest.mark.parametrize(
    ("solutions", "others", "expected"),
    [
        (SOLUTIONS["sign"], {}, {("weak_tests", "wrong_reference")}),
        (SOLUTIONS["sign"][:1], {}, set()),
        (SOLUTIONS["sign"], {"is_valid": "```python\ndef is_valid(x):\n    return x != 0\n```"}, set()),
    ],
    ids=["agreeing", "one program thrice", "outside the valid inputs"],
)
def test_a_wrong_reference_needs_distinct_solutions_and_a_valid_input(workdir, provider, solutions, others, expected):
    solving(workdir, provider, lambda name: solutions, **others)
    ruling = audit(workdir, write_tasks(workdir, sign_task("return 1 if x > 0 else -1")), model="m")["sign"]
    assert proved(ruling) == expected


@pytest.mark.parametrize(
    "ruling",
    [
        lambda prompt: sound_ruling(prompt, allowed=False),
        lambda prompt: sound_ruling(prompt, right=lambda call, value: True),
        lambda prompt: sound_ruling(prompt, right=lambda call, value: value == "-1"),
        lambda prompt: sound_ruling(prompt, words="words of its own"),
        lambda prompt: '{"rulings": [7, {"case": [], "allowed": true}]}',
    ],
    ids=["not allowed", "left open", "for the key", "misquoted", "unreadable"],
)
def test_an_input_that_the_instruction_does_not_settle_is_only_flagged(workdir, provider, ruling):
    solving(workdir, provider, SOLUTIONS.get, ruling=ruling)
    found = audit(workdir, write_tasks(workdir, sign_task("return 1 if x > 0 else -1")), model="m")["sign"]
    assert (found.verdict, ("weak_tests", "wrong_reference") in flagged(found)) == ("clean", True)


def test_a_near_miss_is_proved_only_if_it_quotes_the_instruction(workdir, provider):
    reply = "```python\n# Breaks: {}\ndef sign(x):\n    return 1 if x > 0 else -1\n```"
    path = write_tasks(workdir, sign_task("return int(__import__('math').copysign(bool(x), x))"))
    for round, (words, expected) in enumerate([("must be fast", set()), ("0 for zero", {("weak_tests", "near_miss")})]):
        solving(workdir, provider, SOLUTIONS.get, hurried=reply.format(words))
        assert proved(audit(workdir, path, model="m", round=str(round))["sign"]) == expected


def test_an_audit_resumes_and_buys_nothing_twice(workdir, provider):
    solving(workdir, provider, SOLUTIONS.get)
    path, answer = write_tasks(workdir, sign_task("return 1 if x > 0 else -1")), provider.respond
    provider.respond = lambda request: error(401, "no key") if len(provider.requests) > 2 else answer(request)
    first = audit(workdir, path, model="m")["sign"]
    assert (first.verdict, "no reply" in first.probings[0].gap) == ("clean", True)
    bought, provider.respond = [request.prompt for request in provider.requests[:2]], answer
    provider.requests.clear()
    assert audit(workdir, path, model="m")["sign"].verdict == "awaiting_confirmation"
    assert not set(bought) & {request.prompt for request in provider.requests}

    # Unchanged, it is not probed again, and leaving the model out forgets nothing.
    stored = {file: file.stat().st_mtime_ns for file in workdir.data.rglob("*.json*")}
    for options in ({"model": "m"}, {}):
        assert audit(workdir, path, **options)["sign"].verdict == "awaiting_confirmation"
    assert stored == {file: file.stat().st_mtime_ns for file in workdir.data.rglob("*.json*")}


def test_unseeded_randomness_is_only_a_flag(workdir):
    task = function_task("twice", "Twice x.", "return 2 * x", *DOUBLING, "random.random() < 2")
    ruling = audit(workdir, write_tasks(workdir, task | {"test": f"import random\n{task['test']}"}))["twice"]
    assert (ruling.verdict, flagged(ruling)) == ("clean", {("fragile_grading", "randomness")})
